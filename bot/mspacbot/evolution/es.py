"""The (1+1) evolution strategy, with the one-fifth success rule."""

from typing import ClassVar

import numpy as np

from mspacbot.agents.parameters import ParameterSpace, Params
from mspacbot.evolution.optimiser import Optimiser, Outcome, Played, mean_fitness

_GROWTH = 1.5
_SCALES = (0.25, 4.0)  # Noise decides half of all close contests, and must not drive the step size far.


def one_fifth_rule(scale: float, success: bool, limits: tuple[float, float]) -> float:
    """Return the next step size. It stays level while one child in five wins."""
    return float(np.clip(scale * _GROWTH ** (1 if success else -1 / 4), *limits))


class OnePlusOne(Optimiser[Params], tag="es"):
    """The parent plays again beside each child, so one lucky measurement cannot keep it in place."""

    scale: float = 1.0
    """The step size, as a multiple of each parameter's own."""
    line_start: ClassVar[str] = "the best so far has"

    def ask(self, space: ParameterSpace, rng: np.random.Generator) -> list[Params]:
        child = space.repair(rng.normal(space.vector(self.best), self.scale * space.steps))
        return [self.best, space.rounded(child)]  # The result is then exactly what was played.

    def tell(self, space: ParameterSpace, candidates: list[Params], played: Played) -> list[Outcome]:
        # A tie counts as a success, so that steps grow until they get off a plateau.
        success = mean_fitness(played[1]) >= mean_fitness(played[0])
        self.best, self.scale = candidates[success], one_fifth_rule(self.scale, success, _SCALES)
        return played[success]
