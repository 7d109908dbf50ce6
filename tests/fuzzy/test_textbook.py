"""Random rule bases against pyfuzzylite. Each is written once in FLL for it, and once in FCL for us."""

import random

import fuzzylite
import numpy as np
import pytest

from mspacbot.fuzzy.engine import Engine, vote
from mspacbot.fuzzy.fcl import as_fcl
from mspacbot.fuzzy.fll import as_fll
from mspacbot.fuzzy.parser import parse_rules

T_NORMS = {
    **{"MIN": "Minimum", "PROD": "AlgebraicProduct", "BDIF": "BoundedDifference", "DMIN": "DrasticProduct"},
    **{"NMIN": "NilpotentMinimum", "HPROD": "HamacherProduct", "EPROD": "EinsteinProduct"},
}
S_NORMS = {
    **{"MAX": "Maximum", "ASUM": "AlgebraicSum", "BSUM": "BoundedSum", "DSUM": "DrasticSum"},
    **{"NIPMAX": "NilpotentMaximum", "HSUM": "HamacherSum", "ESUM": "EinsteinSum"},
}
METHODS = {
    **{"COG": "Centroid", "COA": "Bisector", "MM": "MeanOfMaximum", "LM": "SmallestOfMaximum"},
    **{"RM": "LargestOfMaximum", "COGS": "WeightedAverage", "COGSS": "WeightedSum"},
}
INPUTS, OUTPUTS, TERMS = ("speed", "load"), ("push", "turn"), ("low", "mid", "high")


def shape(rng):
    """Our text and theirs, for a term between 0 and 100."""
    a, b, c, d = sorted(rng.sample(range(100), 4))
    width, slope = rng.randint(8, 30), rng.choice([-0.2, 0.1, 0.3])
    theirs = [f"Ramp {c} {a}", f"Rectangle {a} {d}", f"PiShape {a} {b} {c} {d}", f"SShape {a} {d}"]
    theirs += [f"ZShape {a} {c}", f"Concave {b} {a}", f"Spike {b} {width}", f"Triangle {a} {b} {d} 0.6"]
    theirs += [f"SigmoidProduct {a} 0.3 -0.2 {d}", f"SigmoidDifference {a} 0.3 0.2 {d}", f"Cosine {b} 50"]
    return rng.choice(
        [
            (f"TRIAN {a} {b} {c}", f"Triangle {a} {b} {c}"),
            (f"TRAPE {a} {a} {c} {d}", f"Trapezoid {a} {a} {c} {d}"),
            (f"gauss {b} {width}", f"Gaussian {b} {width}"),
            (f"GAUSS2 {a} {width} {c} 9", f"GaussianProduct {a} {width} {c} 9"),
            (f"GBELL {width} 2 {b}", f"Bell {b} {width} 2"),
            (f"SIGM {slope} {b}", f"Sigmoid {b} {slope}"),
            (f"COSINE {width} {b}", f"Cosine {b} {2 * width}"),
            (f"({a}, 0.2) ({b}, 1) ({d}, 0)", f"Discrete {a} 0.2 {b} 1 {d} 0"),
            *((text, text) for text in theirs),
        ]
    )


def output_terms(rng, method):
    if not method.startswith("COGS"):
        return [shape(rng) for _ in TERMS]
    value, function = rng.randint(0, 100), "20 + 0.5 * speed - sin(load / 9) * 2 ^ 3"
    crisp = [(f"{value}", f"Constant {value}"), ("Linear 0.3 -0.2 9",) * 2, (f"Function {function}",) * 2]
    return rng.choice([crisp, crisp, [("Ramp 10 60",) * 2, ("ZShape 20 90",) * 2, ("SShape 30 70",) * 2]])


def antecedent(rng, depth=2):
    if depth and rng.random() < 0.6:
        joined = f"{antecedent(rng, depth - 1)} {rng.choice(['and', 'or'])} {antecedent(rng, depth - 1)}"
        return rng.choice([joined, f"({joined})"])
    hedges = rng.choices(["not", "very", "somewhat", "extremely", "seldom"], k=rng.choice([0, 0, 1, 2]))
    return " ".join([rng.choice(INPUTS), "is", *hedges, rng.choice(TERMS)])


def random_system(rng):
    fcl = [
        "FUNCTION_BLOCK",
        "VAR_INPUT speed : REAL; load : REAL; END_VAR",
        "VAR_OUTPUT push, turn : REAL; END_VAR",
    ]
    fll = []
    for name in INPUTS + OUTPUTS:
        method, accumulation = rng.choice(list(METHODS)), rng.choice(["MAX", "MAX", "ASUM", "BSUM", "ESUM"])
        terms = list(zip(TERMS, output_terms(rng, method if name in OUTPUTS else ""), strict=True))
        keyword = "FUZZIFY" if name in INPUTS else "DEFUZZIFY"
        fcl += [f"{keyword} {name}", *(f"TERM {term} := {ours};" for term, (ours, _) in terms)]
        fll += [f"{'Input' if name in INPUTS else 'Output'}Variable: {name}", "range: 0 100"]
        fll += [f"term: {term} {theirs}" for term, (_, theirs) in terms]
        if name in OUTPUTS:
            fcl += [f"METHOD : {method}; ACCU : {accumulation}; DEFAULT := 7;"]
            fll += [f"defuzzifier: {METHODS[method]}", f"aggregation: {S_NORMS[accumulation]}", "default: 7"]
        fcl += ["RANGE := (0 .. 100);", f"END_{keyword}"]
    for block in range(2):
        both, either, act = rng.choice(list(T_NORMS)), rng.choice(list(S_NORMS)), rng.choice(["MIN", "PROD"])
        fcl += [f"RULEBLOCK b{block} AND : {both}; OR : {either}; ACT : {act};"]
        fll += ["RuleBlock:", f"conjunction: {T_NORMS[both]}", f"disjunction: {S_NORMS[either]}"]
        fll += [f"implication: {T_NORMS[act]}", "activation: General"]
        for number in range(3):
            names = rng.sample(OUTPUTS, rng.randint(1, 2))
            then = " and ".join(
                f"{name} is {rng.choice(['', '', 'very '])}{rng.choice(TERMS)}" for name in names
            )
            chained = " or push is low" * (block + number == 3)
            text = f"if {antecedent(rng)}{chained} then {then} with {rng.uniform(0.3, 1):.3f}"
            fcl, fll = [*fcl, f"RULE {number} : {text};"], [*fll, f"rule: {text}"]
        fcl += ["END_RULEBLOCK"]
    return "\n".join([*fcl, "END_FUNCTION_BLOCK"]), "\n".join(fll)


def row_of(engine, values):
    row = np.zeros(len(engine.columns))
    for name in engine.base.measures:
        row[engine.base.columns_of(name)[0]] = values[name]
    return row


def their_outputs(theirs, values):
    for variable in theirs.input_variables:
        variable.value = values[variable.name]
    theirs.process()
    return {each.name: float(np.squeeze(each.value)) for each in theirs.output_variables}


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("seed", range(40))
def test_pyfuzzylite_agrees_and_the_votes_add_up_to_the_outputs(seed):
    rng = random.Random(seed)
    fcl, fll = random_system(rng)
    base = parse_rules(str(parse_rules(fcl)))
    ours = Engine(base, base.values)
    oracles = [fuzzylite.FllImporter().from_string(text) for text in (fll, as_fll(ours))]
    for _ in range(5):
        values = {name: rng.uniform(0, 100) for name in INPUTS}
        row, votes = row_of(ours, values), np.empty(len(ours.names))
        outputs = {name: each[0] for name, each in ours.outputs_at(row[np.newaxis]).items()}
        for theirs in oracles:
            assert outputs == pytest.approx(their_outputs(theirs, values), abs=0.2)
        strengths = zip(base.rules, ours.strengths_at(row).values(), strict=True)
        assert [rule.weight(base.values) * strength for rule, strength in strengths] == pytest.approx(
            [float(rule.activation_degree) for block in oracles[0].rule_blocks for rule in block.rules],
            abs=1e-6,
        )
        assert [vote(ours.program, row, votes), votes.sum()] == pytest.approx([sum(outputs.values())] * 2)


RULE_FILE = """
MEASURE crowd
TERM crowd IS thick := (1, 0) (3, 1)
TERM ghost IS close := GAUSS 0 20
TERM pill IS near := TRAPE 0 0 10 30
AND : PROD
RULE Flee: IF ghost IS VERY close THEN shun WITH 2
RULE Bite: IF pill IS SOMEWHAT near AND crowd IS thick THEN go
RULE Both: IF NOT (pill IS near OR crowd IS thick) THEN go WITH 0.5
"""


@pytest.mark.parametrize("written", [lambda base: base, lambda base: parse_rules(str(as_fcl(base)))])
@pytest.mark.parametrize(
    ("more", "total"),
    [
        ("", -2 / np.e + 0.25 + 0.5 * 0.375),
        ("OR : MAX", -2 / np.e + 0.25 + 0.5 * 0.5),
        ("ACCU : MAX", -2 / np.e + 0.25),
        ("OUTPUT o TERM o IS a := TRIAN 0 3 6 RULE r: IF crowd IS thick THEN o IS a", -2 / np.e + 3.4375),
    ],
)
def test_a_rule_file_by_hand_and_as_fcl(written, more, total):
    base = written(parse_rules(RULE_FILE + more))
    engine = Engine(base, base.values)
    row = row_of(engine, {"crowd": 2, "ghost": 20, "pill": 25})
    assert vote(engine.program, row, np.empty(len(engine.names))) == pytest.approx(total)


def test_an_upright_edge_belongs_to_its_term():
    base = parse_rules("TERM pill IS near := TRAPE 0 0 10 10 RULE r: IF pill IS near THEN go")
    engine = Engine(base, base.values)
    assert [engine.strengths_at(row_of(engine, {"pill": x}))["r"] for x in (-0.01, 0, 10, 10.01)] == [
        0,
        1,
        1,
        0,
    ]
