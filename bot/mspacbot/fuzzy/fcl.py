"""Write a rule base in the Fuzzy Control Language (FCL)."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from mspacbot.fuzzy.operators import NORMS
from mspacbot.fuzzy.rules import (
    VOTES,
    WAY_SUM,
    Condition,
    Heading,
    Input,
    Operator,
    Output,
    Param,
    Rule,
    RuleBase,
    antecedent_text,
)
from mspacbot.fuzzy.terms import Statement, Term, as_text, drawn_with_points
from mspacbot.maze.measures import SETTINGS

OWN_WORDS = "mspacbot:"
"""A comment that begins with this holds words of a rule file that FCL lacks. Other programs pass over it."""
_FUZZYLITES_WORDS = r"\b(IF|IS|NOT|AND|OR|THEN|WITH|VERY|SOMEWHAT|EXTREMELY|SELDOM)\b"


def _comment(text: str) -> str:
    return "//" + text[1:].replace(OWN_WORDS, "mspacbot -")


def _with_comments(statement: Statement, line: str, indent: str = "    ") -> Iterator[str]:
    yield from (indent + _comment(each) for each in statement.above if each)
    yield f"{indent}{line}  {statement.remark and _comment(statement.remark)}".rstrip()


def _split(statements: Sequence[Statement], keyword: str) -> Iterator[tuple[Heading, Sequence[Statement]]]:
    """Yield each heading that has this keyword, with the statements that follow it."""
    starts = [(at, s) for at, s in enumerate(statements) if isinstance(s, Heading) and s.keyword == keyword]
    for (start, heading), end in zip(starts, [*(at for at, _ in starts[1:]), len(statements)], strict=False):
        yield heading, statements[start + 1 : end]


def _term_block(variable: Input | Output, terms: list[Term]) -> Iterator[str]:
    keyword = "FUZZIFY" if isinstance(variable, Input) else "DEFUZZIFY"
    yield from ("", f"{keyword} {variable.spelling}")
    for term in terms:
        options = f"  // {OWN_WORDS}{term.options}" * bool(term.options)
        yield from _with_comments(term, f"TERM {term.spelling} := {term.definition};{options}")
    if isinstance(variable, Output):
        yield f"    METHOD : {variable.method};"
        yield from [f"    ACCU : {variable.accumulation};"] * bool(variable.accumulation)
        yield f"    DEFAULT := {variable.default};"
    if variable.bounds:
        yield f"    RANGE := ({' .. '.join(map(as_text, variable.bounds))});"
    yield f"END_{keyword}"


@dataclass(frozen=True)
class FclRuleBase(RuleBase):
    """A rule base that was read from FCL, or made ready for it, and so prints as FCL."""

    is_fuzzylites: bool = False
    """Whether its rules are printed as fuzzylite reads them: in lower case, with `and` for commas."""
    suffix: ClassVar[str] = ".fcl"

    def _condition(self, each: Condition) -> str:
        variable, term = self.outputs.get(each.measure) or self.inputs[each.measure], self.term(each)
        return str(Condition(variable.spelling, term.spelling if term else each.term, each.hedges))

    def _rule(self, rule: Rule) -> str:
        joint = " AND " if self.is_fuzzylites else ", "
        weight = "".join(f" WITH {as_text(each)}" for each in rule.factors)
        antecedent = antecedent_text(rule.antecedent, self._condition)
        consequent = map(self._condition, rule.conclusions)
        text = f"IF {antecedent} THEN {joint.join(consequent)}{weight}"
        if self.is_fuzzylites:
            return f"RULE {rule.spelling} : {re.sub(_FUZZYLITES_WORDS, lambda word: word[0].lower(), text)}"
        return f"RULE {rule.spelling} : {text};"

    def _function_block(self, statements: Sequence[Statement]) -> Iterator[str]:
        for param in (each for each in statements if isinstance(each, Param)):
            yield from _with_comments(param, f"// {OWN_WORDS} {param}", "")
        variables = [each for each in statements if isinstance(each, Input | Output)]
        for keyword, kind in (("VAR_INPUT", Input), ("VAR_OUTPUT", Output)):
            yield from ("", keyword)
            for each in (each for each in variables if isinstance(each, kind)):
                yield from _with_comments(each, f"{each.spelling} : REAL;")
            yield "END_VAR"
        for variable in variables:
            terms = [each for each in statements if isinstance(each, Term) and each.measure == variable.name]
            if terms or variable.bounds or isinstance(variable, Output):
                yield from _term_block(variable, terms)
        for heading, block in _split(statements, "RULEBLOCK"):
            yield from ("", *_with_comments(heading, str(heading), ""))
            for line in block:
                yield from _with_comments(line, self._rule(line) if isinstance(line, Rule) else f"{line};")
            yield "END_RULEBLOCK"

    def _lines(self) -> Iterator[str]:
        for heading, statements in _split(self.statements, "FUNCTION_BLOCK"):
            yield from _with_comments(heading, str(heading), "")
            yield from (*self._function_block(statements), "", "END_FUNCTION_BLOCK")
        yield from (_comment(each) for each in self.below if each)


def _word(name: str) -> str:
    """Return a name as FCL allows it: a letter, and then letters, digits and underscores."""
    word = name.replace("-", "_")
    return word if word[0].isalpha() else f"n{word}"


def as_fcl(base: RuleBase) -> FclRuleBase:
    """Convert a rule base to FCL, which needs its inputs, go, shun and each PARAM's value spelt out."""
    if isinstance(base, FclRuleBase):
        return base
    values, read = base.values, {(c.measure, c.term) for rule in base.rules for c in rule.conditions}
    terms, votes = [], VOTES.values() if base.outputs.get(WAY_SUM.name) is WAY_SUM else ()
    for term in [*base.terms.values(), *votes]:
        plain = replace(term, xs=tuple(term.places(values)), spelling=_word(term.name))
        is_curved = term.power > 1 and not term.for_search and (term.measure, term.name) in read
        terms.append(drawn_with_points(plain) if is_curved else plain)
    measures = dict.fromkeys([*base.inputs, *(term.measure for term in terms), *base.measures])
    inputs = [base.inputs.get(each) or Input(name=each) for each in measures if each not in base.outputs]
    operators = {each.name: each for each in base.statements if isinstance(each, Operator)}
    for role, family in zip(("AND", "OR"), base.norms[base.rules[0].name], strict=False):
        norm = next(word for word, each in NORMS[role].items() if each == family)
        operators.setdefault(role, Operator(name=role, norm=norm))
    operators.setdefault("ACT", Operator(name="ACT", norm="MIN"))
    rules = [
        replace(
            rule,
            spelling=rule.name if rule.name.isdigit() else _word(rule.name),
            factors=(rule.weight(values),) * bool(rule.factors),
        )
        for rule in base.rules
    ]
    statements = (
        Heading(keyword="FUNCTION_BLOCK", name="mspacbot"),
        *(param for param in base.params.values() if param.name in SETTINGS),
        *(replace(each, spelling=_word(each.name)) for each in inputs),
        *(replace(each, spelling=_word(each.name)) for each in base.outputs.values()),
        *terms,
        Heading(keyword="RULEBLOCK", name="rules"),
        *operators.values(),
        *rules,
    )
    return FclRuleBase(statements, base.below)
