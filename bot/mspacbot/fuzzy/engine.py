"""Evaluate a rule base. It is laid out in arrays for one kernel, so a new rule compiles nothing."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mspacbot.compiled import inlined_kernel, record_type
from mspacbot.fuzzy.rules import Rule, RuleBase, Term
from mspacbot.maze.measures import COLUMNS, columns_of

Floats = NDArray[np.float64]

TIE = 1e-9  # sums this close differ only by rounding

_CONDITION = record_type(
    column="i4",
    first="i4",  # its term's first point, and its last
    last="i4",
    power="i4",
    negated="?",
    ends_clause="?",
    ends_rule="?",
    rule="i4",
    weight="f8",  # below 0 for a rule that shuns
)


class Program(NamedTuple):
    conditions: NDArray[Any]
    points: Floats
    """Of all the terms: x, the degree there, and the slope from there on."""


@inlined_kernel
def _degree(points: Floats, first: int, last: int, x: float) -> float:
    if x <= points[first, 0]:
        return float(points[first, 1])
    while x < points[last, 0]:
        last -= 1
    return float(points[last, 1] + points[last, 2] * (x - points[last, 0]))


@inlined_kernel
def vote(program: Program, measures: Floats, votes: Floats) -> float:
    """Set each rule's vote for the way that has these measures, and return their sum."""
    for rule in range(len(votes)):
        votes[rule] = 0.0
    total, strength, least = 0.0, 0.0, 1.0
    for each in program.conditions:
        if least > 0:
            degree = _degree(program.points, each.first, each.last, measures[each.column])
            if each.power > 1:
                degree **= each.power
            least = min(least, 1 - degree if each.negated else degree)
        if each.ends_clause:
            strength, least = max(strength, least), 1.0
            if each.ends_rule:
                votes[each.rule] += each.weight * strength
                total, strength = total + each.weight * strength, 0.0
    return total


@inlined_kernel
def choose(program: Program, measures: Floats, exits: NDArray[np.int32], heading: int, votes: Floats) -> int:
    """The open direction with the greatest sum. On a tie, straight on comes first and back last."""
    best, most = -1, -np.inf
    for rank in range(3):
        for way in range(4):
            if exits[way] >= 0 and rank == (0 if way == heading else 2 if way == heading ^ 2 else 1):
                total = vote(program, measures[way], votes[way])
                if total > most + TIE:
                    best, most = way, total
    return best


def degree_of(term: Term, params: Mapping[str, float], x: Any) -> Any:
    """How true the term is of a value, or of an array of them."""
    return np.interp(x, term.places(params), term.degrees) ** term.power


def copies_of(rule: Rule) -> list[list[list[int]]]:
    """Each condition's column, by clause. A rule that names `each_ghost` has a copy for each ghost."""
    count = max(len(columns_of(each.measure)) for each in rule.conditions)
    return [
        [
            [columns_of(each.measure)[copy % len(columns_of(each.measure))] for each in clause]
            for clause in rule.antecedent
        ]
        for copy in range(count)
    ]


def lay_out(base: RuleBase, params: Mapping[str, float], rules: Sequence[Rule]) -> Program:
    """These rules of the base, numbered from 0, with the parameters' values."""
    points: list[tuple[float, float, float]] = []
    spans = {}
    for key, term in base.terms.items():
        xs, ys = term.places(params), term.degrees
        slopes = [(ys[at + 1] - ys[at]) / (xs[at + 1] - xs[at]) for at in range(len(xs) - 1)]
        spans[key] = len(points), len(points) + len(xs) - 1, term.power
        points += zip(xs, ys, [*slopes, 0.0], strict=True)
    rows = []
    for number, rule in enumerate(rules):
        weight = rule.weight(params) * (-1 if rule.shuns else 1)
        for copy in copies_of(rule) if weight else ():
            for clause_number, (clause, columns) in enumerate(zip(rule.antecedent, copy, strict=True), 1):
                for place, (each, column) in enumerate(zip(clause, columns, strict=True), 1):
                    ends = place == len(clause), clause_number == len(copy)
                    rows.append(
                        (column, *spans[each.measure, each.term], each.negated, *ends, number, weight)
                    )
    return Program(np.array(rows, _CONDITION), np.array(points, np.float64))


class Engine:
    """A rule base with values for its parameters."""

    def __init__(self, base: RuleBase, params: Mapping[str, float]) -> None:
        self.base, self.params = base, params
        self.names = [rule.name for rule in base.rules]
        self.program = lay_out(base, params, base.rules)
        self.wanted = np.zeros(len(COLUMNS), np.bool_)
        """The columns of the measures that count."""
        self.wanted[self.program.conditions["column"]] = True
        self.texts = {rule.name: f"{rule.sentence} WITH {rule.weight(params):.4g}" for rule in base.rules}

    def uses(self, measure: str) -> bool:
        return bool(self.wanted[columns_of(measure)[0]])

    def explain(self, row: Floats) -> dict[str, dict[str, float]]:
        """For one way's measures: those that count, and the degree of each term of them."""
        measures, degrees = {}, {}
        for rule in self.base.rules:
            for each in rule.conditions if rule.weight(self.params) else ():
                for column in columns_of(each.measure):
                    term, measures[COLUMNS[column]] = (
                        self.base.terms[each.measure, each.term],
                        float(row[column]),
                    )
                    degrees[f"{COLUMNS[column]} IS {each.term}"] = float(
                        degree_of(term, self.params, row[column])
                    )
        return {"measures": measures, "degrees": degrees}
