"""What every optimiser does."""

import statistics
from abc import ABC, abstractmethod

from mspacbot.agents.parameters import Params

Fitnesses = list[list[float]]
"""For each candidate, of each game that it has played in this generation."""


class Optimiser(ABC):
    """Maximises. The same seed and the same fitnesses always give the same candidates."""

    best: Params
    """The result so far."""

    @abstractmethod
    def ask(self) -> list[Params]:
        """One generation's candidates. The first game of each has one seed, the second another, and so on."""

    def games_wanted(self, played: Fitnesses, games: int) -> list[int]:
        """How many each should have played by the end of the next round. No more ends the generation."""
        return [games] * len(played)

    @abstractmethod
    def tell(self, played: Fitnesses) -> float:
        """Learn from them, and return the fitness that stands for the generation."""

    def move_to(self, best: Params) -> None:
        """Go on from a stored result that this computer did not arrive at."""
        self.best = best


def means(played: Fitnesses) -> list[float]:
    return [statistics.fmean(each) for each in played]
