"""A rule base as the search varies it, and as a rule file with names in words."""

from collections import Counter, defaultdict
from collections.abc import Mapping

import msgspec

from mspacbot.errors import BadInput
from mspacbot.fuzzy.rules import Condition, Param, Rule, RuleBase, Term
from mspacbot.maze.measures import MEASURES, SETTINGS

MOST_RULES, MOST_CONDITIONS = 15, 3
_WORDS = {"steps": ("near", "far"), "frames": ("short", "long"), "0 or 1": ("false", "true")}
_OWN_WORDS = {
    "lead": ("poor", "good"),
    "spread": ("bunched", "scattered"),
    "room": ("tight", "ample"),
    "hunger": ("mild", "keen"),
}
_HEDGES = ("extremely_", "very_", "", "fairly_", "somewhat_", "slightly_")


class Ramp(msgspec.Struct, frozen=True, array_like=True, order=True):
    """A condition: the measure is high if `rising`, and otherwise low."""

    measure: str
    rising: bool
    x1: float
    x2: float


class Gene(msgspec.Struct, frozen=True, array_like=True):
    """A rule: all its ramps hold. With a weight below 0 it shuns."""

    weight: float
    ramps: tuple[Ramp, ...]


Genome = tuple[Gene, ...]


def _term_names(genome: Genome) -> dict[Ramp, str]:
    """Of several terms that point one way, the stricter have the stronger words."""
    alike, names = defaultdict[tuple[str, bool], set[Ramp]](set), {}
    for ramp in (ramp for gene in genome for ramp in gene.ramps):
        alike[ramp.measure, ramp.rising].add(ramp)
    for (measure, rising), ramps in alike.items():
        words = _OWN_WORDS.get("lead" if "lead" in measure else measure) or _WORDS.get(MEASURES[measure].unit)
        word = (words or ("few", "many"))[rising]
        first = 2 if len(ramps) == 1 else 1 if len(ramps) < len(_HEDGES) else 0
        for rank, ramp in enumerate(sorted(ramps, key=lambda r: (r.x1 + r.x2, r), reverse=rising), first):
            names[ramp] = _HEDGES[rank] + word if rank < len(_HEDGES) else f"barely_{word}_{rank}"
    return names


def as_rules(genome: Genome, settings: Mapping[str, float]) -> RuleBase:
    """The rules keep the genome's order. `settings` become PARAM lines."""
    names, rules, taken = _term_names(genome), list[Rule](), Counter[str]()
    for gene in genome:
        stem = f"{'Shun' if gene.weight < 0 else 'Seek'}-{gene.ramps[0].measure.replace('_', '-')}"
        taken[stem] += 1
        rules.append(
            Rule(
                name=f"{stem}-{taken[stem]}" if taken[stem] > 1 else stem,
                antecedent=(tuple(Condition(ramp.measure, names[ramp]) for ramp in gene.ramps),),
                shuns=gene.weight < 0,
                factors=(abs(gene.weight),),
                above=("",) * (not rules),
            )
        )
    terms = [
        Term(
            measure=ramp.measure,
            name=names[ramp],
            xs=(ramp.x1, ramp.x2),
            degrees=(float(not ramp.rising), float(ramp.rising)),
            fixed=MEASURES[ramp.measure].unit == "0 or 1",
        )
        for ramp in sorted(names)
    ]
    return RuleBase((*(Param(name=name, value=value) for name, value in settings.items()), *terms, *rules))


def from_rules(rules: RuleBase) -> tuple[Genome, dict[str, float]]:
    """A gene for each alternative of each rule, and the settings."""
    genes, values = [], rules.values
    for rule in rules.rules:
        for clause in rule.antecedent if rule.weight(values) else ():
            ramps, terms = [], [rules.terms[each.measure, each.term] for each in clause]
            is_simple = len({term.measure for term in terms}) == len(terms) <= MOST_CONDITIONS
            if not is_simple or any(sorted(term.degrees) != [0, 1] or term.power > 1 for term in terms):
                raise BadInput(
                    f"--discover cannot start from the rule {rule.name}. It varies rules of up to "
                    f"{MOST_CONDITIONS} different measures, whose terms are plain ramps of two points."
                )
            for condition, term in zip(clause, terms, strict=True):
                x1, *_, x2 = term.places(values)
                ramps.append(
                    Ramp(term.measure, (term.degrees[-1] > term.degrees[0]) != condition.negated, x1, x2)
                )
            genes.append(Gene(rule.weight(values) * (-1 if rule.shuns else 1), tuple(ramps)))
    if len(genes) > MOST_RULES:
        raise BadInput(
            f"--discover starts from {MOST_RULES} rules at most, where each OR counts as one more."
        )
    return tuple(genes), {name: value for name, value in values.items() if name in SETTINGS}
