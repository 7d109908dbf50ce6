"""Build the statements that both languages have, from Lark's trees."""

import math
from collections.abc import Collection
from dataclasses import replace
from typing import Any, TypeVar

from lark import Token, Tree

from mspacbot.fuzzy import formulas
from mspacbot.fuzzy.operators import MOST_HEDGES, NORMS
from mspacbot.fuzzy.reading.syntax import Text
from mspacbot.fuzzy.rules import (
    GO,
    METHODS,
    SHUN,
    Antecedent,
    Bounds,
    Bracket,
    Condition,
    Operator,
    Output,
    Param,
    Rule,
    negation,
)
from mspacbot.fuzzy.shapes import SHAPES, SINGLETON, find_shape
from mspacbot.fuzzy.terms import Statement, Term, Value, as_text
from mspacbot.maze.measures import SETTINGS
from mspacbot.spelling import suggest

MOST_CONDITIONS, MOST_POINTS, LARGEST_NUMBER = 100, 256, 1e9

Node = Any
"""A tree or a token. The grammar says which."""
Kind = TypeVar("Kind", bound=Statement)


class Reader:
    """Builds statements from parse trees. A subclass for each language puts them together."""

    fewest_points = 2

    def __init__(self, text: Text) -> None:
        self.text, self.fail = text, text.fail
        self.inputs: list[str] = []
        """The inputs for which a Linear term has its coefficients."""

    def variable(self, name: Token) -> str:
        """Return the measure or output that a rule or a formula means by this name."""
        raise NotImplementedError

    def commented(self, statement: Kind, first: int, last: int) -> Kind:
        """Give the statement, which stands on these lines, the comments above it and at its end."""
        above = self.text.comments_before(first)
        remark = " ".join(filter(None, self.text.comments_before(last + 1)))
        return replace(statement, above=above, remark=remark)

    def number(self, token: Token) -> float:
        if token.lower().lstrip("+-") == "inf":
            return math.copysign(LARGEST_NUMBER, float(token))
        if not abs(value := float(token)) <= LARGEST_NUMBER:
            self.fail(f"{value:g} is too large. Keep numbers within {LARGEST_NUMBER:,.0f}.", token)
        return value

    def value(self, token: Token) -> Value:
        return self.number(token) if token.type == "NUMBER" else token.lower()

    def one_of(self, token: Token, words: Collection[str], what: str) -> str:
        if token.upper() not in words:
            hint = suggest(token, words) or f" Choose from: {', '.join(words)}."
            self.fail(f"there is no {what} {token.value!r}.{hint}", token)
        return token.upper()

    def options(self, nodes: list[Node]) -> dict[str, Node]:
        """Return these trees and keywords by their kinds. None may come twice."""
        found = {}
        for node in nodes:
            kind = str(node.data) if isinstance(node, Tree) else node.lower()
            if kind in found:
                word = {"bounds": "RANGE", "operator": "ACCU"}.get(kind, kind.upper().replace("_", " "))
                self.fail(f"{word} is given twice.", node)
            found[kind] = node
        return found

    def bounds(self, node: Node | None) -> Bounds | None:
        if node is None:
            return None
        least, most = map(self.number, node.children)
        if least >= most:
            self.fail("a RANGE is two numbers, the lesser first.", node)
        return least, most

    def param(self, node: Node) -> Param:
        name, value, options = node.children[0].lower(), self.number(node.children[1]), node.children[2:]
        given = self.options(options)
        bounds = self.bounds(given.get("bounds"))
        step = self.number(given["step"].children[0]) if "step" in given else None
        if step is not None and step <= 0:
            self.fail("a STEP must be above 0.", node)
        setting = SETTINGS.get(name)
        if setting and bounds and not setting.least <= bounds[0] < bounds[1] <= setting.most:
            self.fail(f"keep the RANGE of {name} within {setting.least:g} to {setting.most:g}.", node)
        limits = bounds or (setting and (setting.least, setting.most))
        if limits and not limits[0] <= value <= limits[1]:
            self.fail(f"{name} is {value:g}; make it from {limits[0]:g} to {limits[1]:g}.", node)
        return Param(name=name, value=value, bounds=bounds, step=step, held="held" in given)

    def operator(self, node: Node) -> Operator:
        name = node.children[0].rstrip(":").strip().upper()
        return Operator(name=name, norm=self.one_of(node.children[1], NORMS[name], f"norm for {name} called"))

    def output(self, output: Output, options: dict[str, Node]) -> Output:
        """Return the output with the RANGE, METHOD and DEFAULT that are among the options."""
        if "method" in options:
            output = replace(output, method=self.one_of(options["method"].children[0], METHODS, "METHOD"))
        if "default" in options:
            words = (
                {"nc": "NC", "nan": "nan"}.get(each.lower().lstrip("+-")) or as_text(self.number(each))
                for each in options["default"].children
            )
            output = replace(output, default=" | ".join(words))
        return replace(output, bounds=self.bounds(options.get("bounds")) or output.bounds)

    def term(self, measure: str, name: Token, definition: Node) -> Term:
        body, *rest = definition.children
        if name.lower() == "not":
            self.fail("a term is not called NOT.", name)
        given = self.options(rest)
        power = self.number(given["power"].children[0]) if "power" in given else 1
        if power not in (1, 2, 3, 4):
            self.fail("a POWER is 1, 2, 3 or 4.", given["power"])
        marks = {"power": int(power), "fixed": "fixed" in given, "for_search": "for_search" in given}
        term = Term(measure=measure, name=name.lower(), **self._body(body, name), **marks)  # type: ignore[arg-type]
        if term.fixed and any(isinstance(x, str) for x in term.xs):
            self.fail("a FIXED term has numbers, and no PARAM.", name)
        if not all(0 <= degree <= 1 for degree in (*term.degrees, term.height)):
            self.fail("the second number of each point, like a shape's height, is from 0 to 1.", name)
        return term

    def _body(self, body: Node, name: Token) -> dict[str, Any]:
        if body.data == "formula":
            constants: list[float] = []
            text, steps = self._formula(body.children[1], constants)
            return {"xs": tuple(constants), "formula": formulas.Formula(f"{body.children[0]} {text}", steps)}
        word: Node = body.children[0] if body.data == "shape" else ""
        values = tuple(map(self.value, body.children[bool(word) :]))
        if body.data == "numbers" and len(values) == 1:
            return {"xs": values, "shape": SINGLETON}
        if word.lower() == "linear":
            if len(values) - len(self.inputs) not in (0, 1):
                self.fail(
                    f"Linear takes a number for each of the {len(self.inputs)} inputs, and a constant.", name
                )
            return {"xs": values, "formula": formulas.linear(str(word), self.inputs, len(values))}
        if word.lower() in ("", "discrete"):
            is_paired = body.data != "numbers" and not any(isinstance(y, str) for y in values[1::2])
            if not is_paired or len(values) % 2 or not self.fewest_points <= len(values) // 2 <= MOST_POINTS:
                self.fail(
                    f"a term needs 2 to {MOST_POINTS} points, such as (8, 1) (30, 0), or a shape.", name
                )
            return {"xs": values[::2], "degrees": values[1::2]}
        if not (shape := find_shape(SINGLETON if word.lower() == "constant" else word)):
            hint = suggest(word, SHAPES) or " The usual ones are TRIAN, TRAPE, GAUSS, GBELL and SIGM."
            self.fail(f"there is no shape {word.value!r}.{hint}", word)
        count = len(shape.numbers)
        if len(values) not in (count, count + 1) or any(isinstance(each, str) for each in values[count:]):
            self.fail(f"{shape.name} takes {count} numbers: {', '.join(shape.numbers)}.", word)
        return {"xs": values[:count], "shape": shape.name, "height": (*values, 1)[count]}

    def _formula(self, node: Node, constants: list[float] | None) -> tuple[str, tuple[formulas.Step, ...]]:
        """Return a formula's text and steps. Its numbers, but for exponents, are added to `constants`."""
        if node.data != "atom":
            text, steps = self._formula(node.children[0], constants)
            for sign, operand in zip(node.children[1::2], node.children[2::2], strict=True):
                more, after = self._formula(operand, None if sign == "^" else constants)
                text, steps = f"{text} {sign} {more}", (*steps, *after, (formulas.SIGNS[sign], None))
            return text, steps
        minus = "-" * (node.children[0] == "-")
        *function, last = node.children[len(minus) :]
        if isinstance(last, Tree):
            text, steps = self._formula(last, constants)
            text = f"{''.join(function)}({text})"
            for name in function:
                known = self.one_of(name, [*map(str.upper, formulas.FUNCTIONS)], "function")
                steps += ((formulas.FUNCTIONS[known.lower()], None),)
        elif last.type == "VARIABLE":
            text, steps = str(last), ((formulas.INPUT, self.variable(last)),)
        elif constants is None:
            text, steps = str(last), ((formulas.CONSTANT, self.number(last)),)
        else:
            constants.append(self.number(last))
            text, steps = " " * len(minus) + "{}", ((formulas.CONSTANT, None),)
        return minus + text, steps + ((formulas.NEGATE, None),) * len(minus)

    def _condition(self, variable: Token, qualifier: Node) -> Condition:
        *hedges, term = (each.lower() for each in qualifier.children)
        return Condition(self.variable(variable), term, tuple(hedges))

    def _operand(self, node: Node) -> Condition | Bracket:
        nots = sum(isinstance(each, Token) and each.type == "NOT" for each in node.children)
        operand: Condition | Bracket
        if node.children[-1].data == "qualifier":
            operand = self._condition(*node.children[nots:])
        else:
            inner = self._antecedent(node.children[-1])
            operand = inner[0][0] if len(inner) == len(inner[0]) == 1 else Bracket(inner)
        return negation(operand) if nots % 2 else operand

    def _antecedent(self, node: Node) -> Antecedent:
        return tuple(tuple(map(self._operand, clause.children)) for clause in node.children)

    def _conclusion(self, node: Node, is_alone: bool) -> Condition:
        if len(node.children) == 2:
            return self._condition(*node.children)
        word = node.children[0]
        if word.lower() not in ("go", "shun"):
            hint = suggest(word, ("go", "shun")) or " A conclusion about an output has the form: tip IS high."
            self.fail(f"expected go or shun, but found {word.value!r}.{hint}", word)
        if not is_alone:
            self.fail(
                "a rule has one conclusion, go or shun. Put conditions before THEN, or add another rule.",
                word,
            )
        return GO if word.lower() == "go" else SHUN

    def rule(self, node: Node) -> Rule:
        name, antecedent, consequent, *weight = node.children
        rule = Rule(
            name=str(name),
            antecedent=self._antecedent(antecedent),
            conclusions=tuple(
                self._conclusion(each, len(consequent.children) == 1) for each in consequent.children
            ),
            factors=tuple(self.value(factor) for each in weight for factor in each.children),
        )
        if len(rule.factors) > 4 or any(not isinstance(each, str) and each < 0 for each in rule.factors):
            self.fail(
                "a weight is up to 4 factors, none below 0. To speak against a way, write THEN shun.",
                weight[0],
            )
        if len(rule.conditions) > MOST_CONDITIONS:
            self.fail(f"a rule may have {MOST_CONDITIONS} conditions at most.", name)
        chains = [len(each.hedges) for each in rule.conditions]
        if max(*chains, sum(len(each.hedges) for each in rule.conclusions)) > MOST_HEDGES:
            self.fail(f"a term may have {MOST_HEDGES} hedges before it at most.", name)
        return rule
