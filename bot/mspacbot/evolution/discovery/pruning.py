"""Choose the best of the survivors, drop the rules that it does not need, and say what each is worth."""

from collections.abc import Callable
from dataclasses import replace
from statistics import fmean

from mspacbot.evaluation.statistics import summarise_gain
from mspacbot.evolution.discovery.genes import Gene, Genome, as_rules
from mspacbot.evolution.discovery.population import Population
from mspacbot.fuzzy.rules import Rule, RuleBase

Measure = Callable[[list[RuleBase], int, int], list[list[float]]]
"""Gives each rule base's fitnesses, for a number that decides the seeds and a count of games."""

_FINALISTS = 5
_DOUBTFUL_LOSS, _LEAST_LOSS = 0.05, 0.01
_RETRIAL = 3  # times as many games


def _loss(whole: list[float], without: list[float]) -> tuple[float, str]:
    """The share of her fitness that a rule is worth, and that in words."""
    mean, gain = fmean(whole) or 1, summarise_gain(without, whole)
    doubt = f" (give or take {(gain.ci95[1] - gain.mean) / mean:.0%})" if gain.ci95 else ""
    return gain.mean / mean, f"# without it she loses {gain.mean / mean:z.0%}{doubt}"


def pruned(population: Population, measure: Measure, games: int, kind: str) -> RuleBase:
    """Each variant plays `games` games. `kind` names them for the reader."""

    def play(genomes: list[Genome], seeds: int, count: int) -> list[list[float]]:
        return measure([as_rules(each, population.settings) for each in genomes], seeds, count)

    def without(gene: Gene) -> Genome:
        return tuple(each for each in genome if each != gene) or (Gene(0, gene.ramps),)

    finalists = [each.genome for each in population.members[:_FINALISTS]]
    genome = max(zip(finalists, play(finalists, 0, games), strict=True), key=lambda pair: fmean(pair[1]))[0]
    whole, *others = play([genome, *map(without, genome)], 1, games)
    losses, whole = {gene: _loss(whole, each) for gene, each in zip(genome, others, strict=True)}, []
    # One at a time, since two rules may each be spare only while the other is there.
    for gene in sorted(genome, key=losses.__getitem__):
        if losses[gene][0] < _DOUBTFUL_LOSS and len(genome) > 1:
            whole = whole or play([genome], 2, _RETRIAL * games)[0]
            (fewer,) = play([without(gene)], 2, _RETRIAL * games)
            losses[gene] = _loss(whole, fewer)
            if losses[gene][0] < _LEAST_LOSS:
                genome, whole = without(gene), fewer
    genome = tuple(sorted(genome, key=losses.__getitem__, reverse=True))
    remarks = iter(losses[gene][1] for gene in genome)
    first, *rest = (
        replace(each, remark=next(remarks)) if isinstance(each, Rule) else each
        for each in as_rules(genome, population.settings).statements
    )
    heading = f"# Found by `mspacbot evolve --discover`. Each loss is from {games} or more {kind}."
    return RuleBase((replace(first, above=(heading,)), *rest))
