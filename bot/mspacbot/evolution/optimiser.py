"""What every optimiser does."""

import copy
import statistics
from collections.abc import Iterable
from typing import ClassVar, Generic, NamedTuple, TypeVar

import msgspec
from numpy.random import Generator, default_rng

from mspacbot.agents.parameters import ParameterSpace, Params


class Outcome(NamedTuple):
    """Of one game."""

    fitness: float
    score: int


Played = list[list[Outcome]]
"""For each candidate, the games that it has played in this generation."""


Proposal = TypeVar("Proposal")
"""A candidate: parameters, or a whole rule base."""


class Optimiser(msgspec.Struct, Generic[Proposal], kw_only=True, tag_field="name"):
    """Maximises fitness. Its fields are its whole state, which a run stores after each generation."""

    best: Params
    """The result so far."""
    shown: ClassVar[str] = "the candidates have, on average,"
    """Whose games `tell` returns, as the start of a sentence."""

    def ask(self, space: ParameterSpace, rng: Generator) -> list[Proposal]:
        """One generation's candidates. The first game of each has one seed, the second another, and so on."""
        raise NotImplementedError

    def games_wanted(self, played: Played, games: int) -> list[int]:
        """How many each should have played by the end of the next round. No more ends the generation."""
        return [games] * len(played)

    def usual_games(self, space: ParameterSpace, games: int) -> int:
        """How many games a generation takes in all. The optimiser is left as it was."""
        return games * len(copy.deepcopy(self).ask(space, default_rng(0)))

    def tell(self, space: ParameterSpace, candidates: list[Proposal], played: Played) -> list[Outcome]:
        """Learn from the candidates' games, and return the games whose mean is shown for the generation."""
        raise NotImplementedError


def mean_fitness(games: Iterable[Outcome]) -> float:
    return statistics.fmean(game.fitness for game in games)
