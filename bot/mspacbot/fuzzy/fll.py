"""Write a rule base in FLL, the language of fuzzylite."""

import re
from collections.abc import Iterator
from dataclasses import replace

from mspacbot.errors import BadInput
from mspacbot.fuzzy import formulas
from mspacbot.fuzzy.engine import Engine
from mspacbot.fuzzy.inference import CENTROID, WEIGHTED_SUM
from mspacbot.fuzzy.rules import METHODS, Antecedent, Bracket, Condition, Output, Rule, opposite
from mspacbot.fuzzy.shapes import SHAPES
from mspacbot.fuzzy.terms import Term, drawn_with_points
from mspacbot.maze.measures import FAR

# These names are in the order of the numbers in operators.py and inference.py.
_T_NORMS = (
    "Minimum AlgebraicProduct BoundedDifference DrasticProduct "
    "NilpotentMinimum HamacherProduct EinsteinProduct"
)
_S_NORMS = "Maximum AlgebraicSum BoundedSum DrasticSum NilpotentMaximum HamacherSum EinsteinSum UnboundedSum"
_METHODS = "Centroid WeightedSum Bisector MeanOfMaximum SmallestOfMaximum LargestOfMaximum"
_SIGNS = {operation: sign for sign, operation in formulas.SIGNS.items()}
_FUNCTIONS = {operation: name for name, operation in formulas.FUNCTIONS.items()} | {formulas.LN: "log"}


def _word(name: str) -> str:
    """Return a term's name for FLL, with a prefix so that it is none of FLL's own words.

    A character that FLL does not take becomes a capital U and its code, so that names stay distinct.
    """
    return "t_" + re.sub(r"[^a-z0-9_]", lambda mark: f"U{ord(mark[0]):x}_", name.lower())


def _variable(engine: Engine, name: str, copy: int) -> str:
    """Return FLL's name for an input or output. `copy` chooses among the four inputs of `each_ghost`."""
    if name in engine.base.outputs:
        return name
    columns = engine.base.columns_of(name)
    return engine.columns[columns[copy % len(columns)]]


def _formula(engine: Engine, formula: formulas.Formula, constants: list[float]) -> str:
    texts: list[str] = []
    for operation, given in formula.steps:
        if isinstance(given, str):
            texts.append(_variable(engine, given, 0))
        elif operation == formulas.CONSTANT:
            number = constants.pop(0) if given is None else given
            texts.append(f"(0 - {-number:.17f})" if number < 0 else f"{abs(number):.17f}")
        elif operation in _SIGNS:
            texts[-2:] = [f"({texts[-2]} {_SIGNS[operation]} {texts[-1]})"]
        elif operation == formulas.NEGATE:
            texts[-1] = f"(0 - {texts[-1]})"
        else:
            texts[-1] = f"{_FUNCTIONS[operation]}({texts[-1]})"
    return texts[0]


def _term(engine: Engine, term: Term) -> str:
    numbers, name = term.places(engine.params), _word(term.name)
    if term.formula:
        return f"  term: {name} Function {_formula(engine, term.formula, numbers)}"
    if term.is_crisp and term.measure in engine.base.outputs:
        return f"  term: {name} Constant {numbers[0]!r}"
    term = replace(term, xs=tuple(numbers), fixed=True)
    term = drawn_with_points(term) if term.power > 1 or term.shape == "DSIGM" else term
    if not term.shape:
        shape, numbers = "Discrete", [each for point in zip(*term.points({}), strict=True) for each in point]
    else:
        shape, reordered = SHAPES[term.shape].twin or (term.shape, lambda *same: same)
        numbers = [*reordered(*numbers), *[term.height] * (term.height != 1)]
    return f"  term: {name} {shape} {' '.join(repr(float(each)) for each in numbers)}"


def _output(engine: Engine, output: Output) -> Iterator[str]:
    base, method = engine.base, METHODS[output.method]
    is_sampled, terms = base.is_sampled(output), base.terms_of(output.name)
    if not is_sampled and method not in (CENTROID, WEIGHTED_SUM):
        raise BadInput(f"fuzzylite cannot take the {output.method} of the single values of {output.name}.")
    least, most = base.extent(output.name, engine.params)
    yield from (f"OutputVariable: {output.name}", f"  range: {least!r} {most!r}")
    yield f"  aggregation: {_S_NORMS.split()[base.accumulation(output)]}"
    weighted = "WeightedAverage" if method == CENTROID else "WeightedSum"
    yield f"  defuzzifier: {_METHODS.split()[method]} 1000" if is_sampled else f"  defuzzifier: {weighted}"
    yield f"  default: {output.default_value!r}"
    yield from (_term(engine, term) for term in terms)


def _proposition(engine: Engine, each: Condition, copy: int = 0) -> str:
    term = _word(each.term) if engine.base.term(each) else each.term
    return " ".join([_variable(engine, each.measure, copy), "is", *each.hedges, term])


def _antecedent(engine: Engine, rule: Rule, antecedent: Antecedent, copy: int) -> str:
    def operand(each: Condition | Bracket) -> str:
        if isinstance(each, Condition):
            return _proposition(engine, each, copy)
        if each.negated and len(set(engine.base.norms[rule.name][:2])) > 1:
            raise BadInput(
                f"FLL has no NOT before a bracket, and the rule {rule.name} cannot do without one."
            )
        inner = opposite(each.antecedent) if each.negated else each.antecedent
        return f"({_antecedent(engine, rule, inner, copy)})"

    return " or ".join(" and ".join(map(operand, clause)) for clause in antecedent)


def _lines(engine: Engine) -> Iterator[str]:
    base, norms = engine.base, None
    yield "Engine: mspacbot"
    for measure in base.measures:
        for column in base.columns_of(measure):
            yield from (f"InputVariable: {engine.columns[column]}", f"  range: {-FAR} {FAR}")
            yield from (_term(engine, term) for term in base.terms_of(measure))
    for output in base.outputs.values():
        yield from _output(engine, output)
    for rule in base.rules:
        if norms != base.norms[rule.name]:
            norms = base.norms[rule.name]
            yield from ("RuleBlock:", f"  conjunction: {_T_NORMS.split()[norms.conjunction]}")
            yield f"  disjunction: {_S_NORMS.split()[norms.disjunction]}"
            yield from (f"  implication: {_T_NORMS.split()[norms.activation]}", "  activation: General")
        consequent = " and ".join(_proposition(engine, each) for each in rule.conclusions)
        for copy in range(rule.copies):
            antecedent = _antecedent(engine, rule, rule.antecedent, copy)
            yield f"  rule: if {antecedent} then {consequent} with {float(rule.weight(engine.params))!r}"


def as_fll(engine: Engine) -> str:
    return "".join(f"{line}\n" for line in _lines(engine))
