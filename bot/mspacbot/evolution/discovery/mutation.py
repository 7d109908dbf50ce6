"""Add, drop, cross and change rules and terms. Numbers are rounded at once, so what plays is what prints."""

import itertools
import math
import random
from functools import partial
from statistics import fmean

from msgspec.structs import replace

from mspacbot.evolution.discovery.genes import (
    MOST_CONDITIONS,
    MOST_RULES,
    MOST_TERMS,
    YES_OR_NO,
    Gene,
    Genome,
    Ramp,
)
from mspacbot.maze.measures import BY_WAY, EACH_GHOST, FOR_ALL_WAYS

# Each of these stands for its measure, and gets its direction and its ends when it is drawn.
_BY_WAY = [Ramp(each.name, False, 0, 1) for each in (*BY_WAY, EACH_GHOST)]
_ANY = [*_BY_WAY, *(Ramp(each.name, False, 0, 1) for each in FOR_ALL_WAYS)]
WEIGHTS = (0.002, 20)
_YES_OR_NO_WIDTH = 10  # steps, for comparing its slope with those of distances
_SAME_TERM = 0.8  # Two terms are one if they share this much of the stretch over which either changes.


def _weight(value: float) -> float:
    return math.copysign(float(f"{min(max(abs(value), WEIGHTS[0]), WEIGHTS[1]):.2g}"), value)


def _random_ramp(rng: random.Random, measures: list[Ramp]) -> Ramp:
    _, _, least, most, _ = (ramp := rng.choice(measures)).scale
    low = least + (most - least) * rng.random() ** 2 * 0.6  # small distances are those that matter
    ramp = replace(ramp, rising=rng.random() < 0.35)
    return ramp.between(low, low + (most - low) * rng.random() ** 1.5)


def _with_own(measures: list[Ramp], genes: list[Gene]) -> list[Ramp]:
    """Add the user's own measures that these rules read."""
    return [*measures, *{ramp.measure: ramp for gene in genes for ramp in gene.ramps if ramp.bounds}.values()]


def _random_gene(rng: random.Random) -> Gene:
    ramps = _random_ramp(rng, _BY_WAY), *(_random_ramp(rng, _ANY) for _ in range(rng.random() < 0.4))
    return Gene(_weight(rng.choice((-1, 1)) * math.exp(rng.uniform(-3, 1))), ramps)


def _width(ramp: Ramp) -> float:
    return _YES_OR_NO_WIDTH if ramp.scale.unit == YES_OR_NO else ramp.x2 - ramp.x1


def _gene_to_add(genes: list[Gene], rng: random.Random) -> Gene:
    """Of a measure that is not yet used, more often than not, and about as steep as a rule that is there.

    A rule that is much steeper drowns the others, and one that is much flatter changes nothing.
    """
    unused = [each for each in _BY_WAY if all(gene.ramps[0].measure != each.measure for gene in genes)]
    ramp = _random_ramp(rng, unused if rng.random() < 0.6 else _with_own(_BY_WAY, genes))
    slope = min(abs(gene.weight) / _width(gene.ramps[0]) for gene in rng.choices(genes, k=2))
    weight = rng.choice((-1, 1)) * slope * _width(ramp) * math.exp(rng.gauss(0.3, 0.8))
    return Gene(
        _weight(weight),
        (ramp, *(_random_ramp(rng, _with_own(_ANY, genes)) for _ in range(rng.random() < 0.3))),
    )


def _changed(gene: Gene, measures: list[Ramp], rng: random.Random) -> Gene:
    ramps, draw = list(gene.ramps), rng.random()
    ramp = ramps[index := rng.randrange(len(ramps))]
    if draw < 0.25:
        return Gene(_weight(gene.weight * math.exp(rng.gauss(0, 0.6))), gene.ramps)
    if draw < 0.55:
        spread = max(ramp.x2 - ramp.x1, (ramp.scale.most - ramp.scale.least) / 12) * 0.4
        ends = (x + rng.gauss(0, spread) * (rng.random() < 0.7) for x in (ramp.x1, ramp.x2))
        ramps[index] = ramp.between(*ends)
    elif draw < 0.67:
        kin = [each for each in measures if each.scale.unit == ramp.scale.unit]
        place = next((at for at, each in enumerate(kin) if each.measure == ramp.measure), 0)
        near = kin[max(place - 2, 0) :][:5]  # neighbours in the list are alike
        ramps[index] = replace(rng.choice(near), rising=ramp.rising).between(ramp.x1, ramp.x2)
    elif draw < 0.9:
        ramps.append(_random_ramp(rng, measures))
    else:
        del ramps[index]
    return Gene(gene.weight, tuple(ramps))


def _overlap(a: Ramp, b: Ramp) -> float:
    """Return the stretch over which both change, as a share of that over which either does."""
    return (min(a.x2, b.x2) - max(a.x1, b.x1)) / (max(a.x2, b.x2) - min(a.x1, b.x1))


def _is_doubled(one: Gene, other: Gene) -> bool:
    """They say the same of the same measures, over much the same ranges."""
    return len(one.ramps) == len(other.ramps) and all(
        (a.measure, a.rising) == (b.measure, b.rising) and _overlap(a, b) > 0.5
        for a, b in zip(sorted(one.ramps), sorted(other.ramps), strict=True)
    )


def _can_matter(gene: Gene) -> bool:
    """A rule that votes alike for every way changes no decision. One measure may rise and then fall."""
    measures = {ramp.measure for ramp in gene.ramps}
    is_consistent = all(
        a.measure != b.measure or (a.rising < b.rising and b.x1 < a.x1 and b.x2 < a.x2)
        for a, b in itertools.pairwise(sorted(gene.ramps))
    )
    return is_consistent and len(measures) <= MOST_CONDITIONS and any(r.differs_by_way for r in gene.ramps)


def _crosses(a: Ramp, b: Ramp) -> bool:
    return (a.x1 - b.x1) * (a.x2 - b.x2) < 0


def _fitted_among(ramp: Ramp, terms: list[Ramp]) -> Ramp:
    """Move the ramp as little as will make it one of its measure's terms, or put it in order between them."""
    for term in terms:
        if _crosses(ramp, term):
            moves_x1 = abs(ramp.x1 - term.x1) < abs(ramp.x2 - term.x2)
            ramp = replace(ramp, x1=term.x1) if moves_x1 else replace(ramp, x2=term.x2)
    nearest = max(terms, key=partial(_overlap, ramp), default=ramp)
    is_new = _overlap(ramp, nearest) < _SAME_TERM and not any(_crosses(ramp, term) for term in terms)
    has_room = len({(term.x1, term.x2) for term in terms}) < MOST_TERMS
    return ramp if is_new and has_room else replace(ramp, x1=nearest.x1, x2=nearest.x2)


def cleaned(genes: list[Gene]) -> Genome:
    """Without the rules that cannot matter, and with only the later of two near-duplicates.

    The rules share one ordered set of terms for each measure, which the earlier rules decide.
    """
    distinct: list[Gene] = []
    for gene in filter(_can_matter, genes):
        ramps = sorted((r.between(r.x1, r.x2) for r in gene.ramps), key=lambda ramp: not ramp.differs_by_way)
        gene = Gene(_weight(gene.weight), tuple(ramps))
        distinct = [*(each for each in distinct if not _is_doubled(each, gene)), gene]
    kept: list[Gene] = []
    for gene in distinct:
        ramps = []
        for ramp in gene.ramps:
            earlier = [*(each for other in kept for each in other.ramps), *ramps]
            ramps.append(_fitted_among(ramp, [each for each in earlier if each.measure == ramp.measure]))
        gene = Gene(gene.weight, tuple(ramps))
        kept += [gene] * (_can_matter(gene) and not any(_is_doubled(each, gene) for each in kept))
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
            ramps.append(same[0].between(*ends))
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
        genes[index] = _changed(genes[index], _with_own(_ANY, genes), rng)
    child = cleaned(genes)
    return child if child and set(child) != set(parent) else mutated(parent, rng)
