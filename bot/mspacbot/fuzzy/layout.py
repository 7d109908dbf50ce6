"""Lay a rule base out in the arrays that the kernel reads."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from mspacbot.fuzzy import formulas, inference
from mspacbot.fuzzy.curves import POINTS, Floats
from mspacbot.fuzzy.inference import BRACKET, FIXED_PLACE, FORMULA, SAMPLES, Program
from mspacbot.fuzzy.operators import EXTREME, UNBOUNDED, pack_hedges
from mspacbot.fuzzy.rules import ANY, METHODS, Antecedent, Bracket, Condition, Output, Rule, RuleBase
from mspacbot.fuzzy.shapes import SHAPES, SINGLETON
from mspacbot.fuzzy.terms import Term, degree_of

_Span = tuple[int, int, int]
"""A term's curve, and its first and last index among the numbers."""

_ALWAYS = Term(measure="", name=ANY, xs=(0, 1), degrees=(1, 1), fixed=True)


def centre_of(term: Term, params: Mapping[str, float], xs: Floats) -> float:
    """Return the centre of gravity of the term over the places `xs`."""
    degrees = 0 * xs if term.is_crisp else degree_of(term, params, xs)
    return float(xs @ degrees / degrees.sum()) if degrees.any() else sum(term.extent(params)) / 2


def sample_places(base: RuleBase, output: Output, params: Mapping[str, float]) -> Floats:
    least, most = base.extent(output.name, params)
    return least + (np.arange(SAMPLES, dtype=float) + 0.5) * ((most - least) / SAMPLES)


def outputs_with_defaults(base: RuleBase) -> list[str]:
    """Return the outputs whose default adds to a way's sum. Each has a vote after those of the rules."""
    return [name for name, each in base.outputs.items() if abs(each.default_value) > 0]


def _only_adds(base: RuleBase) -> bool:
    """Return whether each rule only adds a constant times its strength, as go and shun do."""
    output, *others = base.outputs.values()
    return (
        not others
        and (output.method, base.accumulation(output)) == ("COGSS", UNBOUNDED)
        and not outputs_with_defaults(base)
        and all(term.shape == SINGLETON for term in base.terms_of(output.name))
        and not any(each.hedges for rule in base.rules for each in rule.conclusions)
    )


class Layout:
    """Builds the kernel's `program` from some rules of a rule base.

    Unless `whole` is set, it saves the kernel work by leaving out the rules of weight 0, and an output that
    is only the sum of the votes.
    """

    def __init__(
        self, base: RuleBase, params: Mapping[str, float], rules: Sequence[Rule], whole: bool = False
    ) -> None:
        self._base, self._params, self._rules = base, params, rules
        self._numbers = [1.0]  # This first number is the factor of most brackets.
        self._spans: dict[tuple[str, str], _Span] = {}
        self._conditions: list[tuple[float, ...]] = []
        self._conclusions: list[tuple[float, ...]] = []
        self.ends: list[tuple[int, int]] = []
        """For each copy of each rule, the rule's number and the condition that ends it."""
        only_adds = not whole and _only_adds(base)
        for number, rule in enumerate(rules):
            weight = rule.weight(params)
            vote = sum(self._term(each).places(params)[0] for each in rule.conclusions) if only_adds else 0
            for copy in range(rule.copies if weight or whole else 0):
                self.ends.append((number, self._add_antecedent(rule.antecedent, number, copy, weight * vote)))
        outputs = [] if only_adds else [self._add_output(each) for each in base.outputs.values()]
        self.program = Program(
            np.array(self._conditions, inference.CONDITION),
            np.array(self._conclusions, inference.CONCLUSION),
            np.array(outputs, inference.OUTPUT),
            np.array(self._numbers, np.float64),
        )

    def _term(self, condition: Condition) -> Term:
        return self._base.term(condition) or _ALWAYS

    def _add_numbers(self, numbers: Sequence[float]) -> int:
        self._numbers += numbers
        return len(self._numbers) - len(numbers)

    def _span(self, term: Term) -> _Span:
        key, first = (term.measure, term.name), len(self._numbers)
        if key in self._spans:
            return self._spans[key]
        if term.formula:
            self._add_formula(term.formula, term.places(self._params))
            self._spans[key] = FORMULA, first, len(self._numbers) - 4
        elif term.curve == POINTS:
            xs, ys = term.points(self._params)
            slopes = [(ys[at + 1] - ys[at]) / (xs[at + 1] - xs[at]) for at in range(len(xs) - 1)]
            self._add_numbers([each for point in zip(xs, ys, [*slopes, 0.0], strict=True) for each in point])
            self._spans[key] = POINTS, first, len(self._numbers) - 3
        else:
            self._add_numbers([*SHAPES[term.shape].outline(*term.places(self._params)), term.height])
            self._spans[key] = term.curve, first, first
        return self._spans[key]

    def _add_formula(self, formula: formulas.Formula, constants: list[float]) -> None:
        results: list[int] = []
        for operation, given in formula.steps:
            step: list[float] = [operation, 0, 0, 0]
            if isinstance(given, str) and given in self._base.outputs:
                step[:2] = formulas.OUTPUT, list(self._base.outputs).index(given)
            elif isinstance(given, str):
                step[1] = self._base.columns_of(given)[0]
            elif operation == formulas.CONSTANT:
                step[3] = constants.pop(0) if given is None else given
            else:
                step[2] = results.pop()
                step[1] = results.pop() if operation < formulas.NEGATE else step[2]
            results.append(self._add_numbers(step) + 3)

    def _add_antecedent(self, antecedent: Antecedent, rule: int, copy: int, weight: float) -> int:
        """Add the antecedent's brackets and then its own conditions, and return the index of the last."""
        conjunction, disjunction, *_ = self._base.norms[self._rules[rule].name]
        if conjunction == disjunction == EXTREME:
            antecedent = _multiplied_out(antecedent)
        rows = []
        for clause_number, clause in enumerate(antecedent, 1):
            for place, each in enumerate(clause, 1):
                if isinstance(each, Bracket):
                    span = BRACKET, self._add_antecedent(each.antecedent, rule, copy, 0), 0
                    column, power, hedges = 0, 1, ("not",) * each.negated
                elif each.measure in self._base.outputs:
                    span = BRACKET, self._add_concluded(each, rule), 0
                    column, power, hedges = 0, 1, each.hedges
                else:
                    term, columns = self._term(each), self._base.columns_of(each.measure)
                    span, column = self._span(term), columns[copy % len(columns)]
                    power, hedges = term.power, each.hedges
                is_plain = span[0] == POINTS and conjunction == EXTREME and hedges in ((), ("not",))
                ends = place == len(clause), clause_number == len(antecedent)
                flags = is_plain, bool(hedges), conjunction, disjunction, *ends
                rows.append((column, *span, power, rule, *flags, pack_hedges(hedges), weight, 0))
        self._conditions += rows
        return len(self._conditions) - 1

    def _conclusions_of(self, output: str) -> Iterator[tuple[int, int, Condition]]:
        """Yield the rule's number, its last condition and the conclusion, for each conclusion on `output`."""
        for number, end in self.ends:
            hedges: tuple[str, ...] = ()
            for each in self._rules[number].conclusions:
                hedges = each.hedges + hedges  # In fuzzylite, a conclusion's hedges hold for later ones too.
                if each.measure == output:
                    yield number, end, replace(each, hedges=hedges)

    def _add_concluded(self, condition: Condition, rule: int) -> int:
        """Add a condition on an output as a bracket. It is as true as earlier rules have made its term."""
        accumulation = self._base.accumulation(self._base.outputs[condition.measure])
        earlier = [
            (BRACKET, end, self._add_numbers([self._rules[number].weight(self._params)]), each.hedges)
            for number, end, each in self._conclusions_of(condition.measure)
            if each.term == condition.term
        ]
        for *span, hedges in [*earlier, (*self._span(_ALWAYS), ("not",) * (condition.term != ANY))]:
            flags = False, False, EXTREME, accumulation, True, span[0] != BRACKET
            self._conditions.append((0, *span, 1, rule, *flags, pack_hedges(hedges), 0, 0))
        return len(self._conditions) - 1

    def _add_output(self, output: Output) -> tuple[float, ...]:
        base, params, first = self._base, self._params, len(self._conclusions)
        is_sampled, xs = base.is_sampled(output), sample_places(base, output, params)
        slots: dict[str, tuple[int, _Span, float]] = {}
        for index, term in enumerate(base.terms_of(output.name)):
            moves = term.formula or (not is_sampled and term.shape and SHAPES[term.shape].is_monotonic)
            slot = self._add_numbers(degree_of(term, params, xs).tolist()) if is_sampled else index
            span = self._span(term) if moves else (FIXED_PLACE, 0, 0)
            slots[term.name] = slot, span, centre_of(term, params, xs)
        for number, end, each in self._conclusions_of(output.name):
            rule, (slot, span, centre) = self._rules[number], slots[each.term]
            head = end, number, base.norms[rule.name].activation, slot, *span
            self._conclusions.append((*head, pack_hedges(each.hedges), rule.weight(params), centre, 0))
        count = SAMPLES if is_sampled else len(slots)
        places = self._add_numbers((xs.tolist() if is_sampled else [0.0] * count) + [0.0] * count)
        defaults = outputs_with_defaults(base)
        vote = len(self._rules) + (defaults.index(output.name) if output.name in defaults else 0)
        method = METHODS[output.method], base.accumulation(output), is_sampled
        return first, len(self._conclusions), *method, places, count, vote, output.default_value, math.nan


def _multiplied_out(antecedent: Antecedent) -> Antecedent:
    """Rewrite A AND (B OR C) as B AND A OR C AND A, which is the same under MIN and MAX, and quicker."""
    clauses: list[tuple[Condition | Bracket, ...]] = []
    for clause in antecedent:
        brackets = [each for each in clause if isinstance(each, Bracket)]
        if len(brackets) == 1 and not brackets[0].negated and len(brackets[0].antecedent) <= 2:
            rest = tuple(each for each in clause if each is not brackets[0])
            clauses += [alternative + rest for alternative in brackets[0].antecedent]
        else:
            clauses.append(clause)
    return tuple(clauses)


def lay_out(base: RuleBase, params: Mapping[str, float], rules: Sequence[Rule]) -> Program:
    """Return the kernel's program for these rules of the base, which it numbers from 0."""
    return Layout(base, params, rules).program
