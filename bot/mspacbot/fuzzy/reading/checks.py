"""Check each statement of a rule base in view of the others."""

import itertools

from mspacbot.errors import BadInput
from mspacbot.fuzzy.reading.syntax import Text
from mspacbot.fuzzy.rules import (
    ANY,
    WAY_SUM,
    Condition,
    Heading,
    Input,
    Operator,
    Output,
    Param,
    Rule,
    RuleBase,
)
from mspacbot.fuzzy.shapes import SCALES, SHAPES
from mspacbot.fuzzy.terms import Statement, Term, Value
from mspacbot.maze.measures import PLAIN_SETTINGS, SETTINGS
from mspacbot.spelling import suggest

MOST_RULES, MOST_OUTPUT_TERMS = 2000, 1000
_MOST_WARNINGS = 5
SEARCH_TERMS = {"ghost": "close", "foreseen": "trusted", "pill_time": "long", "hunger": "bearable"}
"""The measures of which the search reads a term, each with the name that marks that term in version 1."""


def _names_defined(statement: Statement, heading: int) -> list[str]:
    """Return what a statement defines. Each FCL block may declare an input or an operator again."""
    if isinstance(statement, Param):
        return [f"the parameter {statement.name}"]
    if isinstance(statement, Input | Output | Operator):
        return [f"{statement.name}\n{heading}"]
    if isinstance(statement, Rule):
        own, params = [f"the rule {statement.name.lower()}"], [statement.weight_name]
    elif isinstance(statement, Term):
        own = [f"the term {statement.measure} IS {statement.name}"]
        own += [f"the FOR SEARCH term of {statement.measure}"] * statement.for_search
        params = [name for name, x in zip(statement.x_names, statement.xs, strict=True) if name != x]
    else:
        return []
    return [*own, *(f"the parameter {name}" for name in dict.fromkeys(params) if name)]


def _misleading(statement: Statement, base: RuleBase) -> str | None:
    """Return why a statement would not do what it says, if so. In version 1 this is only a warning."""
    if isinstance(statement, Term) and statement.for_search:
        if statement.measure == "ghost" and statement.degrees != (1, 0):
            return "the search takes its term of ghost as a fall from 1 to 0. Write it as (4, 1) (12, 0)."
    elif isinstance(statement, Rule):
        for param in (base.params[name] for name in statement.factors if isinstance(name, str)):
            if min((param.value, *(param.bounds or ()))) < 0:
                return (
                    f"{param.name} is a weight, so neither it nor its RANGE may be below 0. "
                    "To speak against a way, write THEN shun."
                )
    return None


def _idle(statement: Statement, base: RuleBase, used: set[Value | Term]) -> str | None:
    """Return a warning if a statement has no effect, where its writer probably expects one."""
    if isinstance(statement, Param) and statement.name not in used:
        if statement.name not in SETTINGS:
            return (
                f"{statement.name} is used by no rule, so it has no effect. "
                "A weight follows WITH in its rule."
            )
        if not base.searches and statement.name not in PLAIN_SETTINGS:
            return f"{statement.name} has no effect, because no rule names a measure of the search."
    if isinstance(statement, Term) and statement not in used and base.searches:
        is_wanted = statement.measure in SEARCH_TERMS and statement.measure not in base.search_terms
        return "no rule uses this term. The search reads it only if it has FOR SEARCH." if is_wanted else None
    if isinstance(statement, Operator) and statement.name == "ACT" and [*base.outputs.values()] == [WAY_SUM]:
        return "ACT has no effect on go and shun. It shapes the terms of an OUTPUT."
    return None


def _error_in_term(term: Term, base: RuleBase) -> str | None:
    if term.for_search and term.measure not in SEARCH_TERMS:
        return f"the search reads no term of {term.measure}, only of {', '.join(SEARCH_TERMS)}."
    if term.formula and term.measure not in base.outputs:
        return "only an output's term may be a formula. Give an input's term points or a shape."
    if term.measure == WAY_SUM.name and base.outputs.get(term.measure, WAY_SUM) is WAY_SUM:
        return "way_sum has the terms go and shun. Declare an OUTPUT of your own for others."
    for name in term.formula.variables if term.formula else ():
        if name in base.outputs and [*base.outputs].index(name) >= [*base.outputs].index(term.measure):
            return f"a formula of {term.measure} can read only the outputs that are declared before it."
    numbers = term.places(base.values)
    for role, number in zip(term.roles, numbers, strict=True):
        if role in SCALES and abs(number) < 1e-9:
            return f"the {role} of {term.shape} may not be 0."
    for before, after in itertools.pairwise(term.place_indices):
        may_meet = (term.shape or base.suffix != RuleBase.suffix) and term.xs[before] == term.xs[after]
        may_fall = term.shape and not SHAPES[term.shape].ascends
        if (numbers[before] == numbers[after] and not may_meet) or (
            numbers[before] > numbers[after] and not may_fall
        ):
            pair = f"{numbers[after]:g} follows {numbers[before]:g}"
            return f"the points are out of order: {pair}. Each must be greater."
    return None


def _error_in_output(output: Output, base: RuleBase) -> str | None:
    kinds = {term.is_crisp for term in base.terms_of(output.name)}
    if base.is_sampled(output) and True in kinds:
        return f"{output.name} has both single values and shapes as terms, which only METHOD COGS can weigh."
    if output.method == "COA" and kinds == {True}:
        return f"COA needs terms with areas, and those of {output.name} are single values. Use METHOD COGS."
    return None


def _missing_term(each: Condition, base: RuleBase) -> str:
    hint = suggest(each.term, [term.name for term in base.terms_of(each.measure)])
    if not hint and base.suffix == RuleBase.suffix:
        hint = f" Add a line: TERM {each.measure} IS {each.term} := ..."
    return f"{base.shown(each.measure)} has no term {each.term!r}.{hint}"


def _error_in_rule(rule: Rule, base: RuleBase) -> str | None:
    for each in rule.conditions:
        if each.measure == WAY_SUM.name and each.measure not in base.inputs:
            return "way_sum is the result of the rules, and so no rule can test it."
        if not base.term(each) and each.term != ANY:
            return _missing_term(each, base)
    for each in rule.conclusions:
        if each.measure not in base.outputs:
            return f"{base.shown(each.measure)} is no output. Put conditions before THEN."
        if not base.term(each):
            return _missing_term(each, base)
    return None


def _error_in(statement: Statement, base: RuleBase, named: set[Value]) -> str | None:
    if isinstance(statement, Param):
        is_idle = statement.name not in named and statement.name not in SETTINGS
        hint = is_idle and suggest(statement.name, SETTINGS.keys() - base.params.keys(), closeness=0.85)
        return f"nothing uses {statement.name}.{hint}" if hint else None
    if not isinstance(statement, Term | Rule):
        return _error_in_output(statement, base) if isinstance(statement, Output) else None
    for value in statement.xs if isinstance(statement, Term) else statement.factors:
        if isinstance(value, str) and value not in base.params:
            return f"there is no PARAM {value!r}.{suggest(value, base.params)}"
    return _error_in_term(statement, base) if isinstance(statement, Term) else _error_in_rule(statement, base)


def _check_names(base: RuleBase, text: Text, lines: list[int]) -> None:
    defined, heading = dict[str, int](), 0
    for each, line in zip(base.statements, lines, strict=True):
        heading += isinstance(each, Heading)
        for name in _names_defined(each, heading):
            if name in defined:
                cure = "Leave one out." if "\n" in name else "Give one another name."
                text.fail(f"{name.splitlines()[0]} is already defined on line {defined[name]}. {cure}", line)
            defined[name] = line


def check(base: RuleBase, text: Text, lines: list[int]) -> None:
    """Refuse what cannot be evaluated, and warn of what has no effect. `lines` has each statement's line."""
    _check_names(base, text, lines)
    if not 0 < len(base.rules) <= MOST_RULES:
        raise BadInput(f"{text.source} has {len(base.rules)} rules. It needs 1 to {MOST_RULES:,}.")
    if len(base.outputs) + sum(measure in base.outputs for measure, _ in base.terms) > MOST_OUTPUT_TERMS:
        raise BadInput(f"{text.source} may have {MOST_OUTPUT_TERMS:,} outputs and terms of outputs at most.")
    factors = {factor for rule in base.rules for factor in rule.factors}
    named = factors.union(*(term.xs for term in base.terms.values()))
    used = {*factors, *base.used_terms, *(x for term in base.used_terms for x in term.xs)}
    warnings: list[tuple[str, int]] = []
    for each, line in zip(base.statements, lines, strict=True):
        if isinstance(each, Param) and len(warnings) >= _MOST_WARNINGS:
            continue  # It is slow to look for a misspelling in each of thousands of idle names.
        if slip := _error_in(each, base, named):
            text.fail(slip, line)
        if (slip := _misleading(each, base)) and base.version > 1:
            text.fail(slip, line)
        if slip := slip or _idle(each, base, used):
            warnings.append((slip, line))
    for slip, line in warnings[:_MOST_WARNINGS]:
        text.warn(slip, line)
