"""Have numba compile before a game's clock is running."""

import itertools
import logging
import math
import time

from numba.core import event

from mspacbot import stopping
from mspacbot.agents.parameters import Params
from mspacbot.editions import EDITIONS
from mspacbot.editions.edition import Edition
from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.errors import BadInput
from mspacbot.evaluation.players import Player, choose_player
from mspacbot.evaluation.wording import counted
from mspacbot.keys.delay_compensation import DelayCompensator
from mspacbot.keys.delay_meter import DelayMeter
from mspacbot.maze import LEFT
from mspacbot.model import Actor, Board, Ghost, Phase, World
from mspacbot.vision.editions import VISION

_NOTICE_SECONDS = 3
_RULE_AGENTS = ("handa", "lookahead")  # between them they use every kernel that a rule file can need

log = logging.getLogger(__name__)


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Logs a message every few seconds while numba compiles."""

    def __init__(self) -> None:
        self._count, self._spoke_at = 0, -math.inf

    def on_start(self, event: object) -> None:
        if time.monotonic() > self._spoke_at + _NOTICE_SECONDS:
            self._spoke_at = time.monotonic()
            if self._count:
                log.info("Compiling: %s so far...", counted(self._count, "function"))
            else:
                log.info("Compiling vision and search, which takes a minute or two the first time...")
        self._count += 1

    def on_end(self, event: object) -> None:
        pass


def _made_up_world(edition: Edition, board: Board) -> World:
    """Return a full maze, with her at an intersection and the ghosts at their door."""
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
    vision = VISION[edition.name]
    reader, tracker = vision.new_reader({}), vision.new_tracker()
    for picture in vision.warm_up_pictures():
        tracker.update(detection := reader.read(picture), 1)
    assert detection.board is not None
    detection.board.maze.distances_setting_out(0, LEFT)
    detection.board.maze.distance.item(0, 0)  # The table of distances is compiled when it is first read.
    agent = player.fresh_agent().in_edition(edition.name).build(params, 0, edition.name)
    compensator = DelayCompensator(agent, edition, 0, DelayMeter(0))
    for phase in (Phase.READY, Phase.PLAYING):
        compensator.steer(_made_up_world(edition, detection.board)._replace(phase=phase), 1)
    if compensator.planner:
        compensator.planner()


def warm_up(player: Player, settings: ConnectionSettings, *, any_rules: bool = False) -> None:
    """Compile what the player needs. With `any_rules`, also compile what an edit of its rules may need."""
    players = [player, *(choose_player(name, None) for name in _RULE_AGENTS if any_rules)]
    # Signals are deferred, because the compiler's callbacks would swallow a Ctrl-C.
    with event.install_listener("numba:compile", _CompileNotice()), stopping.deferred():
        for each, edition in itertools.product(players, EDITIONS.values()):
            if not settings.simulated and settings.edition in (None, edition.name):
                try:
                    params = each.params_in(edition.name)
                except BadInput:  # The parameters suit another edition, which the game may turn out to be.
                    continue
                _warm_up_edition(each, edition, params)
