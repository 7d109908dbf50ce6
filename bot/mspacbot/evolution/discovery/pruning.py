"""Choose the best of the survivors, drop the rules that it does not need, and say what each is worth."""

import math
from collections.abc import Callable
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from mspacbot.evaluation.statistics import summarise_gain
from mspacbot.evaluation.wording import number
from mspacbot.evolution.discovery.genes import MOST_RULES, Gene, Genome
from mspacbot.evolution.discovery.population import Population
from mspacbot.evolution.discovery.wording import as_rules
from mspacbot.evolution.optimiser import Played
from mspacbot.fuzzy.rules import Rule, RuleBase

Measure = Callable[[list[RuleBase], int, int], Played]
"""A function that plays rule bases, given a number that decides the seeds and a count of games."""

_HEADING = """# Found by `mspacbot evolve --discover`. `mspacbot rules --measures` explains the measures.
# Each rule votes for (go) or against (shun) every way that is open to her, and the greatest sum wins.
# A vote is the number after WITH times how true the IF part is, so a small number makes only a nudge.
# A term's name only ranks it among the terms of its measure. Its points say what it means.
# Each loss is the fall in fitness in {games} or more {kind}, with its 95% interval."""
_FINALISTS = 5
_DOUBTFUL_LOSS, _LEAST_LOSS = 0.05, 0.01
_BEARABLE_LOSS = 0.1  # A rule stays unless its interval shows that it is worth less than this.
_RETRIAL = 3  # A doubtful rule is tested again with this many times the games.


class _Loss(NamedTuple):
    """What a rule is worth, as a share of the size of the fitness, which may have either sign."""

    share: float
    most: float
    """The upper end of its 95% interval."""
    remark: str


def _loss(whole: list[float], without: list[float]) -> _Loss:
    size, gain = fmean(map(abs, whole)) or 1, summarise_gain(without, whole)

    def amount(value: float) -> str:
        """Format a loss as a share, unless the fitness can be below 0, when a share would mislead."""
        return f"{value / size:z.0%}" if min(whole) >= 0 else number(value)

    doubt = f" (give or take {amount(gain.ci95[1] - gain.mean)})" if gain.ci95 else ""
    most = gain.ci95[1] / size if gain.ci95 else math.inf
    return _Loss(gain.mean / size, most, f"# without it she loses {amount(gain.mean)}{doubt}")


def most_variants(population: Population | None = None) -> int:
    """Return the most games that `pruned` plays, as a multiple of its `games`. None allows any population."""
    sizes = [len(each.genome) for each in population.members] if population else [MOST_RULES] * _FINALISTS
    return len(sizes[:_FINALISTS]) + (1 + _RETRIAL) * (1 + max(sizes[:_FINALISTS]))


def pruned(population: Population, measure: Measure, games: int, kind: str) -> RuleBase:
    """Return the best rule base without its needless rules. Each variant of it plays `games` games.

    `kind` is what the file's heading calls those games, such as "simulated games".
    """

    def play(genomes: list[Genome], seeds: int, count: int) -> list[list[float]]:
        played = measure([as_rules(each, population.settings) for each in genomes], seeds, count)
        return [[game.fitness for game in each] for each in played]

    def without(gene: Gene) -> Genome:
        return tuple(each for each in genome if each != gene) or (Gene(0, gene.ramps),)

    finalists = population.members[:_FINALISTS]
    fresh = measure([as_rules(each.genome, population.settings) for each in finalists], 0, games)
    genome = max(zip(finalists, fresh, strict=True), key=lambda pair: pair[0].merit(pair[1]))[0].genome
    whole, *others = play([genome, *map(without, genome)], 1, games)
    losses, whole = {gene: _loss(whole, each) for gene, each in zip(genome, others, strict=True)}, []
    # Rules are dropped one at a time, since two may each be needless only while the other is there.
    for gene in sorted(genome, key=losses.__getitem__):
        if losses[gene].share < _DOUBTFUL_LOSS and len(genome) > 1:
            whole = whole or play([genome], 2, _RETRIAL * games)[0]
            (fewer,) = play([without(gene)], 2, _RETRIAL * games)
            losses[gene] = _loss(whole, fewer)
            if losses[gene].share < _LEAST_LOSS and losses[gene].most < _BEARABLE_LOSS:
                genome, whole = without(gene), fewer
    genome = tuple(sorted(genome, key=losses.__getitem__, reverse=True))
    remarks = iter(losses[gene].remark for gene in genome)
    first, *rest = (
        replace(each, remark=next(remarks)) if isinstance(each, Rule) else each
        for each in as_rules(genome, population.settings).statements
    )
    heading = _HEADING.format(games=games, kind=kind).splitlines()
    return RuleBase((replace(first, above=tuple(heading)), *rest))
