"""A rule base as data: its parameters, terms and rules. Each prints back as its line of a rule file."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from mspacbot.maze.measures import OF_THE_SEARCH

VERSION = 2

Value = float | str
"""A number, or the name of a PARAM."""


def _text(value: Value) -> str:
    return value if isinstance(value, str) else repr(float(value)).removesuffix(".0")


@dataclass(frozen=True, kw_only=True)
class Statement:
    above: tuple[str, ...] = ()
    """The comments and blank lines before it."""
    remark: str = ""
    """The comment at its end."""


@dataclass(frozen=True, kw_only=True)
class Param(Statement):
    name: str
    value: float
    bounds: tuple[float, float] | None = None
    step: float | None = None
    held: bool = False

    def __str__(self) -> str:
        bounds = f" RANGE ({_text(self.bounds[0])}, {_text(self.bounds[1])})" if self.bounds else ""
        step = f" STEP {_text(self.step)}" if self.step else ""
        return f"PARAM {self.name} := {_text(self.value)}{bounds}{step}{' HELD' * self.held}"


@dataclass(frozen=True, kw_only=True)
class Term(Statement):
    """A membership function of one measure: straight between its points, and level beyond them."""

    measure: str
    name: str
    xs: tuple[Value, ...]
    degrees: tuple[float, ...]
    power: int = 1
    fixed: bool = False
    """Its numbers are constants, not tunable parameters."""
    for_search: bool = False
    """The search reads this term, in place of its own default for the measure."""

    @property
    def x_names(self) -> list[str | None]:
        """The parameter that each point's place is, if any."""
        return [
            x if isinstance(x, str) else None if self.fixed else f"{self.measure}_{self.name}_x{number}"
            for number, x in enumerate(self.xs, 1)
        ]

    def places(self, params: Mapping[str, float]) -> list[float]:
        return [params[name] if name else float(x) for name, x in zip(self.x_names, self.xs, strict=True)]

    def __str__(self) -> str:
        points = " ".join(f"({_text(x)}, {_text(y)})" for x, y in zip(self.xs, self.degrees, strict=True))
        power = f" POWER {self.power}" * (self.power != 1)
        marks = " FIXED" * self.fixed + " FOR SEARCH" * self.for_search
        return f"TERM {self.measure} IS {self.name} := {points}{power}{marks}"


@dataclass(frozen=True)
class Condition:
    measure: str
    term: str
    negated: bool = False

    def __str__(self) -> str:
        return f"{self.measure} IS {'NOT ' * self.negated}{self.term}"


Antecedent = tuple[tuple[Condition, ...], ...]
"""Alternatives joined by OR, each of conditions joined by AND. The parser multiplies brackets out."""


@dataclass(frozen=True, kw_only=True)
class Rule(Statement):
    name: str
    antecedent: Antecedent
    shuns: bool
    factors: tuple[Value, ...] = ()
    """Their product is its weight."""

    @property
    def conditions(self) -> list[Condition]:
        return [condition for clause in self.antecedent for condition in clause]

    @property
    def weight_name(self) -> str | None:
        """A weight that is one plain number is a parameter of this name."""
        is_plain = len(self.factors) == 1 and not isinstance(self.factors[0], str)
        return f"{self.name.lower().replace('-', '_')}_weight" if is_plain else None

    def weight(self, params: Mapping[str, float]) -> float:
        product = 1.0
        for factor in [self.weight_name] if self.weight_name else self.factors:
            product *= params[factor] if isinstance(factor, str) else factor
        return product

    @property
    def sentence(self) -> str:
        antecedent = " OR ".join(" AND ".join(map(str, clause)) for clause in self.antecedent)
        return f"IF {antecedent} THEN {'shun' if self.shuns else 'go'}"

    def __str__(self) -> str:
        weight = f" WITH {' * '.join(map(_text, self.factors))}" if self.factors else ""
        return f"RULE {self.name}: {self.sentence}{weight}"


@dataclass(frozen=True)
class RuleBase:
    statements: tuple[Param | Term | Rule, ...]
    below: tuple[str, ...] = ()
    """The comments after the last statement."""
    version: int = VERSION
    """A file keeps its version when it is printed, because version 1 allows what later ones refuse."""

    @cached_property
    def params(self) -> dict[str, Param]:
        return {each.name: each for each in self.statements if isinstance(each, Param)}

    @cached_property
    def terms(self) -> dict[tuple[str, str], Term]:
        """By measure and name."""
        return {(each.measure, each.name): each for each in self.statements if isinstance(each, Term)}

    @cached_property
    def rules(self) -> list[Rule]:
        return [each for each in self.statements if isinstance(each, Rule)]

    @cached_property
    def searches(self) -> bool:
        """Whether a rule names a measure of the search."""
        named = {condition.measure for rule in self.rules for condition in rule.conditions}
        return any(each.name in named for each in OF_THE_SEARCH)

    @cached_property
    def search_terms(self) -> dict[str, Term]:
        """The terms that are marked FOR SEARCH, by their measure."""
        return {term.measure: term for term in self.terms.values() if term.for_search}

    @cached_property
    def used_terms(self) -> list[Term]:
        """The terms that a rule or the search reads."""
        named = {(each.measure, each.term) for rule in self.rules for each in rule.conditions}
        return [t for key, t in self.terms.items() if key in named or (t.for_search and self.searches)]

    @cached_property
    def values(self) -> dict[str, float]:
        """Every parameter, with the value that is written."""
        values = {name: each.value for name, each in self.params.items()}
        for term in self.terms.values():
            named = zip(term.x_names, term.xs, strict=True)
            values |= {name: x for name, x in named if name and not isinstance(x, str)}
        return values | {rule.weight_name: float(rule.factors[0]) for rule in self.rules if rule.weight_name}

    def with_values(self, params: Mapping[str, float]) -> Self:
        """The same rule base, with these values of its parameters written in."""

        def written(each: Param | Term | Rule) -> Param | Term | Rule:
            if isinstance(each, Param):
                return replace(each, value=params[each.name])
            if isinstance(each, Rule):
                return replace(each, factors=(params[each.weight_name],)) if each.weight_name else each
            pairs = zip(each.xs, each.places(params), strict=True)
            return replace(each, xs=tuple(x if isinstance(x, str) else place for x, place in pairs))

        return replace(self, statements=tuple(map(written, self.statements)))

    def says_the_same(self, other: "RuleBase") -> bool:
        """Whether the two have the same statements, whatever their comments and versions."""
        return [*map(str, self.statements)] == [*map(str, other.statements)]

    def _lines(self) -> Iterator[str]:
        yield f"VERSION {self.version}"
        for each in self.statements:
            yield from each.above
            yield f"{each}  {each.remark}".rstrip()
        yield from self.below

    def __str__(self) -> str:
        return "".join(f"{line}\n" for line in self._lines())
