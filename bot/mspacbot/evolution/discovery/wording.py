"""Write a genome as a rule file that a person can read, with a fitting name and a sentence for each rule."""

import itertools
import math
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from mspacbot.evolution.discovery.genes import YES_OR_NO, Gene, Genome, Ramp
from mspacbot.fuzzy.rules import GO, SHUN, Condition, Input, Param, Rule, RuleBase, Term
from mspacbot.maze.measures import GHOST_COLOURS


class _Words(NamedTuple):
    subject: str
    """What a sentence says is low or high."""
    when_low: str = ""
    """The name of a rule that favours the ways where the measure is low."""
    when_high: str = ""
    low: str = "near"
    high: str = "far"
    middle: float = math.inf
    """A term that changes below this value is named and written as low, and any other as high."""


def _lead(subject: str, name: str) -> _Words:
    return _Words(subject, f"Prefer-narrow-{name}", f"Secure-{name}", "poor", "good", 15)


# `prey_slack` is -30,000 when there is no prey, so a falling term such as "short" would be true then.
# Measures with this as their middle get only rising terms.
_ALWAYS_HIGH = -math.inf
_WORDS = {
    "ghost": _Words("a dangerous ghost that way", "Approach-ghost", "Avoid-ghost"),
    "second_ghost": _Words("a second dangerous ghost that way", "Approach-two-ghosts", "Avoid-two-ghosts"),
    "oncoming": _Words("an oncoming ghost that way", "Meet-oncoming", "Avoid-oncoming"),
    "each_ghost": _Words(
        "a ghost that way, with each ghost counting by itself,", "Approach-each-ghost", "Avoid-each-ghost"
    ),
    **{
        f"{colour}_ghost": _Words(
            f"the {colour} ghost that way", f"Approach-{colour}-ghost", f"Avoid-{colour}-ghost"
        )
        for colour in GHOST_COLOURS
    },
    "prey": _Words("an edible ghost that way", "Chase-prey", "Leave-prey"),
    "prey_ahead": _Words(
        "an edible ghost that this way leads straight to", "Chase-prey-directly", "Leave-direct-prey"
    ),
    "prey_slack": _Words(
        "the edible time left after catching a ghost that way",
        "Forgo-hunt",
        "Hunt",
        "",
        "ample",
        _ALWAYS_HIGH,
    ),
    "food": _Words("a dot or pill that way", "Seek-food", "Leave-food"),
    "dot": _Words("a dot that way", "Seek-dots", "Leave-dots"),
    "pill": _Words("a pill that way", "Seek-pill", "Spare-pill"),
    "pill_ahead": _Words(
        "the closest pill, if this way leads straight to it,", "Seek-closest-pill", "Spare-closest-pill"
    ),
    "fruit": _Words("the fruit that way", "Seek-fruit", "Leave-fruit"),
    "meal": _Words(
        "that way", "Put-off-meal", "Seek-meal", "", "the shortest to her next meal", _ALWAYS_HIGH
    ),
    "back": _Words("that way", "Keep-going", "Turn-back", "", "a reversal", _ALWAYS_HIGH),
    "lead": _lead("her lead in the race to the next intersection", "lead"),
    "short_escape_lead": _lead("her lead in the race through the next two intersections", "short-escape"),
    "middle_escape_lead": _lead("her lead in the race through the next three intersections", "middle-escape"),
    "long_escape_lead": _lead("her lead in the race through the next five intersections", "long-escape"),
    "pill_lead": _lead("her lead in the race to a pill that way", "pill-lead")._replace(middle=_ALWAYS_HIGH),
    "room": _Words("her room to run that way", "Risk-tight-spot", "Keep-room", "tight", "ample", 35),
    "nearest_ghost": _Words("the closest ghost of all"),
    "spread": _Words("the pack of ghosts", low="bunched", high="scattered", middle=100),
    "edible_time": _Words("the time until the ghosts recover", low="short", high="long", middle=150),
    "pill_time": _Words("the edible time that a pill gives", low="short", high="long", middle=200),
    "dots_left": _Words("the number of dots left", low="small", high="large", middle=80),
    "pills_left": _Words("the number of pills left", low="small", high="large", middle=2),
    "lives": _Words("the number of spare lives", low="small", high="large", middle=2),
    "hunger": _Words("her hunger", low="low", high="high", middle=1000),
}
_LONGEST_NAME = 37  # A number may still be added, and a rule file allows 40 letters.
_STRENGTHS = ("extremely_", "very_", "", "fairly_", "somewhat_")


def _words(ramp: Ramp) -> _Words:
    name = ramp.measure.replace("_", "-")[:25]
    usual = _Words(
        ramp.measure, f"Prefer-low-{name}", f"Prefer-high-{name}", "low", "high", sum(ramp.scale[2:4]) / 2
    )
    return _WORDS.get(ramp.measure, usual)


def _as_named(ramp: Ramp) -> Ramp:
    """Return the ramp or its opposite, whichever is a term. The other is written with NOT."""
    return ramp if ramp.rising == ((ramp.x1 + ramp.x2) / 2 >= _words(ramp).middle) else ramp.opposite


def _term_names(genome: Genome) -> dict[Ramp, str]:
    """Name each term. Of several that point one way, the stricter get the stronger words."""
    names, ramps = {}, sorted({_as_named(ramp) for gene in genome for ramp in gene.ramps})
    for (_, rising), group in itertools.groupby(ramps, key=lambda ramp: (ramp.measure, ramp.rising)):
        alike = sorted(group, key=lambda ramp: ramp.x1 + ramp.x2, reverse=rising)
        word = _words(alike[0]).high if rising else _words(alike[0]).low
        for rank, ramp in enumerate(alike, 2 if len(alike) == 1 else 1 if len(alike) < 4 else 0):
            names[ramp] = _STRENGTHS[rank] + word if rank < len(_STRENGTHS) else f"barely_{word}_{rank}"
    return names


def _positive(gene: Gene) -> tuple[Gene, str]:
    """Return the rule with as few NOTs as it can have, and the word that joins its conditions.

    "Shun if NOT A AND NOT B" becomes "go if A OR B", which adds the same amount to the sum of every way.
    """
    if all(ramp != _as_named(ramp) and ramp.differs_by_way for ramp in gene.ramps):
        return Gene(-gene.weight, tuple(ramp.opposite for ramp in gene.ramps)), "or"
    ramps = sorted(gene.ramps, key=lambda ramp: (not ramp.differs_by_way, ramp != _as_named(ramp)))
    return Gene(gene.weight, tuple(ramps)), "and"


def _action(ramp: Ramp, weight: float) -> str:
    return _words(ramp).when_high if ramp.rising == (weight > 0) else _words(ramp).when_low


def _qualifier(ramp: Ramp) -> str:
    """Return a condition in a few words for a rule's name, such as "room-not-ample"."""
    negation = "not-" * (ramp != _as_named(ramp))
    if ramp.scale.unit == YES_OR_NO:
        return negation + {"meal": "towards-meal", "back": "turning-back"}.get(ramp.measure, ramp.measure)
    word = _words(ramp).high if _as_named(ramp).rising else _words(ramp).low
    return f"{ramp.measure.replace('escape_lead', 'escape')}-{negation}{word}".replace("_", "-")


def _rule_names(forms: list[tuple[Gene, str]]) -> list[str]:
    """Name each rule for what its first condition makes her do, and then for its last condition."""
    names, taken = [], Counter[str]()
    for gene, joint in forms:
        name, last = _action(gene.ramps[0], gene.weight), gene.ramps[-1]
        more = f"-or-{_action(last, gene.weight).lower()}" if joint == "or" else f"-if-{_qualifier(last)}"
        if len(gene.ramps) > 1 and len(name + more) <= _LONGEST_NAME:
            name += more
        taken[name] += 1
        names.append(f"{name}-{taken[name]}" if taken[name] > 1 else name)
    return names


def _rule(name: str, gene: Gene, joint: str, terms: Mapping[Ramp, str]) -> Rule:
    conditions, clauses = [], []
    for ramp in gene.ramps:
        term, hedges = terms[_as_named(ramp)], ("not",) * (ramp != _as_named(ramp))
        conditions.append(Condition(ramp.measure, "true" if ramp.scale.unit == YES_OR_NO else term, hedges))
        clauses.append(" ".join([_words(ramp).subject, "is", *hedges, term.replace("_", " ")]))
    sentence = f"She {'prefers' if gene.weight > 0 else 'avoids'} a way if {f', {joint} '.join(clauses)}."
    return Rule(
        name=name,
        antecedent=(tuple(conditions),) if joint == "and" else tuple((each,) for each in conditions),
        conclusions=(GO if gene.weight > 0 else SHUN,),
        factors=(abs(gene.weight),),
        above=("", f"# {sentence}"),
    )


def as_rules(genome: Genome, settings: Mapping[str, float]) -> RuleBase:
    """Return the genome as a rule base, with its rules in the same order and `settings` as PARAM lines."""
    terms, forms = _term_names(genome), [_positive(gene) for gene in genome]
    own = {ramp.measure: Input(name=ramp.measure, bounds=ramp.scale[2:4]) for ramp in terms if ramp.bounds}
    statements = (
        *(Param(name=name, value=value) for name, value in settings.items()),
        *own.values(),
        *(
            Term(
                measure=ramp.measure,
                name="true" if ramp.scale.unit == YES_OR_NO else terms[ramp],
                xs=(ramp.x1, ramp.x2),
                degrees=(float(not ramp.rising), float(ramp.rising)),
                fixed=ramp.scale.unit == YES_OR_NO,
            )
            for ramp in sorted(terms, key=lambda ramp: (ramp.measure, ramp.x1 + ramp.x2))
        ),
        *(_rule(name, *form, terms) for name, form in zip(_rule_names(forms), forms, strict=True)),
    )
    return RuleBase(statements)
