"""CMA-ES, through the cmaes library."""

from typing import Any

import numpy as np

from mspacbot.agents.parameters import ParameterSpace, Params, Vector
from mspacbot.evolution.optimiser import Optimiser, Outcome, Played, mean_fitness


def _draw(cma: Any, seed: int) -> Vector:
    cma.reseed_rng(seed)
    return np.array([cma.ask() for _ in range(cma.population_size)])


def _mean_of(cma: Any, space: ParameterSpace) -> Params:
    return space.repair(cma.mean * space.steps)


class Cma(Optimiser[Params], tag="cma", dict=True):
    """CMA-ES in units of each parameter's step. The result is the mean of its distribution.

    The library's learning-rate adaptation (LRA-CMA) slows it down as noise takes over. The library offers no
    way to store its state, so a resumed run rebuilds that by telling it every generation again.
    """

    population: int | None = None
    start: Params = {}  # noqa: RUF012  msgspec copies it
    told: list[tuple[int, list[float]]] = []  # noqa: RUF012
    """For each generation since `start`, the seed that drew its candidates, and their costs."""

    def _library(self, space: ParameterSpace) -> Any:
        from cmaes import CMA  # It is slow to import.

        if "cma" not in vars(self):
            self.start = self.start or self.best
            mean = space.vector(self.start) / space.steps
            cma = CMA(mean, 1.0, population_size=self.population, lr_adapt=True)
            for seed, costs in self.told:
                cma.tell(list(zip(_draw(cma, seed), costs, strict=False)))
            # Another computer may draw other points from the same seeds. The search then begins anew.
            if self.told and not np.allclose(space.vector(_mean_of(cma, space)), space.vector(self.best)):
                self.start, self.told = self.best, []
                return self._library(space)
            vars(self)["cma"] = cma
        return vars(self)["cma"]

    def ask(self, space: ParameterSpace, rng: np.random.Generator) -> list[Params]:
        self._seed = int(rng.integers(2**32))
        return [space.repair(point * space.steps) for point in _draw(self._library(space), self._seed)]

    def tell(self, space: ParameterSpace, candidates: list[Params], played: Played) -> list[Outcome]:
        cma = self._library(space)
        fitnesses, points = np.array([mean_fitness(games) for games in played]), _draw(cma, self._seed)
        # Repair hides how far out of bounds a point is. A penalty for that keeps the mean inside.
        repaired = np.array([space.vector(each) for each in candidates]) / space.steps
        costs = (fitnesses.std() or 1.0) * ((points - repaired) ** 2).mean(axis=1) - fitnesses
        cma.tell(list(zip(points, costs, strict=True)))
        self.told.append((self._seed, costs.tolist()))
        self.best = _mean_of(cma, space)
        return [game for games in played for game in games]
