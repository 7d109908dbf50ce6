"""FCL files as jFuzzyLogic's and fuzzylite's users write them."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mspacbot.agents import AGENTS
from mspacbot.agents.rule_parameters import neighbouring_places, parameter_space
from mspacbot.errors import BadInput
from mspacbot.fuzzy.engine import Engine, degree_of
from mspacbot.fuzzy.fcl import as_fcl
from mspacbot.fuzzy.parser import parse_rules, read_rules

TEXT = """/* A fan for a kiln,
   by a potter. */
FUNCTION_BLOCK Kiln // the only block
VAR_INPUT
    Heat : REAL; (* in degrees *)
END_VAR
VAR_OUTPUT
    FanSpeed : REAL;
END_VAR
FUZZIFY Heat
    TERM Cool := TRAPE 0 0 20 50;
    TERM Warm := gauss 50 10; // most days
    TERM Hot := (40, 0) (90, 1);
END_FUZZIFY
DEFUZZIFY FanSpeed
    TERM Slow := TRIAN 0 2 6;
    TERM Fast := TRIAN 4 8 10;
    METHOD : COG; // the usual way
    DEFAULT := 0;
END_DEFUZZIFY
RULEBLOCK Fan
    AND : MIN;
    RULE 1 : IF Heat IS Cool OR Heat IS Warm THEN FanSpeed IS Slow WITH 0.5;
    RULE 2 : IF Heat IS Hot THEN FanSpeed IS Fast;
END_RULEBLOCK
END_FUNCTION_BLOCK
"""


def outputs(base, **inputs):
    engine = Engine(base, base.values)
    row = np.zeros((1, len(engine.columns)))
    row[0, [base.columns_of(name)[0] for name in inputs]] = list(inputs.values())
    return {name: values[0] for name, values in engine.outputs_at(row).items()}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "retyped", [lambda text: text.replace("\n", "\r\n"), lambda text: text.replace(";", ""), str.lower]
)
def test_a_file_as_editors_save_it_reads_the_same(tmp_path, encoding, retyped):
    (tmp_path / "kiln.fcl").write_bytes(retyped(TEXT).encode(encoding))
    assert [*outputs(read_rules(tmp_path / "kiln.fcl"), heat=95).values()] == [
        pytest.approx(22 / 3, abs=0.01)
    ]


def test_it_is_printed_with_its_comments_its_case_and_new_values():
    base = parse_rules(TEXT)
    printed = str(base.with_values(base.values | {"heat_warm_x2": 12.5}))
    for kept in ("A fan for a kiln", "by a potter", "only block", "in degrees", "the usual way"):
        assert kept in printed
    assert "TERM Warm := GAUSS 50 12.5;  // most days" in printed
    assert "RULE 2 : IF Heat IS Hot THEN FanSpeed IS Fast;" in printed
    assert str(parse_rules(printed)) == printed


def test_fuzzylites_rules_are_printed_as_it_reads_them():
    rule = "RULE 2 : if Heat is very Hot then FanSpeed is Fast and FanSpeed is Slow\n"
    assert rule in str(parse_rules(TEXT.replace("RULE 2 : IF Heat IS Hot THEN FanSpeed IS Fast;\n", rule)))


def test_function_blocks_keep_their_own_terms_and_outputs():
    base = parse_rules(
        TEXT
        + TEXT.replace("Kiln", "Spare")
        .replace("(40, 0) (90, 1)", "(96, 0) (99, 1)")
        .replace("gauss 50 10", "50")
    )
    assert outputs(base, heat=95) == pytest.approx({"FanSpeed": 22 / 3, "spare_fanspeed": 0}, abs=0.01)
    assert parse_rules(str(base)).says_the_same(base)
    assert str(base).count("TERM Hot") == 2


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("IF Heat IS Hot", "IF Haet IS Hot", "line 24: there is no variable 'Haet'. Did you mean 'heat'"),
        ("IS Fast;", "IS Fats;", "line 24: FanSpeed has no term 'fats'. Did you mean 'fast'"),
        ("Hot THEN", "Hot THN", "line 24: .*Did you mean 'THEN'"),
        ("END_FUZZIFY\n", "", "line 13: END_FUZZIFY is missing at the end"),
        ("END_FUNCTION_BLOCK", "", "line 25: END_FUNCTION_BLOCK is missing"),
        ("FUZZIFY Heat", "FUZZIFY Heats", "line 10: there is no variable 'Heats'"),
        ("METHOD", "METHD", "line 18: .*Did you mean 'METHOD'"),
        ("gauss 50 10", "gauss mean 10", "line 12: expected a number, but found 'mean'"),
        ("TRIAN 0 2 6", "2", "line 8: fanspeed has both single values and shapes"),
        ("THEN FanSpeed IS Fast", "THEN go", "line 24: in FCL, a conclusion names an output"),
        ("AND : MIN", "AND : MINI", "line 22: .*Did you mean 'MIN'"),
        (TEXT, "# by hand\nEngine: kiln\nInputVariable: heat", "FLL.*fuzzylite -i FILE.fll"),
        ("    Heat : REAL;", "".join(f"v{n} : REAL; " for n in range(1001)), "1,000 inputs and outputs"),
        (TEXT, "[System]\nName='kiln'", "FIS.*-of fcl"),
    ],
    ids=lambda value: value[:20],
)
def test_a_slip_gives_its_line_and_cause(old, new, words):
    with pytest.raises(BadInput, match=words):
        parse_rules(TEXT.replace(old, new))


WORDS = [
    *TEXT.split(),
    "nan",
    "inf",
    "NC",
    "Linear",
    "FUNCTION",
    "RANGE",
    "(",
    "..",
    "ACCU",
    "NONE",
    "COGS",
    "any",
]


@settings(max_examples=400)
@given(st.lists(st.tuples(st.integers(10, 115), st.integers(0, 2), st.sampled_from(WORDS)), max_size=3))
def test_any_edit_gives_rules_that_can_be_tuned_and_printed_or_a_message(edits):
    words = TEXT.replace("\n", " \n ").replace("    ", "").split(" ")
    for at, count, word in edits:
        words[at : at + count] = [word]
    try:
        base = parse_rules(" ".join(words))
    except BadInput as error:
        assert str(error).startswith("the rules")
    else:
        assert Engine(base, parameter_space(base).complete({})).names
        assert parse_rules(str(base)).says_the_same(base)


@pytest.mark.parametrize("name", ["handa", "lookahead"])
def test_shipped_rules_keep_their_settings_and_sums_as_fcl(name):
    own = AGENTS[name].rules
    base, rng = parse_rules(str(as_fcl(own))), np.random.default_rng(0)
    assert base.values["recovery_frames"] == own.values["recovery_frames"]
    assert base.search_terms.keys() == own.search_terms.keys()
    for _ in range(20):
        inputs = {each: rng.uniform(*own.extent(each, own.values)) for each in own.measures}
        assert outputs(base, **inputs) == pytest.approx(outputs(own, **inputs), abs=1e-4)


def test_tuned_terms_are_rounded_and_keep_their_shoulders_their_order_and_their_overlap():
    base, rng = parse_rules(TEXT), np.random.default_rng(0)
    whole = parameter_space(base)
    assert set(whole.names) - set(whole.unheld) == {"heat_cool_x1"}
    space = whole.keeping_order(neighbouring_places(base, base.values), base.values).only(
        whole.unheld, base.values
    )
    for _ in range(200):
        tuned = space.rounded(space.repair(rng.normal(space.vector(base.values), 6 * space.steps)))
        values = whole.complete(tuned)
        assert all(value == round(value, 4) for value in values.values())
        assert values["heat_cool_x3"] < values["heat_warm_x1"] < values["heat_hot_x2"]
        assert values["fanspeed_slow_x2"] < values["fanspeed_fast_x2"]
        assert values["fanspeed_fast_x1"] < values["fanspeed_slow_x3"]
        assert degree_of(base.terms["heat", "cool"], values, 0) == 1
