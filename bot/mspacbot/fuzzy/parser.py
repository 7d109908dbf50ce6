"""Read a rule file. docs/rules.md describes the language."""

import itertools
import json
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from mspacbot.errors import BadInput
from mspacbot.fuzzy.rules import VERSION, Antecedent, Condition, Param, Rule, RuleBase, Term, Value
from mspacbot.fuzzy.tokens import Tokens
from mspacbot.maze.measures import MEASURES, SETTINGS
from mspacbot.spelling import suggest

MOST_BYTES, MOST_RULES, MOST_CONDITIONS, MOST_POINTS = 1_000_000, 100, 32, 16
MOST_STATEMENTS, _DEEPEST_BRACKETS = 10_000, 8
_KEYWORDS = ("TERM", "RULE", "PARAM", "AND", "OR", "WITH", "RANGE", "STEP", "HELD", "POWER", "FIXED", "FOR")
_LONGEST_NUMBER = -1.2345678901234567e-100
_MOST_WARNINGS = 5
_SEARCH_TERMS = {"ghost": "close", "foreseen": "trusted", "pill_time": "long", "hunger": "bearable"}
"""The measures of which the search reads a term, each with the name that marks that term in version 1."""


def _value(tokens: Tokens) -> Value:
    return tokens.number() if tokens.is_number else tokens.name("a number or a PARAM's name").lower()


def _pair(tokens: Tokens) -> tuple[Value, float]:
    """What follows an opening bracket."""
    first = _value(tokens)
    tokens.expect(",")
    second = tokens.number()
    tokens.expect(")")
    return first, second


def _measure(tokens: Tokens) -> str:
    name = tokens.name("a measure").lower()
    if tokens.next in (":=", ":"):
        tokens.fail("a term needs a measure and a name, as in: TERM ghost IS close := (8, 1) (30, 0)")
    if name not in MEASURES:
        hint = suggest(name, MEASURES) or " `mspacbot rules --measures` lists them."
        tokens.fail(f"there is no measure {name!r}.{hint}")
    tokens.expect("IS")
    return name


def _param(tokens: Tokens) -> Param:
    name = tokens.name("a name").lower()
    tokens.expect(":=")
    value, bounds, step, held = tokens.number(), None, None, False
    for option in tokens.options("RANGE", "STEP", "HELD"):
        if option == "RANGE":
            tokens.expect("(")
            least, most = _pair(tokens)
            if isinstance(least, str) or least >= most:
                tokens.fail("a RANGE is two numbers, the lesser first.")
            bounds = least, most
        elif option == "STEP":
            step = tokens.number()
        else:
            held = True
    if step is not None and step <= 0:
        tokens.fail("a STEP must be above 0.")
    setting = SETTINGS.get(name)
    if setting and bounds and not setting.least <= bounds[0] < bounds[1] <= setting.most:
        tokens.fail(f"keep the RANGE of {name} within {setting.least:g} to {setting.most:g}.")
    if (limits := bounds or (setting and (setting.least, setting.most))) and not limits[0] <= value <= limits[
        1
    ]:
        tokens.fail(f"{name} is {value:g}; make it from {limits[0]:g} to {limits[1]:g}.")
    return Param(name=name, value=value, bounds=bounds, step=step, held=held)


def _term(tokens: Tokens) -> Term:
    measure, name, points = _measure(tokens), tokens.name("the term's name").lower(), []
    tokens.expect(":=")
    while tokens.skip("("):
        points.append(_pair(tokens))
        tokens.skip(",")
    if not 2 <= len(points) <= MOST_POINTS:
        tokens.fail(f"a term needs 2 to {MOST_POINTS} points, such as (8, 1) (30, 0).")
    xs, degrees = zip(*points, strict=True)
    if name == "not" or not all(0 <= degree <= 1 for degree in degrees):
        tokens.fail("a term is not called NOT, and the second number of each point is from 0 to 1.")
    term = Term(measure=measure, name=name, xs=xs, degrees=degrees)
    for option in tokens.options("POWER", "FIXED", "FOR"):
        if option == "POWER":
            if (power := tokens.number()) not in (1, 2, 3, 4):
                tokens.fail("a POWER is 1, 2, 3 or 4.")
            term = replace(term, power=int(power))
        elif option == "FIXED":
            if any(isinstance(x, str) for x in xs):
                tokens.fail("a FIXED term has numbers, and no PARAM.")
            term = replace(term, fixed=True)
        else:
            tokens.expect("SEARCH")
            if measure not in _SEARCH_TERMS:
                tokens.fail(f"the search reads no term of {measure}, only of {', '.join(_SEARCH_TERMS)}.")
            term = replace(term, for_search=True)
    return term


def _join(tokens: Tokens, left: Antecedent, right: Antecedent, *, both: bool) -> Antecedent:
    joined = tuple(a + b for a, b in itertools.product(left, right)) if both else left + right
    if sum(map(len, joined)) > MOST_CONDITIONS:
        tokens.fail(f"a rule may have {MOST_CONDITIONS} conditions, with its brackets multiplied out.")
    return joined


def _operand(tokens: Tokens, negated: bool, depth: int) -> Antecedent:
    while tokens.skip("NOT"):
        negated = not negated
    if not tokens.skip("("):
        measure, negated = _measure(tokens), negated != tokens.skip("NOT")
        return ((Condition(measure, tokens.name("a term's name").lower(), negated),),)
    if depth == _DEEPEST_BRACKETS:
        tokens.fail(f"brackets may be {_DEEPEST_BRACKETS} deep at most.")
    inner = _antecedent(tokens, negated, depth + 1)
    tokens.expect(")")
    return inner


def _antecedent(tokens: Tokens, negated: bool = False, depth: int = 0) -> Antecedent:
    """AND binds more tightly than OR. Under a NOT the two change places, by De Morgan's laws."""
    whole: Antecedent = ()
    while not whole or tokens.skip("OR"):
        clause = _operand(tokens, negated, depth)
        while tokens.skip("AND"):
            clause = _join(tokens, clause, _operand(tokens, negated, depth), both=not negated)
        whole = _join(tokens, whole, clause, both=negated) if whole else clause
    return whole


def _rule(tokens: Tokens) -> Rule:
    name = tokens.name("the rule's name")
    tokens.expect(":")
    tokens.expect("IF")
    antecedent = _antecedent(tokens)
    if not tokens.skip("THEN"):
        tokens.unexpected("AND, OR or THEN", ("AND", "OR", "THEN"))
    shuns, factors = tokens.expect("go", "shun") == "shun", list[Value]()
    while tokens.skip("*" if factors else "WITH") and len(factors) <= 4:
        factors.append(_value(tokens))
    if len(factors) > 4 or any(not isinstance(each, str) and each < 0 for each in factors):
        tokens.fail("a weight is up to 4 factors, none below 0. To speak against a way, write THEN shun.")
    if tokens.next in ("and", "or"):
        tokens.fail("a rule has one conclusion, go or shun. Put conditions before THEN, or add another rule.")
    return Rule(name=name, antecedent=antecedent, shuns=shuns, factors=tuple(factors))


def _names_defined(statement: Param | Term | Rule) -> list[str]:
    if isinstance(statement, Param):
        return [f"the parameter {statement.name}"]
    if isinstance(statement, Rule):
        own, params = [f"the rule {statement.name.lower()}"], [statement.weight_name]
    else:
        own = [f"the term {statement.measure} IS {statement.name}"]
        own += [f"the FOR SEARCH term of {statement.measure}"] * statement.for_search
        params = [name for name, x in zip(statement.x_names, statement.xs, strict=True) if name != x]
    return [*own, *(f"the parameter {name}" for name in params if name)]


def _with_search_terms_marked(base: RuleBase) -> RuleBase:
    """Version 1 had no FOR SEARCH, and gave the search four terms by their names."""
    marked = [
        replace(each, for_search=True)
        if isinstance(each, Term)
        and _SEARCH_TERMS.get(each.measure) == each.name
        and each.measure not in base.search_terms
        else each
        for each in base.statements
    ]
    return replace(base, statements=tuple(marked))


def _misleading(statement: Param | Term | Rule, base: RuleBase) -> str | None:
    """Why a statement would not do what it says. Version 1 allowed these, so there they are warnings."""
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


def _idle(statement: Param | Term | Rule, base: RuleBase, used: set[Value | Term]) -> str | None:
    """A warning for a statement that has no effect, where its writer probably expects one."""
    if isinstance(statement, Param) and statement.name not in used and statement.name not in SETTINGS:
        return f"{statement.name} is used by no rule, so it has no effect. A weight follows WITH in its rule."
    if isinstance(statement, Term) and statement not in used and base.searches:
        is_wanted = statement.measure in _SEARCH_TERMS and statement.measure not in base.search_terms
        return "no rule uses this term. The search reads it only if it has FOR SEARCH." if is_wanted else None
    return None


def _error_in(statement: Param | Term | Rule, base: RuleBase, named: set[Value]) -> str | None:
    """What is wrong with a statement, in view of the others."""
    if isinstance(statement, Param):
        is_idle = statement.name not in named and statement.name not in SETTINGS
        hint = is_idle and suggest(statement.name, SETTINGS.keys() - base.params.keys(), closeness=0.85)
        return f"nothing uses {statement.name}.{hint}" if hint else None
    for value in statement.xs if isinstance(statement, Term) else statement.factors:
        if isinstance(value, str) and value not in base.params:
            return f"there is no PARAM {value!r}.{suggest(value, base.params)}"
    if isinstance(statement, Term):
        for before, after in itertools.pairwise(statement.places(base.values)):
            if before >= after:
                return f"the points are out of order: {after:g} follows {before:g}. Each must be greater."
        return None
    for each in statement.conditions:
        if (each.measure, each.term) not in base.terms:
            names = [name for measure, name in base.terms if measure == each.measure]
            hint = suggest(each.term, names) or f" Add a line: TERM {each.measure} IS {each.term} := ..."
            return f"{each.measure} has no term {each.term!r}.{hint}"
    return None


def _check(base: RuleBase, tokens: Tokens, lines: list[int]) -> None:
    factors = {factor for rule in base.rules for factor in rule.factors}
    named = factors.union(*(term.xs for term in base.terms.values()))
    used = {*factors, *base.used_terms, *(x for term in base.used_terms for x in term.xs)}
    warnings: list[tuple[str, int]] = []
    for each, line in zip(base.statements, lines, strict=True):
        if isinstance(each, Param) and len(warnings) >= _MOST_WARNINGS:
            continue  # It is slow to look for a misspelling in each of thousands of idle names.
        if slip := _error_in(each, base, named):
            tokens.fail(slip, line)
        if (slip := _misleading(each, base)) and base.version > 1:
            tokens.fail(slip, line)
        if slip := slip or _idle(each, base, used):
            warnings.append((slip, line))
    for slip, line in warnings[:_MOST_WARNINGS]:
        tokens.warn(slip, line)


@lru_cache(maxsize=256)
def parse_rules(text: str, source: str = "the rules") -> RuleBase:
    """The rule base in `text`. A slip raises `BadInput`, which names `source` and the line."""
    if len(text) > MOST_BYTES:
        raise BadInput(f"{source} is over {MOST_BYTES:,} bytes, too large for a rule file.")
    tokens, statements, lines, defined = Tokens(text, source), [], [], dict[str, int]()
    version = tokens.number() if tokens.skip("VERSION") else VERSION
    if version not in range(1, VERSION + 1):
        tokens.fail(f"this mspacbot reads rule files up to version {VERSION}, not {version:g}. Upgrade it.")
    while tokens.next:
        above = tokens.comments_before(tokens.next_line)
        if tokens.next not in ("term", "rule", "param"):
            tokens.unexpected("TERM, RULE or PARAM", _KEYWORDS)
        kind, line = tokens.expect("TERM", "RULE", "PARAM"), tokens.line
        statement = _term(tokens) if kind == "TERM" else _rule(tokens) if kind == "RULE" else _param(tokens)
        for name in _names_defined(statement):
            if name in defined:
                tokens.fail(f"{name} is already defined on line {defined[name]}. Give one another name.")
            defined[name] = line
        remark = " ".join(filter(None, tokens.comments_before(tokens.line + 1)))
        statements.append(replace(statement, above=above, remark=remark))
        lines.append(line)
        if len(lines) > MOST_STATEMENTS:
            tokens.fail(f"a rule file may have {MOST_STATEMENTS:,} statements at most.")
    base = RuleBase(tuple(statements), tokens.comments_before(tokens.next_line), int(version))
    if not 0 < len(base.rules) <= MOST_RULES:
        raise BadInput(f"{source} has {len(base.rules)} rules. A rule file needs 1 to {MOST_RULES}.")
    if version == 1 and base.searches:
        base = _with_search_terms_marked(base)
    _check(base, tokens, lines)
    # Runs and recordings store the printed form, with any values, and must be able to read it again.
    if len(str(base.with_values(dict.fromkeys(base.values, _LONGEST_NUMBER))).encode()) > MOST_BYTES:
        raise BadInput(f"{source} may be over {MOST_BYTES:,} bytes once it is printed in full. Shorten it.")
    return base


def read_rules(path: Path) -> RuleBase:
    try:
        with path.open("rb") as file:
            raw = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise BadInput(f"Cannot read the rule file {path}: {error.strerror}. Check the path.") from error
    if len(raw) > MOST_BYTES:
        raise BadInput(f"{path} is over {MOST_BYTES:,} bytes, too large for a rule file.")
    return parse_rules(raw.decode(json.detect_encoding(raw), errors="replace"), str(path))
