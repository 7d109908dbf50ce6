"""Continuous population-based incremental learning, as in Gallagher and Ryan's section 4.2."""

import statistics

import numpy as np

from mspacbot.agents.parameters import ParameterSpace, Params
from mspacbot.evolution.optimiser import Fitnesses, Optimiser, means

POPULATION, LEARNING_RATE = 25, 0.05


class Pbil(Optimiser):
    """`anneal` multiplies the learning rate and the deviations after each generation."""

    def __init__(
        self,
        space: ParameterSpace,
        start: Params,
        seed: int,
        population: int = POPULATION,
        learning_rate: float = LEARNING_RATE,
        anneal: float = 1.0,
    ) -> None:
        self._space, self._dice = space, np.random.default_rng(seed)
        self._size, self._rate, self._deviations, self._anneal = (
            population,
            learning_rate,
            space.steps,
            anneal,
        )
        self._population: list[Params] = []
        self.best = start
        """The mean, which the paper takes as the evolved agent."""

    def ask(self) -> list[Params]:
        mean = self._space.vector(self.best)
        self._population = [
            self._space.repair(self._dice.normal(mean, self._deviations)) for _ in range(self._size)
        ]
        return self._population

    def tell(self, played: Fitnesses) -> float:
        space, fitnesses = self._space, means(played)
        mean, winner = space.vector(self.best), space.vector(self._population[int(np.argmax(fitnesses))])
        self.best = space.repair((1 - self._rate) * mean + self._rate * winner)
        self._rate, self._deviations = self._rate * self._anneal, self._deviations * self._anneal
        return statistics.fmean(fitnesses)
