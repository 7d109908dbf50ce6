"""Add, drop, cross and change rules and terms. Numbers are rounded at once, so what plays is what prints."""

import math
import random
from functools import partial
from statistics import fmean

from mspacbot.evolution.discovery.genes import MOST_CONDITIONS, MOST_RULES, Gene, Genome, Ramp
from mspacbot.maze.measures import BY_WAY, EACH_GHOST, FOR_ALL_WAYS, MEASURES

_BY_WAY = [each.name for each in (*BY_WAY, EACH_GHOST)]
_ANY = [*_BY_WAY, *(each.name for each in FOR_ALL_WAYS)]
_WEIGHTS = (0.002, 20)
_YES_OR_NO_WIDTH = 10  # steps, for comparing its slope with those of distances


def _ramp(measure: str, rising: bool, x1: float, x2: float) -> Ramp:
    """In order, in whole numbers, and within the measure's range."""
    _, _, least, most, _ = MEASURES[measure]
    low, high = sorted(min(max(round(x), least), most) for x in (x1, x2))
    return Ramp(measure, rising, min(low, most - 1), max(high, min(low, most - 1) + 1))


def _weight(value: float) -> float:
    return math.copysign(float(f"{min(max(abs(value), _WEIGHTS[0]), _WEIGHTS[1]):.2g}"), value)


def _random_ramp(rng: random.Random, measures: list[str]) -> Ramp:
    _, _, least, most, _ = MEASURES[measure := rng.choice(measures)]
    low = least + (most - least) * rng.random() ** 2 * 0.6  # small distances are those that matter
    return _ramp(measure, rng.random() < 0.35, low, low + (most - low) * rng.random() ** 1.5)


def _random_gene(rng: random.Random) -> Gene:
    ramps = _random_ramp(rng, _BY_WAY), *(_random_ramp(rng, _ANY) for _ in range(rng.random() < 0.4))
    return Gene(_weight(rng.choice((-1, 1)) * math.exp(rng.uniform(-3, 1))), ramps)


def _width(ramp: Ramp) -> float:
    return _YES_OR_NO_WIDTH if MEASURES[ramp.measure].unit == "0 or 1" else ramp.x2 - ramp.x1


def _gene_to_add(genes: list[Gene], rng: random.Random) -> Gene:
    """Of a measure that is not yet used, more often than not, and about as steep as a rule that is there.

    A rule that is much steeper drowns the others, and one that is much flatter changes nothing.
    """
    unused = [name for name in _BY_WAY if all(gene.ramps[0].measure != name for gene in genes)]
    ramp = _random_ramp(rng, unused if rng.random() < 0.6 else _BY_WAY)
    slope = min(abs(gene.weight) / _width(gene.ramps[0]) for gene in rng.choices(genes, k=2))
    weight = rng.choice((-1, 1)) * slope * _width(ramp) * math.exp(rng.gauss(0.3, 0.8))
    return Gene(_weight(weight), (ramp, *(_random_ramp(rng, _ANY) for _ in range(rng.random() < 0.3))))


def _changed(gene: Gene, rng: random.Random) -> Gene:
    ramps, draw = list(gene.ramps), rng.random()
    ramp = ramps[index := rng.randrange(len(ramps))]
    if draw < 0.25:
        return Gene(_weight(gene.weight * math.exp(rng.gauss(0, 0.6))), gene.ramps)
    if draw < 0.55:
        spread = (
            max(ramp.x2 - ramp.x1, (MEASURES[ramp.measure].most - MEASURES[ramp.measure].least) / 12) * 0.4
        )
        ends = (x + rng.gauss(0, spread) * (rng.random() < 0.7) for x in (ramp.x1, ramp.x2))
        ramps[index] = _ramp(ramp.measure, ramp.rising, *ends)
    elif draw < 0.67:
        kin = [name for name in _ANY if MEASURES[name].unit == MEASURES[ramp.measure].unit]
        near = kin[max(kin.index(ramp.measure) - 2, 0) :][:5]  # neighbours in the list are alike
        ramps[index] = _ramp(rng.choice(near), ramp.rising, ramp.x1, ramp.x2)
    elif draw < 0.9:
        ramps.append(_random_ramp(rng, _ANY))
    else:
        del ramps[index]
    return Gene(gene.weight, tuple(ramps))


def _is_doubled(one: Gene, other: Gene) -> bool:
    """They say the same of the same measures, over much the same ranges."""
    return len(one.ramps) == len(other.ramps) and all(
        (a.measure, a.rising) == (b.measure, b.rising)
        and min(a.x2, b.x2) - max(a.x1, b.x1) > (max(a.x2, b.x2) - min(a.x1, b.x1)) / 2
        for a, b in zip(sorted(one.ramps), sorted(other.ramps), strict=True)
    )


def _can_matter(gene: Gene) -> bool:
    """A rule that votes alike for every way changes no decision."""
    measures = [ramp.measure for ramp in gene.ramps]
    return len(set(measures)) == len(measures) <= MOST_CONDITIONS and any(
        each in _BY_WAY for each in measures
    )


def cleaned(genes: list[Gene]) -> Genome:
    """Without the rules that cannot matter, and with only the later of two near-duplicates."""
    kept: list[Gene] = []
    for gene in filter(_can_matter, genes):
        ramps = [_ramp(each.measure, each.rising, each.x1, each.x2) for each in gene.ramps]
        ramps.sort(key=lambda ramp: ramp.measure not in _BY_WAY)
        gene = Gene(_weight(gene.weight), tuple(ramps))
        kept = [*(each for each in kept if not _is_doubled(each, gene)), gene]
    return tuple(kept[:MOST_RULES])


def random_genome(rng: random.Random) -> Genome:
    return cleaned([_random_gene(rng) for _ in range(4)]) or random_genome(rng)


def _form(gene: Gene) -> object:
    return gene.weight < 0, [(ramp.measure, ramp.rising) for ramp in gene.ramps]


def _unlikeness(one: Gene, other: Gene) -> float:
    return sum(abs(a.x1 - b.x1) + abs(a.x2 - b.x2) for a, b in zip(one.ramps, other.ramps, strict=True))


def blend(parent: Genome, mates: list[Genome], spread: float, rng: random.Random) -> Genome:
    """Each number is the mean over the mates that have a rule of that form, with noise of that `spread`.

    Selection by noisy games is often wrong, and a mean cancels its errors: intermediate recombination.
    """
    genes = []
    for gene in parent:
        kin = ([each for each in mate if _form(each) == _form(gene)] for mate in mates)
        alike = [gene, *(min(each, key=partial(_unlikeness, gene)) for each in kin if each)]
        weight = math.exp(rng.gauss(fmean(math.log(abs(each.weight)) for each in alike), spread))
        ramps = []
        for same in zip(*(each.ramps for each in alike), strict=True):
            x1, x2 = fmean(ramp.x1 for ramp in same), fmean(ramp.x2 for ramp in same)
            ends = (rng.gauss(x, spread * (x2 - x1) / 2) for x in (x1, x2))
            ramps.append(_ramp(same[0].measure, same[0].rising, *ends))
        genes.append(Gene(math.copysign(weight, gene.weight), tuple(ramps)))
    return cleaned(genes)


def crossed(parent: Genome, mate: Genome, rng: random.Random) -> Genome:
    """Uniform crossover of the rules that only one of the two has, leaning to the parent."""
    ours, theirs = ([_form(gene) for gene in genome] for genome in (parent, mate))
    kept = [gene for gene in parent if _form(gene) in theirs or rng.random() < 0.8]
    return cleaned(kept + [gene for gene in mate if _form(gene) not in ours and rng.random() < 0.5]) or parent


def mutated(parent: Genome, rng: random.Random) -> Genome:
    """With one rule added, dropped or changed."""
    genes = list(parent)
    draw, index = rng.random(), rng.randrange(len(genes))
    if draw < 0.5:
        genes.append(_gene_to_add(genes, rng))
    elif draw < 0.6:
        del genes[index]
    else:
        genes[index] = _changed(genes[index], rng)
    child = cleaned(genes)
    return child if child and set(child) != set(parent) else mutated(parent, rng)
