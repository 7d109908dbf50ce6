"""Choose the best of the survivors, drop the rules that it does not need, and say what each is worth."""

from collections.abc import Callable
from dataclasses import replace
from statistics import fmean

from mspacbot.evaluation.statistics import summarise_gain
from mspacbot.evolution.discovery.genes import Genome, as_rules
from mspacbot.evolution.discovery.population import Population
from mspacbot.fuzzy.rules import Rule, RuleBase

Measure = Callable[[list[RuleBase], int], list[list[float]]]
"""Gives each rule base's fitness in the same games. Their seeds follow from the second argument."""

_FINALISTS, _ROUNDS = 5, 8
_LEAST_LOSS = 0.02  # a rule that is worth less is dropped


def _without(genome: Genome, index: int) -> Genome:
    return genome[:index] + genome[index + 1 :]


def pruned(population: Population, measure: Measure, where: str) -> RuleBase:
    """`where` says in what games the losses were measured."""

    def play(genomes: list[Genome], seeds: int) -> list[list[float]]:
        return measure([as_rules(each, population.settings) for each in genomes], seeds)

    finalists = [each.genome for each in population.members[:_FINALISTS]]
    genome = max(zip(finalists, play(finalists, 0), strict=True), key=lambda pair: fmean(pair[1]))[0]
    for round_ in range(1, _ROUNDS + 1):
        if len(genome) == 1:
            return as_rules(genome, population.settings)
        whole, *others = play([genome, *(_without(genome, index) for index in range(len(genome)))], round_)
        mean = fmean(whole) or 1
        losses = [1 - fmean(each) / mean for each in others]
        idle = {index for index, each in enumerate(others) if each == whole}  # they changed no game at all
        if min(losses) >= _LEAST_LOSS or round_ == _ROUNDS or len(idle) == len(genome):
            break
        # Otherwise one at a time: two rules may each be spare only while the other is there.
        dropped = idle or {losses.index(min(losses))}
        genome = tuple(gene for index, gene in enumerate(genome) if index not in dropped)
    order = sorted(range(len(genome)), key=lambda index: -losses[index])
    base, remarks = as_rules(tuple(genome[index] for index in order), population.settings), []
    for index in order:
        interval = summarise_gain(others[index], whole).ci95
        doubt = f" (±{(interval[1] - interval[0]) / 2 / mean:.0%})" if interval else ""
        remarks.append(f"# without it she loses {losses[index]:z.0%}{doubt}")
    first, *rest = (
        replace(each, remark=remarks.pop(0)) if isinstance(each, Rule) else each for each in base.statements
    )
    heading = "# Found by `mspacbot evolve --discover`.", f"# Each loss was measured in {len(whole)} {where}."
    return RuleBase((replace(first, above=heading), *rest))
