"""CMA-ES, through the cmaes library."""

import statistics

import numpy as np
from cmaes import CMA

from mspacbot.agents.parameters import ParameterSpace, Params, Vector
from mspacbot.evolution.optimiser import Fitnesses, Optimiser, means


class Cma(Optimiser):
    """Searches in units of each parameter's step. The result is the distribution's mean.

    `noisy` turns on the library's learning-rate adaptation (LRA-CMA), which slows down as noise takes over.
    """

    def __init__(
        self,
        space: ParameterSpace,
        start: Params,
        seed: int,
        population: int | None = None,
        noisy: bool = True,
    ) -> None:
        self._space, self._steps = space, space.steps
        self._cma = CMA(
            space.vector(start) / self._steps,
            sigma=1.0,
            seed=seed,
            population_size=population,
            lr_adapt=noisy,
        )
        self._asked: list[Vector] = []
        self.best = start

    def ask(self) -> list[Params]:
        self._asked = [self._cma.ask() for _ in range(self._cma.population_size)]
        return [self._space.repair(point * self._steps) for point in self._asked]

    def tell(self, played: Fitnesses) -> float:
        fitnesses = means(played)
        # Repair hides how far out of bounds a point is. A penalty for that keeps the mean inside.
        spread = float(np.std(fitnesses)) or 1.0
        costs = []
        for point, fitness in zip(self._asked, fitnesses, strict=True):
            repaired = self._space.vector(self._space.repair(point * self._steps)) / self._steps
            costs.append((point, spread * float(np.mean((point - repaired) ** 2)) - fitness))
        self._cma.tell(costs)
        self.best = self._space.repair(self._cma.mean * self._steps)
        return statistics.fmean(fitnesses)
