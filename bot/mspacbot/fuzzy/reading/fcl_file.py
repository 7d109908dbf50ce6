"""Read a file in the Fuzzy Control Language (FCL), as jFuzzyLogic and fuzzylite write it."""

import itertools
import math
import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from lark import Token

from mspacbot.fuzzy.fcl import OWN_WORDS, FclRuleBase
from mspacbot.fuzzy.reading.checks import check
from mspacbot.fuzzy.reading.statements import Kind, Node, Reader
from mspacbot.fuzzy.reading.syntax import NUMBER, Language, Text
from mspacbot.fuzzy.rules import Bounds, Condition, Heading, Input, Output, Rule
from mspacbot.fuzzy.terms import Statement, Term
from mspacbot.spelling import suggest

_COMMENT = rf"//[\t ]*{OWN_WORDS}|//(.*)|#(.*)|/\*((?s:.*?))(?:\*/|\Z)|\(\*((?s:.*?))(?:\*\)|\Z)"
_LANGUAGE = Language(
    "fcl.lark",
    comment=_COMMENT,
    comment_hint=" A comment begins with //, or stands between (* and *).",
    reserved="term|rule|(end_)?(function_block|ruleblock|fuzzify|defuzzify)|var_input|var_output|end_var",
    number=rf"{NUMBER}|[-+]?(?:inf|nan)",
    longest_name=100,
)

_MOST_VARIABLES = 1000

Placed = tuple[Statement, int]
"""A statement and its line."""


def is_fcl(content: str) -> bool:
    code = re.sub(_COMMENT, " ", content.replace("\r", "\n"))
    return bool(re.match(r"\s*(function_block|var_input|var_output|fuzzify)\b", code, re.IGNORECASE))


def _kinds(nodes: list[Node], *kinds: str) -> list[Node]:
    return [each for each in nodes if getattr(each, "data", None) in kinds]


class _FclReader(Reader):
    """Reads FCL. All function blocks share their names, so a repeated name gets its block's as a prefix."""

    fewest_points = 1

    def __init__(self, text: Text, blocks: list[Node]) -> None:
        super().__init__(text)
        declared = (
            each for block in blocks for part in _kinds(block.children, "inputs") for each in part.children
        )
        self._taken = {name.lower() for each in declared for name in each.children if isinstance(name, Token)}
        self._taken_terms, self._taken_rules = defaultdict[str, set[str]](set), set[str]()

    def _free(self, name: str, taken: Collection[str]) -> str:
        stem = f"{self._block or 'block'}_{name}"
        names = itertools.chain([name, stem], (f"{stem}_{number}" for number in itertools.count(2)))
        return next(each for each in names if each.lower().replace("-", "_") not in taken)

    def _place(self, statement: Kind, node: Node) -> tuple[Kind, int]:
        place: Node = node if isinstance(node, Token) else node.meta
        return self.commented(statement, place.line, place.end_line), place.line

    def _heading(self, node: Node) -> Placed:
        keyword, *name = (each for each in node.children[:2] if isinstance(each, Token))
        self._block = "".join(name).replace(".", "_")
        return self._place(Heading(keyword=keyword.upper(), name="".join(name)), keyword)

    def variable(self, name: Token) -> str:
        if name.lower() not in self._variables:
            hint = suggest(name, self._variables) or " Declare it under VAR_INPUT or VAR_OUTPUT."
            self.fail(f"there is no variable {name.value!r}.{hint}", name)
        return self._variables[name.lower()][0].name

    def bounds(self, node: Node | None) -> Bounds | None:
        """Return a RANGE, or None if it is endless or empty, as fuzzylite writes a missing one."""
        ends = [float(each) for each in node.children] if node else [0, 0]
        return super().bounds(node) if ends[0] != ends[1] and math.isfinite(sum(ends)) else None

    def _declare(self, name: Token, is_input: bool, parts: list[Node]) -> None:
        if name.lower() in self._variables:
            self.fail(f"{name} is already declared on line {self._variables[name.lower()][1]}.", name)
        bounds = self.bounds(next(iter(_kinds(parts, "bounds")), None))
        key = name.lower() if is_input else self._free(name, self._taken).lower()
        variable = (Input if is_input else Output)(name=key, bounds=bounds, spelling=str(name))
        self._taken.add(key)
        if len(self._taken) > _MOST_VARIABLES:
            self.fail(f"a file may have {_MOST_VARIABLES:,} inputs and outputs at most.", name)
        self._variables[name.lower()] = self._place(variable, name)
        self.inputs += [key] * is_input

    def _term(self, variable: str, node: Node) -> tuple[Term, int]:
        term = self.term(variable, *node.children)
        if term.degrees:  # jFuzzyLogic sorts a term's points.
            xs, degrees = zip(
                *sorted(zip(term.xs, term.degrees, strict=True), key=lambda p: p[0]), strict=True
            )
            term = replace(term, xs=xs, degrees=degrees)
        if (variable, term.name) not in self._term_names:
            self._term_names[variable, term.name] = self._free(term.name, self._taken_terms[variable]).lower()
        name = self._term_names[variable, term.name]
        self._taken_terms[variable].add(name)
        return self._place(replace(term, name=name, spelling=str(node.children[0])), node)

    def _terms(self, node: Node) -> list[tuple[Term, int]]:
        """Read a FUZZIFY or DEFUZZIFY block. The comments on its other lines go above its first term."""
        (name, *items, end), is_input = node.children, node.data == "fuzzify"
        if name.lower() not in self._variables and not suggest(name, self._variables, closeness=0.8):
            self._declare(name, is_input, [])
        self.variable(name)
        (variable, line), terms = self._variables[name.lower()], _kinds(items, "term")
        if isinstance(variable, Input) != is_input:
            self.fail(f"{name} is an {'output' if is_input else 'input'}, so it cannot go here.", name)
        options = self.options(
            [each for each in items if each.data != "term" and each.children[-1].upper() != "NONE"]
        )
        if isinstance(variable, Input):
            variable = replace(variable, bounds=self.bounds(options.get("bounds")) or variable.bounds)
        else:
            variable = self.output(variable, options)
            if "operator" in options:
                if (operator := self.operator(options["operator"])).name != "ACCU":
                    self.fail(f"{operator.name} belongs in a RULEBLOCK.", options["operator"])
                variable = replace(variable, accumulation=operator.norm)
        self._variables[name.lower()] = variable, line
        placed = [self._term(variable.name, each) for each in terms]
        for first, line in placed[:1]:
            placed[0] = replace(first, above=first.above + self.text.comments_before(end.line + 1)), line
        return placed

    def _condition(self, variable: Token, qualifier: Node) -> Condition:
        condition = super()._condition(variable, qualifier)
        return replace(
            condition, term=self._term_names.get((condition.measure, condition.term), condition.term)
        )

    def _rule(self, node: Node) -> Rule:
        rule = self.rule(node)
        if any(len(each.children) == 1 for each in node.children[2].children):
            self.fail("in FCL, a conclusion names an output and its term, as in: tip IS high.", node)
        name = self._free(rule.name, self._taken_rules)
        self._taken_rules.add(name.lower().replace("-", "_"))
        return replace(rule, name=name, spelling=rule.name)

    def _rule_block(self, node: Node) -> list[Placed]:
        placed = [self._heading(node)]
        for each in _kinds(node.children, "operator", "rule"):
            if each.data == "rule":
                placed.append(self._place(self._rule(each), each))
            elif each.children[1].upper() != "NONE":
                placed.append(self._place(self.operator(each), each))
        return placed

    def function_block(self, node: Node) -> list[Placed]:
        """Return its statements in the order in which they are printed."""
        heading = self._heading(node)
        self._variables: dict[str, tuple[Input | Output, int]] = {}
        self._term_names: dict[tuple[str, str], str] = {}
        self.inputs, params, terms, rules, own_name = [], [], [], [], self._block
        for part in _kinds(node.children, "inputs", "outputs", "fuzzify", "defuzzify", "rule_block", "param"):
            self._block = own_name
            if part.data == "param":
                params.append(self._place(self.param(part), part))
            elif part.data == "rule_block":
                rules += self._rule_block(part)
            elif part.data in ("fuzzify", "defuzzify"):
                terms += self._terms(part)
            else:
                for each in part.children:
                    for name in (n for n in each.children if getattr(n, "type", None) == "MEASURE_NAME"):
                        self._declare(name, part.data == "inputs", each.children)
        variables = sorted(self._variables.values(), key=lambda each: isinstance(each[0], Output))
        order = {variable.name: at for at, (variable, _) in enumerate(variables)}
        latest: dict[tuple[str, str], tuple[Term, int]] = {}
        for term, line in terms:  # As in jFuzzyLogic and pyfuzzylite, a term replaces one of the same name.
            earlier, its_line = latest.get((term.measure, term.name), (term, line))
            if str(earlier) != str(term):
                self.text.warn(f"this term replaces the {term.spelling} of line {its_line}.", line)
            latest[term.measure, term.name] = term, line
        terms = sorted(latest.values(), key=lambda each: order[each[0].measure])
        return [heading, *params, *variables, *terms, *rules]


def parse_fcl(content: str, source: str) -> FclRuleBase:
    text = Text(content, source, _LANGUAGE)
    blocks: list[Node] = text.parse().children
    reader = _FclReader(text, blocks)
    placed = [each for block in blocks for each in reader.function_block(block)]
    is_fuzzylites = bool(re.search(r"^ *RULE \w+ : if [^;\n]*$", text.code, re.MULTILINE))
    statements = tuple(statement for statement, _ in placed)
    base = FclRuleBase(statements, text.comments_before(), is_fuzzylites=is_fuzzylites)
    check(base, text, [line for _, line in placed])
    return base
