"""Continuous population-based incremental learning, as in Gallagher and Ryan's section 4.2."""

import numpy as np

from mspacbot.agents.parameters import ParameterSpace, Params
from mspacbot.evolution.optimiser import Optimiser, Outcome, Played, mean_fitness


class Pbil(Optimiser[Params], tag="pbil"):
    """Its result is the mean of its distribution, which the paper takes as the evolved agent."""

    population: int
    learning_rate: float
    anneal: float = 1.0
    scale: float = 1.0
    """Multiplies the learning rate and the deviations. Each generation multiplies it by `anneal`."""

    def ask(self, space: ParameterSpace, rng: np.random.Generator) -> list[Params]:
        mean, deviations = space.vector(self.best), self.scale * space.steps
        return [space.repair(rng.normal(mean, deviations)) for _ in range(self.population)]

    def tell(self, space: ParameterSpace, candidates: list[Params], played: Played) -> list[Outcome]:
        winner = candidates[int(np.argmax([mean_fitness(games) for games in played]))]
        rate = self.scale * self.learning_rate
        self.best = space.repair((1 - rate) * space.vector(self.best) + rate * space.vector(winner))
        self.scale *= self.anneal
        return [game for games in played for game in games]
