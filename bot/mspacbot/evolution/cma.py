"""CMA-ES, through the cmaes library."""

from typing import Any

import numpy as np

from mspacbot.agents.parameters import ParameterSpace, Params
from mspacbot.evolution.optimiser import Optimiser, Outcome, Played, mean_fitness


class Cma(Optimiser[Params], tag="cma"):
    """Searches in units of each parameter's step. The result is the distribution's mean.

    The library's learning-rate adaptation (LRA-CMA) slows it down as noise takes over.
    """

    population: int | None = None
    library_state: dict[str, Any] | None = None
    """What the library's `__getstate__` gave, with its arrays as lists."""
    points: list[list[float]] = []  # noqa: RUF012  msgspec copies it
    """The candidates of the generation under way, before they were brought within bounds."""

    def _library(self, space: ParameterSpace) -> Any:
        from cmaes import CMA  # slow to import

        cma = CMA(space.vector(self.best) / space.steps, 1.0, population_size=self.population, lr_adapt=True)
        if stored := self.library_state:
            arrays = {name: np.array(value, float) for name, value in stored.items() if type(value) is list}
            known = cma.__getstate__()
            cma.__setstate__({name: arrays.get(name, stored.get(name, known[name])) for name in known})
        return cma

    def ask(self, space: ParameterSpace, rng: np.random.Generator) -> list[Params]:
        cma = self._library(space)
        cma.reseed_rng(int(rng.integers(2**32)))
        self.points = [cma.ask().tolist() for _ in range(cma.population_size)]
        return [space.repair(point * space.steps) for point in np.array(self.points)]

    def tell(self, space: ParameterSpace, candidates: list[Params], played: Played) -> list[Outcome]:
        fitnesses, points = np.array([mean_fitness(games) for games in played]), np.array(self.points)
        # Repair hides how far out of bounds a point is. A penalty for that keeps the mean inside.
        repaired = np.array([space.vector(each) for each in candidates]) / space.steps
        costs = (fitnesses.std() or 1.0) * ((points - repaired) ** 2).mean(axis=1) - fitnesses
        cma = self._library(space)
        cma.tell(list(zip(points, costs, strict=True)))
        self.library_state = {name: np.asarray(value).tolist() for name, value in cma.__getstate__().items()}
        self.best, self.points = space.repair(cma.mean * space.steps), []
        return [game for games in played for game in games]
