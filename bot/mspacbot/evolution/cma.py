"""CMA-ES, through the cmaes library."""

import statistics

import numpy as np
from cmaes import CMA

from mspacbot.agents.parameters import ParameterSpace, Params, Vector
from mspacbot.evolution.optimiser import Fitnesses, Optimiser, means


class _PortableCMA(CMA):  # type: ignore[misc]
    """Draws the same candidates on every computer.

    The library scales its draws along the covariance's eigenvectors, and which of the equally good
    ones it gets depends on the processor. The symmetric square root does not.
    """

    def _sample_solution(self) -> Vector:
        axes, lengths = self._eigen_decomposition()
        draw: Vector = self._mean + self._sigma * (axes * lengths) @ (axes.T @ self._rng.randn(self.dim))
        return draw


class Cma(Optimiser):
    """Searches in units of each parameter's step. The result is the distribution's mean.

    The library's learning-rate adaptation (LRA-CMA) slows it down as noise takes over.
    `plain` is the library without that and with its own draws, as runs of version 1 had it.
    """

    def __init__(
        self,
        space: ParameterSpace,
        start: Params,
        seed: int,
        population: int | None = None,
        plain: bool = False,
    ) -> None:
        self._space, self._steps = space, space.steps
        self._cma = (CMA if plain else _PortableCMA)(
            space.vector(start) / self._steps,
            sigma=1.0,
            seed=seed,
            population_size=population,
            lr_adapt=not plain,
        )
        self._asked: list[Vector] = []
        self.best = start

    def ask(self) -> list[Params]:
        self._asked = [self._cma.ask() for _ in range(self._cma.population_size)]
        return [self._space.repair(point * self._steps) for point in self._asked]

    def move_to(self, best: Params) -> None:
        self._cma._mean, self.best = self._space.vector(best) / self._steps, best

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
