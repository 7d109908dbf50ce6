"""The connection to ale-py in lock step. It hands over only pixels and the end of the game."""

from itertools import islice

from ale_py import Action

from mspacbot.emulators.ale import power_on, skip_to
from mspacbot.emulators.connection import ConnectionSettings, Frame, LockStepConnection

_SKIPPING_STRIDE = 3  # frames between the pictures of skipped levels, by which the bot counts them


class HeadlessConnection(LockStepConnection):
    def __init__(self, settings: ConnectionSettings) -> None:
        super().__init__(settings)
        self._rom = settings.game.rom.find(settings.rom)

    def prepare(self, seed: int) -> None:
        super().prepare(seed)
        # Each game gets a new emulator, so that the seed alone decides it.
        self._ale = power_on(self._rom, seed, self._settings.sticky, self._settings.ghosts)
        self._skipping = skip_to(self.levels.of(seed), self._ale, seed)

    def grab(self) -> Frame:
        if skipped := len([*islice(self._skipping, _SKIPPING_STRIDE)]):
            return Frame(self._ale.getScreenRGB(), skipped, self.now())
        self._ale.act(getattr(Action, self._arriving()))
        return Frame(self._ale.getScreenRGB(), 1, self.now(), ended=self._ale.game_over())
