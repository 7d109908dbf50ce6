"""A (1+1)-ES that spends its games where parent and child are close."""

import math
import statistics

import numpy as np

from mspacbot.agents.parameters import ParameterSpace, Params
from mspacbot.evolution.es import one_fifth_rule
from mspacbot.evolution.optimiser import Fitnesses, Optimiser

GAMES = 9
# A child's lead is in standard errors. The least that keeps it in the race grows from game to game.
_LEAST_LEAD_FIRST, _LEAST_LEAD_LAST, _CLEAR_LEAD = -0.3, 0.6, 2.0
_LEAST_POOL = 3  # games, to tell a spread
_FULL_POOL = 3  # races' worth of games, after which the parent is known well enough
_SCALES = (2.0, 4.0)  # a race cannot tell a near child from its parent, so steps stay long


def _lead(parent: list[float], child: list[float]) -> float:
    """Student's t for two samples. Games soon diverge, so pairing them by seed would gain little."""
    difference = statistics.fmean(child) - statistics.fmean(parent)
    squares = sum(statistics.pvariance(each) * len(each) for each in (parent, child))
    error = math.sqrt(squares / (len(parent) + len(child) - 2) * (1 / len(parent) + 1 / len(child)))
    # As in the plain ES, a tie is a success, so that steps grow until they get off a plateau.
    return difference / error if error else math.copysign(math.inf, difference)


class Race(Optimiser):
    """The parent's games are pooled. It plays one more each generation, so that its luck in winning fades."""

    def __init__(self, space: ParameterSpace, start: Params, seed: int) -> None:
        self._space, self._dice = space, np.random.default_rng(seed)
        self.best = self._child = start
        self.scale = _SCALES[0]
        self._pool: list[float] = []
        self._child_won = False

    def ask(self) -> list[Params]:
        space = self._space
        self._child = space.repair(self._dice.normal(space.vector(self.best), self.scale * space.steps))
        return [self.best, self._child]

    def games_wanted(self, played: Fitnesses, games: int) -> list[int]:
        parent, child = played
        if not child:
            return [max(_LEAST_POOL - len(self._pool), int(len(self._pool) < _FULL_POOL * games)), 1]
        lead, progress = _lead(self._pool + parent, child), (len(child) - 1) / (games - 1) if games > 1 else 1
        behind = lead < _LEAST_LEAD_FIRST + progress * (_LEAST_LEAD_LAST - _LEAST_LEAD_FIRST)
        if behind or len(child) == games or (lead > _CLEAR_LEAD and len(child) > 1):
            self._child_won = not behind
            return [len(parent), len(child)]
        wanted = min(len(child) + max(2, games // 4), games)
        return [max(len(parent), wanted - len(self._pool)), wanted]

    def tell(self, played: Fitnesses) -> float:
        parent, child = played
        self.best, self._pool = (
            (self._child, list(child)) if self._child_won else (self.best, self._pool + parent)
        )
        self.scale = one_fifth_rule(self.scale, self._child_won, _SCALES)
        return statistics.fmean(self._pool)
