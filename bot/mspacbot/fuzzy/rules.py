"""A rule base as data, from either language. Each statement prints as its line of a rule file."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, NamedTuple, Self

from mspacbot.fuzzy import inference
from mspacbot.fuzzy.operators import EXTREME, NORMS, UNBOUNDED
from mspacbot.fuzzy.shapes import SINGLETON
from mspacbot.fuzzy.terms import Statement, Value, as_text
from mspacbot.fuzzy.terms import Term as Term
from mspacbot.maze.measures import COLUMNS, MEASURES, OF_THE_SEARCH, columns_of

VERSION = 2
ANY = "any"
"""Unless a term has this name, a condition with it is always true."""

METHODS = {
    **dict.fromkeys(("COG", "COGS", "COGF"), inference.CENTROID),
    "COGSS": inference.WEIGHTED_SUM,
    "COA": inference.BISECTOR,
    "MM": inference.MEAN_OF_MAXIMA,
    "LM": inference.LEFT_MAXIMUM,
    "RM": inference.RIGHT_MAXIMUM,
}

Bounds = tuple[float, float]


def _range(bounds: Bounds | None) -> str:
    return f" RANGE ({as_text(bounds[0])}, {as_text(bounds[1])})" if bounds else ""


@dataclass(frozen=True, kw_only=True)
class Param(Statement):
    name: str
    value: float
    bounds: Bounds | None = None
    step: float | None = None
    held: bool = False

    def __str__(self) -> str:
        step = f" STEP {as_text(self.step)}" if self.step else ""
        return f"PARAM {self.name} := {as_text(self.value)}{_range(self.bounds)}{step}{' HELD' * self.held}"


@dataclass(frozen=True, kw_only=True)
class Input(Statement):
    """Declares a measure. One that is not built in is supplied by the user's own code."""

    name: str
    bounds: Bounds | None = None

    def __str__(self) -> str:
        return f"MEASURE {self.name}{_range(self.bounds)}"


@dataclass(frozen=True, kw_only=True)
class Output(Statement):
    name: str
    bounds: Bounds | None = None
    method: str = "COG"
    default: str = "0"
    """Its value while none of its rules fires: a number, or nan or NC for no value."""
    accumulation: str = ""
    """An FCL file may give ACCU for one output."""

    @property
    def default_value(self) -> float:
        return float(self.default.partition(" ")[0].replace("NC", "nan"))

    def __str__(self) -> str:
        accumulation = f" ACCU : {self.accumulation}" * bool(self.accumulation)
        options = f"{_range(self.bounds)} METHOD {self.method} DEFAULT {self.default}{accumulation}"
        return f"OUTPUT {self.name}{options}"


WAY_SUM = Output(name="way_sum", method="COGSS")
VOTES = {
    (WAY_SUM.name, name): Term(measure=WAY_SUM.name, name=name, xs=(value,), shape=SINGLETON, fixed=True)
    for name, value in (("go", 1.0), ("shun", -1.0))
}
"""THEN go and THEN shun are short for these two terms of the built-in output."""


@dataclass(frozen=True, kw_only=True)
class Operator(Statement):
    """Chooses the norm for AND, OR, ACT or ACCU in all the rules of its block. A rule file is one block."""

    name: str
    norm: str

    def __str__(self) -> str:
        return f"{self.name} : {self.norm}"


@dataclass(frozen=True, kw_only=True)
class Heading(Statement):
    """Begins a FUNCTION_BLOCK or a RULEBLOCK of an FCL file."""

    keyword: str
    name: str

    def __str__(self) -> str:
        return f"{self.keyword} {self.name}".rstrip()


@dataclass(frozen=True)
class Condition:
    """A clause such as `ghost IS close`. After THEN, it names an output in place of a measure."""

    measure: str
    term: str
    hedges: tuple[str, ...] = ()
    """The hedges before the term, in order. NOT counts as one."""

    def __str__(self) -> str:
        return " ".join([self.measure, "IS", *map(str.upper, self.hedges), self.term])


GO, SHUN = (Condition(*key) for key in VOTES)


@dataclass(frozen=True)
class Bracket:
    antecedent: "Antecedent"
    negated: bool = False


Antecedent = tuple[tuple[Condition | Bracket, ...], ...]
"""Alternatives joined by OR, each of operands joined by AND."""


def antecedent_text(antecedent: Antecedent, word: Callable[[Condition], str] = str) -> str:
    def operand(each: Condition | Bracket) -> str:
        if isinstance(each, Condition):
            return word(each)
        return f"{'NOT ' * each.negated}({antecedent_text(each.antecedent, word)})"

    return " OR ".join(" AND ".join(map(operand, clause)) for clause in antecedent)


def _conditions_in(antecedent: Antecedent) -> Iterator[Condition]:
    for each in (each for clause in antecedent for each in clause):
        yield from [each] if isinstance(each, Condition) else _conditions_in(each.antecedent)


def negation(each: Condition | Bracket) -> Condition | Bracket:
    if isinstance(each, Bracket):
        return replace(each, negated=not each.negated)
    return replace(each, hedges=each.hedges[1:] if each.hedges[:1] == ("not",) else ("not", *each.hedges))


def opposite(antecedent: Antecedent) -> Antecedent:
    """Return what holds as far as the antecedent does not, by De Morgan's laws."""
    alternatives = [tuple((negation(each),) for each in clause) for clause in antecedent]
    if len(alternatives) == 1:
        return alternatives[0]
    return (tuple(each[0][0] if len(each) == 1 else Bracket(each) for each in alternatives),)


@dataclass(frozen=True, kw_only=True)
class Rule(Statement):
    name: str
    antecedent: Antecedent
    conclusions: tuple[Condition, ...]
    factors: tuple[Value, ...] = ()
    """The numbers after WITH, whose product is the rule's weight."""

    @cached_property
    def conditions(self) -> list[Condition]:
        return list(_conditions_in(self.antecedent))

    @property
    def copies(self) -> int:
        """How often the rule is tried: four times if it names `each_ghost`, and otherwise once."""
        return max(
            len(columns_of(each.measure)) if each.measure in MEASURES else 1 for each in self.conditions
        )

    @property
    def weight_name(self) -> str | None:
        """The name of the parameter that the weight is, if it is written as one plain number."""
        is_plain = len(self.factors) == 1 and not isinstance(self.factors[0], str)
        return f"{self.name.lower().replace('-', '_')}_weight" if is_plain else None

    def weight(self, params: Mapping[str, float]) -> float:
        product = 1.0
        for factor in [self.weight_name] if self.weight_name else self.factors:
            product *= params[factor] if isinstance(factor, str) else factor
        return product

    @property
    def sentence(self) -> str:
        is_short = self.conclusions in ((GO,), (SHUN,))
        consequent = self.conclusions[0].term if is_short else ", ".join(map(str, self.conclusions))
        return f"IF {antecedent_text(self.antecedent)} THEN {consequent}"

    def __str__(self) -> str:
        weight = f" WITH {' * '.join(map(as_text, self.factors))}" if self.factors else ""
        return f"RULE {self.name}: {self.sentence}{weight}"


class Norms(NamedTuple):
    """A block's operators, as numbered in `operators.py`. `accumulation` is None unless it names one."""

    conjunction: int
    disjunction: int
    activation: int
    accumulation: int | None


@dataclass(frozen=True)
class RuleBase:
    statements: tuple[Statement, ...]
    below: tuple[str, ...] = ()
    """The comments after the last statement."""
    version: int = VERSION
    """A file keeps its version when it is printed, because version 1 allows what later ones refuse."""
    suffix: ClassVar[str] = ".rules"

    @cached_property
    def params(self) -> dict[str, Param]:
        return {each.name: each for each in self.statements if isinstance(each, Param)}

    @cached_property
    def terms(self) -> dict[tuple[str, str], Term]:
        """The terms, by their measure and name."""
        return {(each.measure, each.name): each for each in self.statements if isinstance(each, Term)}

    @cached_property
    def rules(self) -> list[Rule]:
        return [each for each in self.statements if isinstance(each, Rule)]

    @cached_property
    def inputs(self) -> dict[str, Input]:
        """The inputs that the file declares."""
        return {each.name: each for each in self.statements if isinstance(each, Input)}

    @cached_property
    def outputs(self) -> dict[str, Output]:
        declared = {each.name: each for each in self.statements if isinstance(each, Output)}
        votes = any(each.measure == WAY_SUM.name for rule in self.rules for each in rule.conclusions)
        return ({WAY_SUM.name: WAY_SUM} if votes else {}) | declared

    def term(self, condition: Condition) -> Term | None:
        key = condition.measure, condition.term
        return self.terms.get(key) or (VOTES.get(key) if self.outputs.get(key[0]) == WAY_SUM else None)

    def terms_of(self, variable: str) -> list[Term]:
        own = VOTES if self.outputs.get(variable) == WAY_SUM else self.terms
        return [term for term in own.values() if term.measure == variable]

    def shown(self, variable: str) -> str:
        """Return the name of an input or output in the case in which it was declared."""
        declared = self.outputs.get(variable) or self.inputs.get(variable)
        return declared.spelling if declared and declared.spelling.lower() == variable else variable

    def extent(self, variable: str, params: Mapping[str, float]) -> Bounds:
        """Return the RANGE of an input or output, or else the stretch that its terms cover."""
        if (declared := self.outputs.get(variable) or self.inputs.get(variable)) and declared.bounds:
            return declared.bounds
        ends = [x for term in self.terms_of(variable) for x in term.extent(params)] or [0.0]
        return (min(ends), max(ends)) if min(ends) < max(ends) else (ends[0] - 1, ends[0] + 1)

    @cached_property
    def norms(self) -> dict[str, Norms]:
        """Each rule's operators, by its name. If only one of AND and OR is given, the other is its dual."""
        chosen, by_rule = dict[str, int](), {}
        for each in self.statements:
            if isinstance(each, Heading):
                chosen = {}
            elif isinstance(each, Operator):
                chosen[each.name] = NORMS[each.name][each.norm]
            elif isinstance(each, Rule):
                by_rule[each.name] = chosen
        return {
            name: Norms(
                own.get("AND", own.get("OR", EXTREME)),
                own.get("OR", own.get("AND", EXTREME)),
                own.get("ACT", EXTREME),
                own.get("ACCU"),
            )
            for name, own in by_rule.items()
        }

    def is_sampled(self, output: Output) -> bool:
        """Return whether the output's value comes from its terms' areas, and not from one place for each."""
        has_areas = not all(term.is_crisp for term in self.terms_of(output.name))
        return has_areas and output.method not in ("COGS", "COGF", "COGSS")

    def accumulation(self, output: Output) -> int:
        """Return the output's own norm, or its first block's, or else MAX for areas and SUM for places."""
        if output.accumulation:
            return NORMS["ACCU"][output.accumulation]
        for rule in self.rules:
            family = self.norms[rule.name].accumulation
            if family is not None and any(each.measure == output.name for each in rule.conclusions):
                return family
        return EXTREME if self.is_sampled(output) else UNBOUNDED

    @cached_property
    def measures(self) -> list[str]:
        """The inputs that the rules and their formulas read."""
        tested = [each.measure for rule in self.rules for each in rule.conditions]
        return [name for name in dict.fromkeys(tested + self.formula_inputs) if name not in self.outputs]

    @cached_property
    def formula_inputs(self) -> list[str]:
        formulas = (term.formula for term in self.terms.values() if term.formula)
        return [name for formula in formulas for name in formula.variables if name not in self.outputs]

    @cached_property
    def own_measures(self) -> list[str]:
        """The measures that the user supplies. Their columns come last in a table of measures."""
        return [name for name in self.measures if name not in MEASURES]

    def columns_of(self, measure: str) -> range:
        if measure in MEASURES:
            return columns_of(measure)
        column = len(COLUMNS) + self.own_measures.index(measure)
        return range(column, column + 1)

    @cached_property
    def searches(self) -> bool:
        """Whether a rule names a measure of the search."""
        return any(each.name in self.measures for each in OF_THE_SEARCH)

    @cached_property
    def search_terms(self) -> dict[str, Term]:
        """The terms that are marked FOR SEARCH, by their measure."""
        return {term.measure: term for term in self.terms.values() if term.for_search}

    @cached_property
    def used_terms(self) -> list[Term]:
        """The terms that a rule or the search reads."""
        named = {(c.measure, c.term) for rule in self.rules for c in (*rule.conditions, *rule.conclusions)}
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
        """Return the same rule base, with these values of its parameters written in."""

        def written(each: Statement) -> Statement:
            if isinstance(each, Param):
                return replace(each, value=params[each.name])
            if isinstance(each, Rule) and each.weight_name:
                return replace(each, factors=(params[each.weight_name],))
            if not isinstance(each, Term):
                return each
            pairs = zip(each.xs, each.places(params), strict=True)
            return replace(each, xs=tuple(x if isinstance(x, str) else place for x, place in pairs))

        return replace(self, statements=tuple(map(written, self.statements)))

    def without(self, rule: Rule) -> Self:
        """Return the same rule base with that rule's weight at 0.

        The rule stays, so the same search plays.
        """
        silent = replace(
            rule, factors=(0.0, 0.0), conclusions=tuple(replace(c, hedges=()) for c in rule.conclusions)
        )
        return replace(self, statements=tuple(silent if each is rule else each for each in self.statements))

    def says_the_same(self, other: "RuleBase") -> bool:
        """Return whether the two have the same statements, whatever their comments and versions."""
        return [*map(str, self.statements)] == [*map(str, other.statements)]

    def _lines(self) -> Iterator[str]:
        yield f"VERSION {self.version}"
        for each in self.statements:
            yield from each.above
            yield f"{each}  {each.remark}".rstrip()
        yield from self.below

    def __str__(self) -> str:
        return "".join(f"{line}\n" for line in self._lines())
