"""Write a rule base in FLL, the language of fuzzylite. Its one output is the sum of a way's votes."""

import re
from collections.abc import Iterator

import numpy as np

from mspacbot.fuzzy.engine import Engine, copies_of, degree_of
from mspacbot.maze.measures import COLUMNS, FAR, columns_of

_CURVE_POINTS = 201  # by which a term with a POWER is drawn


def _word(name: str) -> str:
    """FLL takes only plain names, and reads some, such as `any`, as its own words.

    Another character becomes a capital U and its code, so that no two names become the same.
    """
    return "t_" + re.sub(r"[^a-z0-9_]", lambda mark: f"U{ord(mark[0]):x}_", name.lower())


def _inputs(engine: Engine) -> Iterator[str]:
    for measure in dict.fromkeys(measure for measure, _ in engine.base.terms):
        for column in columns_of(measure):
            yield from (f"InputVariable: {COLUMNS[column]}", f"  range: {-FAR} {FAR}")
            for term in (each for each in engine.base.terms.values() if each.measure == measure):
                xs = np.array(term.places(engine.params))
                if term.power > 1:
                    xs = np.union1d(xs, np.linspace(xs[0], xs[-1], _CURVE_POINTS))
                points = np.column_stack([xs, degree_of(term, engine.params, xs)]).ravel().tolist()
                yield f"  term: {_word(term.name)} Discrete {' '.join(map(repr, points))}"


def as_fll(engine: Engine) -> str:
    """A Takagi-Sugeno system: each rule concludes a constant, its weight, and the votes are added."""
    constants, rules = [], []
    for rule in engine.base.rules:
        for number, copy in enumerate(copies_of(rule), 1):
            name = f"{_word(rule.name)}_{number}"
            constants.append(f"  term: {name} Constant {rule.weight(engine.params) * (-1) ** rule.shuns!r}")
            clauses = (
                " and ".join(
                    f"{COLUMNS[column]} is {'not ' * each.negated}{_word(each.term)}"
                    for each, column in zip(clause, columns, strict=True)
                )
                for clause, columns in zip(rule.antecedent, copy, strict=True)
            )
            rules.append(f"  rule: if {' or '.join(clauses)} then way_sum is {name}")
    output = ("OutputVariable: way_sum", "  defuzzifier: WeightedSum TakagiSugeno", "  default: 0")
    block = ("RuleBlock: rules", "  conjunction: Minimum", "  disjunction: Maximum", "  activation: General")
    return "\n".join(["Engine: mspacbot", *_inputs(engine), *output, *constants, *block, *rules, ""])
