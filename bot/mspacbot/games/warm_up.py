"""Have numba compile before a game's clock is running."""

import logging
import math
import time

from numba.core import event

from mspacbot import stopping
from mspacbot.agents.parameters import Params
from mspacbot.consoles.base import ConsoleSettings
from mspacbot.consoles.emulators import Mode
from mspacbot.delay import DelayMeter
from mspacbot.edition import Edition
from mspacbot.editions import EDITIONS
from mspacbot.errors import BadInput
from mspacbot.games.players import Player
from mspacbot.games.wording import counted
from mspacbot.maze import LEFT
from mspacbot.model import Actor, Board, Ghost, Phase, World
from mspacbot.pilot import Pilot

_NOTICE_SECONDS = 3

log = logging.getLogger(__name__)


class _CompileNotice(event.Listener):
    """Speaks every few seconds while numba is at work."""

    def __init__(self) -> None:
        self._count, self._spoke_at = 0, -math.inf

    def on_start(self, event: object) -> None:
        if time.monotonic() > self._spoke_at + _NOTICE_SECONDS:
            self._spoke_at = time.monotonic()
            if self._count:
                log.info("Compiling: %s so far...", counted(self._count, "function"))
            else:
                log.info("Compiling vision and search, which takes up to a minute the first time...")
        self._count += 1

    def on_end(self, event: object) -> None:
        pass


def _made_up_world(edition: Edition, board: Board) -> World:
    """A full maze, with her at an intersection and the ghosts at their door."""
    maze, is_pill = board.maze, board.is_pill
    her, door = int(maze.is_intersection.argmax()), maze.node_at(*edition.pen_door)
    return World(
        Phase.READY,
        pacman=Actor(*maze.points[her], her, LEFT),
        ghosts=tuple(Ghost(*maze.points[door], door, LEFT, name) for name in edition.ghost_names),
        dots=tuple(place for place, pill in zip(board.food, is_pill, strict=True) if not pill),
        pills=tuple(place for place, pill in zip(board.food, is_pill, strict=True) if pill),
        maze=maze,
        dot_nodes=board.food_nodes[~is_pill],
        pill_nodes=board.food_nodes[is_pill],
    )


def _warm_up_edition(player: Player, edition: Edition, params: Params) -> None:
    reader, tracker = edition.new_reader({}), edition.new_tracker()
    for picture in edition.warm_up_pictures():
        tracker.update(sighting := reader.read(picture), 1)
    assert sighting.board is not None
    sighting.board.maze.distances_setting_out(0, LEFT)
    sighting.board.maze.closest(0, sighting.board.food_nodes)
    pilot = Pilot(player.fresh_agent().build(params, 0), edition, 0, DelayMeter(0))
    pilot.steer(_made_up_world(edition, sighting.board), 1)
    if pilot.planner:
        pilot.planner()


def warm_up(player: Player, settings: ConsoleSettings) -> None:
    # Deferred, because the compiler's callbacks would swallow a Ctrl-C.
    with event.install_listener("numba:compile", _CompileNotice()), stopping.deferred():
        for edition in EDITIONS.values():
            if settings.mode is not Mode.SIMULATION and settings.edition in (None, edition.name):
                try:
                    params = player.params_in(edition.name)
                except BadInput:  # they suit another edition, which the game may turn out to be
                    continue
                _warm_up_edition(player, edition, params)
