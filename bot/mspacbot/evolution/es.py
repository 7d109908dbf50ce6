"""(1+1)-ES with the one-fifth success rule."""

import numpy as np

from mspacbot.agents.parameters import ParameterSpace, Params
from mspacbot.evolution.optimiser import Fitnesses, Optimiser, means

_GROWTH = 1.5
_SCALES = (0.25, 4.0)  # noise wins half of all close contests, and must not drive the step size far


def one_fifth_rule(scale: float, success: bool, limits: tuple[float, float]) -> float:
    """The step size stays level while one child in five wins."""
    return float(np.clip(scale * _GROWTH ** (1 if success else -1 / 4), *limits))


class OnePlusOne(Optimiser):
    """The parent plays again beside each child, so one lucky measurement cannot keep it in place."""

    def __init__(self, space: ParameterSpace, start: Params, seed: int) -> None:
        self._space, self._dice = space, np.random.default_rng(seed)
        self.best = self._child = start
        self.scale = 1.0
        """The step size, as a multiple of each parameter's own."""

    def ask(self) -> list[Params]:
        space = self._space
        self._child = space.repair(self._dice.normal(space.vector(self.best), self.scale * space.steps))
        return [self.best, self._child]

    def tell(self, played: Fitnesses) -> float:
        parent, child = means(played)
        # A tie counts as a success, so that steps grow until they get off a plateau.
        if success := child >= parent:
            self.best = self._child
        self.scale = one_fifth_rule(self.scale, success, _SCALES)
        return max(parent, child)
