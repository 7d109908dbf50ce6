"""A genetic algorithm over rule bases, whose candidates race for their games."""

import math
import random
from typing import ClassVar

import msgspec
import numpy as np

from mspacbot.agents.parameters import ParameterSpace, Params
from mspacbot.evolution.discovery.genes import Genome
from mspacbot.evolution.discovery.mutation import blend, crossed, mutated, random_genome
from mspacbot.evolution.discovery.wording import as_rules
from mspacbot.evolution.optimiser import Optimiser, Outcome, Played
from mspacbot.fuzzy.rules import RuleBase

PRICE = 0.003
"""The share of the size of its fitness that a rule base pays for each condition."""
_SURVIVING = 5  # one in so many
_BLENDED, _BLEND_SPREAD = (
    0.25,
    0.35,
)  # the share of children in which only the numbers change, and by how much
_NOISE = 0.35  # a game's standard deviation, as a share of its mean


class Member(msgspec.Struct):
    genome: Genome
    total: float = 0
    games: int = 0
    magnitude: float = 0
    """The total of its fitnesses without their signs, by which its price and its noise are scaled."""

    def after(self, more: list[Outcome]) -> "Member":
        total, magnitude = sum(game.fitness for game in more), sum(abs(game.fitness) for game in more)
        magnitude += max(self.magnitude, abs(self.total))
        return Member(self.genome, self.total + total, self.games + len(more), magnitude)

    def merit(self, more: list[Outcome], caution: float = 0.5) -> float:
        """Its mean fitness, less its price and `caution` standard errors."""
        whole, size = self.after(more), sum(len(gene.ramps) for gene in self.genome)
        kept = (1 - PRICE * size) * (1 - caution * _NOISE / math.sqrt(whole.games))
        return (whole.total - (1 - kept) * whole.magnitude) / whole.games


class Population(Optimiser[RuleBase], tag="discover"):
    """Parents keep all their games, and play more in each generation, so that their luck fades."""

    size: int
    settings: Params = {}  # noqa: RUF012  msgspec copies it
    members: list[Member] = []  # noqa: RUF012
    """The best first."""
    line_start: ClassVar[str] = "the survivors have, on average,"

    def ask(self, space: ParameterSpace, rng: np.random.Generator) -> list[RuleBase]:
        draws, parents = random.Random(int(rng.integers(2**32))), [each.genome for each in self.members]
        while len(self.members) < self.size:
            if parents:
                parent = parents[min(draws.randrange(len(parents)) for _ in range(2))]
                child = crossed(parent, draws.choice(parents), draws)
                is_blended = draws.random() < _BLENDED
                child = blend(child, parents, _BLEND_SPREAD, draws) if is_blended else mutated(child, draws)
                self.members.append(Member(child))
            else:
                self.members.append(Member(random_genome(draws)))
        return [as_rules(each.genome, self.settings) for each in self.members]

    def games_wanted(self, played: Played, games: int) -> list[int]:
        """All play once. The better half go on to a third of `games`, and half of those to all."""
        counts = [*map(len, played)]
        if not min(counts):
            return [1] * len(played)
        rounds = [each for each in (math.ceil(games / 3), games) if each > max(counts)]
        if rounds:
            racing = [index for index, count in enumerate(counts) if count == max(counts)]
            racing.sort(key=lambda index: -self.members[index].merit(played[index], caution=0))
            for index in racing[: math.ceil(len(racing) / 2)]:
                counts[index] = rounds[0]
        return counts

    def usual_games(self, space: ParameterSpace, games: int) -> int:
        total, racing, played = self.size, self.size, 1
        for each in sorted({math.ceil(games / 3), games} - {1}):
            racing = math.ceil(racing / 2)
            total, played = total + racing * (each - played), each
        return total

    def tell(self, space: ParameterSpace, candidates: list[RuleBase], played: Played) -> list[Outcome]:
        pairs = sorted(
            zip(self.members, played, strict=True), key=lambda pair: -pair[0].merit(pair[1], caution=1)
        )
        survivors = pairs[: max(self.size // _SURVIVING, 1)]
        self.members = [member.after(games) for member, games in survivors]
        return [game for _, games in survivors for game in games]

    @property
    def rules(self) -> str:
        return str(as_rules(self.members[0].genome, self.settings))
