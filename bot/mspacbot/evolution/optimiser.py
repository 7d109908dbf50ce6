"""What every optimiser does."""

import copy
import statistics
from collections.abc import Iterable
from typing import ClassVar, Generic, NamedTuple, TypeVar

import msgspec
from numpy.random import Generator, default_rng

from mspacbot.agents.parameters import ParameterSpace, Params


class Outcome(NamedTuple):
    """What one game tells an optimiser."""

    fitness: float
    score: int


Played = list[list[Outcome]]
"""For each candidate, the games that it has played in this generation."""


Proposal = TypeVar("Proposal")
"""A candidate: parameters, or a whole rule base."""


class Optimiser(msgspec.Struct, Generic[Proposal], kw_only=True, tag_field="name"):
    """An algorithm that maximises fitness. Its fields are its whole state, which a run stores."""

    best: Params
    """The result so far."""
    line_start: ClassVar[str] = "the candidates have, on average,"
    """The words that begin a generation's printed line. They say whose games `tell` returns."""

    def ask(self, space: ParameterSpace, rng: Generator) -> list[Proposal]:
        """Return one generation's candidates. They will all play the same seeds."""
        raise NotImplementedError

    def games_wanted(self, played: Played, games: int) -> list[int]:
        """Return how many games each candidate should have played after the next round.

        The generation ends when no candidate is to play more.
        """
        return [games] * len(played)

    def usual_games(self, space: ParameterSpace, games: int) -> int:
        """Return how many games a generation takes in all, and leave the optimiser as it was."""
        return games * len(copy.deepcopy(self).ask(space, default_rng(0)))

    def tell(self, space: ParameterSpace, candidates: list[Proposal], played: Played) -> list[Outcome]:
        """Learn from the candidates' games, and return the games whose mean is shown for the generation."""
        raise NotImplementedError


def mean_fitness(games: Iterable[Outcome]) -> float:
    return statistics.fmean(game.fitness for game in games)
