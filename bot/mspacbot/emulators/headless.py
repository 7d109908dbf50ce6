"""ale-py in lock step. It hands over pixels and the end of the game, and nothing else."""

from collections import deque
from itertools import islice

from ale_py import Action

from mspacbot.editions import DEFAULT_EDITION, find_edition
from mspacbot.emulators.ale import power_on, skip_to
from mspacbot.emulators.connection import ConnectionSettings, Frame, LockStepConnection
from mspacbot.model import Stick
from mspacbot_calibration import Colours

_ACTIONS = {stick: getattr(Action, stick.name) for stick in Stick}
_SKIPPING_STRIDE = 3  # frames between the pictures of skipped levels, by which the bot counts them


class HeadlessConnection(LockStepConnection):
    def __init__(self, settings: ConnectionSettings) -> None:
        self.edition = settings.edition or DEFAULT_EDITION
        self._settings, self._rom = settings, find_edition(self.edition).rom.find(settings.rom)
        self.delay: float | None = settings.delay or 0
        self.colours: Colours = {}
        self.levels = settings.levels

    def prepare(self, seed: int) -> None:
        # A new emulator for each game, so that the seed alone decides it.
        self._ale = power_on(self._rom, seed, self._settings.sticky, self._settings.ghosts)
        self._skipping = skip_to(self.levels.of(seed), self._ale, seed)
        self._held = Action.NOOP
        self._on_their_way = deque([Action.NOOP] * (self._settings.delay or 0))

    def grab(self) -> Frame:
        if skipped := len([*islice(self._skipping, _SKIPPING_STRIDE)]):
            return Frame(self._ale.getScreenRGB(), skipped, self.now())
        self._on_their_way.append(self._held)
        self._ale.act(self._on_their_way.popleft())
        return Frame(self._ale.getScreenRGB(), 1, self.now(), ended=self._ale.game_over())

    def hold(self, stick: Stick) -> None:
        self._held = _ACTIONS[stick]

    def release(self) -> None:
        self._held = Action.NOOP
