"""What every optimiser does."""

from typing import Protocol

from mspacbot.agents.parameters import Params


class Optimiser(Protocol):
    """Maximises. The same seed and the same fitnesses always give the same candidates."""

    @property
    def best(self) -> Params:
        """The result so far."""

    def ask(self) -> list[Params]:
        """One generation's candidates, which will all play the same seeds."""

    def tell(self, fitnesses: list[float]) -> float:
        """Learn from them, and return the fitness that stands for the generation."""
