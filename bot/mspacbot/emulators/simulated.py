"""The simulator as a connection. It hands the loop a game to look into, where others hand it a picture."""

import random

import numpy as np

from mspacbot.emulators.connection import ConnectionSettings, Frame, LockStepConnection
from mspacbot.game.asking import asking_of, play_until_asked
from mspacbot.game.hard_positions import hard_position
from mspacbot.game.simulator import Simulator
from mspacbot.game.state import READY
from mspacbot.model import Stick
from mspacbot.options import STICKY

_NO_PICTURE = np.zeros((0, 0, 3), np.uint8)


def new_game(edition: str, seed: int, level: int) -> Simulator:
    """Return a game that begins with the pause before her first life, as a real one does."""
    game = Simulator(edition, seed, level)
    game.states["phase"] = READY
    return game


class SimulatedConnection(LockStepConnection):
    def __init__(self, settings: ConnectionSettings, searches: bool) -> None:
        super().__init__(settings)
        self._searches, self._is_hard = searches, settings.hard

    def prepare(self, seed: int) -> None:
        super().prepare(seed)
        self._game = new_game(self.edition, seed, self.levels.of(seed))
        if self._is_hard:
            self._game = hard_position(self._game, seed)
            self._game.states["phase"], self._game.states["pause"] = READY, 2
        self._rng, self._applied = random.Random(seed), Stick.NOOP
        self._asking = asking_of(self.edition, seed, self._searches)

    def grab(self) -> Frame:
        game, held, late = self._game, Stick[self._held], 0
        while self._is_hard and held != self._applied and late < 3 and self._rng.random() < STICKY:
            game.step(self._applied)
            late += 1
        self._applied = held
        elapsed = late + play_until_asked(game.states, game.setups, held.direction, self._asking)
        return Frame(_NO_PICTURE, elapsed, self.now(), ended=game.over, game=game)
