"""Rule files as people type and save them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mspacbot.agents import AGENTS, resolve_agent
from mspacbot.agents.rule_parameters import parameter_space
from mspacbot.errors import BadInput
from mspacbot.fuzzy.engine import Engine
from mspacbot.fuzzy.operators import HEDGES
from mspacbot.fuzzy.parser import parse_rules, read_rules
from mspacbot.fuzzy.rules import GO, SHUN, Condition, Param, Rule, RuleBase, Term
from mspacbot.maze.measures import MEASURES

TEXT = """# Shun ghosts, and otherwise eat.
TERM ghost IS close := (8, 1) (30, 0)
TERM food IS near := (0, 1) (300, 0)

RULE Avoid: IF ghost IS close THEN shun WITH 1  # über alles
RULE Eat: IF food IS near AND ghost IS NOT close THEN go WITH 0.3
"""


def meaning(base):
    return [str(each).lower() for each in base.statements]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "retyped",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r").rstrip(),
        lambda text: text.replace(" ", "\t"),
        lambda text: text.replace(" AND", "\n    AND").replace("0)\n", "0);\n"),
        str.upper,
        str.lower,
    ],
)
def test_files_as_editors_save_them_read_the_same(tmp_path, encoding, retyped):
    (tmp_path / "my.rules").write_bytes(retyped(TEXT).encode(encoding))
    assert meaning(read_rules(tmp_path / "my.rules")) == meaning(parse_rules(TEXT))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("IF ghost", "IF gost", "line 5: there is no measure 'gost'. Did you mean 'ghost'"),
        ("IS near AND", "IS neer AND", "line 6: food has no term 'neer'. Did you mean 'near'"),
        ("THEN shun", "THEN shunn", "line 5: .*Did you mean 'shun'"),
        ("THEN shun", "THN shun", "line 5: .*Did you mean 'THEN'"),
        ("WITH 1", "WIHT 1", "line 5: .*Did you mean 'WITH'"),
        ("WITH 1", "WITH", "line 5: .* is missing at the end"),
        ("WITH 1", "WITH -1", "line 5: .*THEN shun"),
        ("WITH 1", "WITH fear", "line 5: there is no PARAM 'fear'"),
        ("WITH 1", "WITH 1e999", "line 5: inf is too large"),
        ("0.3", "0,3", "line 6: .*with a point"),
        ("(8, 1) (30, 0)", "(30, 1) (8, 0)", "line 2: the points are out of order"),
        ("(8, 1) (30, 0)", "(8, 1)", "line 2: a term needs 2"),
        ("(8, 1)", "(1, 8)", "line 2: .*from 0 to 1"),
        ("close :=", "close =", "line 2: expected ':='"),
        ("RULE Eat", "RULE avoid", "line 6: the rule avoid is already defined on line 5"),
        ("TERM food", "TREM food", "line 3: .*Did you mean 'TERM'"),
        ("# Shun", "VERSION 3 #", "line 1: .*Upgrade"),
        ("# Shun", "PARAM recovery_frame := 3 #", "Did you mean 'recovery_frames'"),
        ("# Shun", "PARAM beam := 0 #", "line 1: beam is 0; make it from 1 to 30"),
        ("IF ghost", "IF " + "(" * 5000 + "ghost", "line 5: brackets"),
        ("IF ghost", "IF " + "(ghost IS close OR food IS near) AND " * 50 + "ghost", "100 conditions"),
        ("RULE", "# RULE", "has 0 rules"),
        (
            "# Shun",
            "".join(f"RULE {n}: IF ghost IS close THEN go\n" for n in range(1999)) + "#",
            "has 2001 rules",
        ),
        ("# Shun", " " * 1_000_000 + "#", "over 1,000,000 bytes"),
        ("# Shun", "#" * (1_000_000 - len(TEXT)), "once it is printed in full"),
        ("# Shun", "".join(f"PARAM p{n} := 1 " for n in range(10_001)) + "#", "10,000 statements"),
        ("RULE Eat", " ; RULE Eat", "line 6: .*A comment begins with #"),
        ("# Shun", "(* Shun", "line 1: .*A comment begins with #"),
        ("# über", "// über", "line 5: .*A comment begins with #"),
        ("WITH 1", "WITH fear PARAM fear := -1", "line 5: fear is a weight.*THEN shun"),
        ("WITH 1", "WITH 2 * fear PARAM fear := 1 RANGE (-1, 1)", "line 5: fear is a weight"),
        ("THEN shun", "THEN shun AND go", "line 5: a rule has one conclusion"),
        ("(30, 0)", "(30, 0) HELD", "found 'HELD'. It does not belong here"),
        ("(30, 0)", "(30, 0) POWER 2 FIXED POWER 3", "POWER is given twice"),
        ("(300, 0)", "(3,000, 0)", "line 3: .*as 3000"),
        ("TERM ghost IS close", "TERM close", "line 2: .*as in: TERM ghost IS close :="),
        ("WITH 1", "WITH " + "1" * 400_000 + "x", "line 5: a name may have 40 letters"),
        ("(300, 0)", "(300, 0) FOR SEARCH", "the search reads no term of food"),
        ("(30, 0)", "(30, 0.5) FOR SEARCH", "line 2: .*a fall from 1 to 0"),
        ("(30, 0)", "(30, 0) FOR SEARCH TERM ghost IS b := (1, 1) (2, 0) FOR SEARCH", "already defined"),
        ("IF ghost", "IF " + "NOT " * 100_000 + "ghost", "line 5: a statement may have 2,000 words"),
        ("(8, 1) (30, 0)", "GAUS 0 20", "line 2: there is no shape 'GAUS'. Did you mean 'GAUSS'"),
        ("(8, 1) (30, 0)", "GAUSS 20", "line 2: GAUSS takes 2 numbers: centre, width"),
        ("(8, 1) (30, 0)", "GAUSS 20 0", "line 2: the width of GAUSS may not be 0"),
        ("(8, 1) (30, 0)", "TRIAN 0 20 10", "line 2: the points are out of order"),
        ("(8, 1) (30, 0)", "8 30", "line 2: a term needs 2"),
        ("(8, 1) (30, 0)", "FUNCTION 2 * food", "line 2: only an output's term may be a formula"),
        ("IS close THEN shun", "IS VREY close THEN shun", "line 5: .*'VREY'. Did you mean 'VERY'"),
        ("# Shun", "AND : MAX #", "line 1: there is no norm for AND called 'MAX'"),
        ("# Shun", "AND : MIN AND : PROD #", "line 1: AND is already defined on line 1"),
        ("# Shun", "OUTPUT appeal METHOD CGO #", "line 1: there is no METHOD 'CGO'. Did you mean"),
        ("THEN shun", "THEN food IS near", "line 5: food is no output"),
        ("THEN shun", "THEN shun OR go", "line 5: .*add another rule"),
        ("IF ghost", "IF crowd", "line 5: there is no measure 'crowd'.*MEASURE crowd"),
    ],
    ids=lambda value: value[:24],
)
def test_a_slip_gives_its_line_and_cause(old, new, words):
    with pytest.raises(BadInput, match=words):
        parse_rules(TEXT.replace(old, new))


WORDS = [
    *TEXT.replace("\n", " \n ").split(" "),
    *[
        "(",
        ")",
        "NOT",
        "OR",
        "*",
        "PARAM",
        "x",
        "RANGE",
        "STEP",
        "HELD",
        "POWER",
        *[
            "FIXED",
            "VERY",
            "GAUSS",
            "TRAPE",
            "FUNCTION",
            "MEASURE",
            "OUTPUT",
            "PROD",
            ":",
            ",",
            "any",
            "way_sum",
        ],
        "0",
        "1e-320",
        "\x00",
    ],
]


@settings(max_examples=600)
@given(
    st.lists(
        st.tuples(st.integers(0, 60), st.integers(0, 2), st.sampled_from(WORDS) | st.text(max_size=3)),
        max_size=4,
    )
)
def test_any_edit_gives_rules_that_can_be_laid_out_or_a_message(edits):
    words = TEXT.replace("\n", " \n ").split(" ")
    for at, count, word in edits:
        words[at : at + count] = [word]
    try:
        base = parse_rules(" ".join(words))
    except BadInput as error:
        assert str(error).startswith("the rules")
    else:
        assert Engine(base, base.values).names == [rule.name for rule in parse_rules(str(base)).rules]


@st.composite
def rule_bases(draw):
    weights, terms = st.floats(0, 1e9), []
    for measure in draw(st.lists(st.sampled_from(list(MEASURES)), min_size=1, max_size=4, unique=True)):
        xs = sorted(draw(st.sets(st.floats(-1e9, 1e9), min_size=2, max_size=5)))
        degrees = draw(st.tuples(*[st.floats(0, 1)] * len(xs)))
        options = {"power": draw(st.integers(1, 4)), "fixed": draw(st.booleans())}
        terms.append(Term(measure=measure, name="so-so", xs=tuple(xs), degrees=degrees, **options))
    conditions = st.builds(
        Condition,
        st.sampled_from([term.measure for term in terms]),
        st.just("so-so"),
        st.lists(st.sampled_from(HEDGES), max_size=2).map(tuple),
    )
    antecedents = st.lists(st.lists(conditions, min_size=1, max_size=3).map(tuple), min_size=1, max_size=3)
    rules = [
        Rule(
            name=f"Règle-{number}",
            antecedent=tuple(draw(antecedents)),
            conclusions=(draw(st.sampled_from([GO, SHUN])),),
            factors=tuple(draw(st.lists(weights | st.just("p"), max_size=3))),
            above=draw(st.sampled_from([(), ("", "# why")])),
            remark=draw(st.sampled_from(["", "# note"])),
        )
        for number in range(draw(st.integers(1, 4)))
    ]
    return RuleBase((Param(name="p", value=draw(weights), held=draw(st.booleans())), *terms, *rules))


@given(rule_bases())
def test_what_is_printed_parses_to_the_same(base):
    assert parse_rules(str(base)) == base


def test_options_come_in_any_order():
    def parsed(param, term):
        return parse_rules(f"PARAM w := 1 {param} " + TEXT.replace("(30, 0)", f"(30, 0) {term}"))

    assert parsed("HELD STEP 0.1 RANGE (0, 2)", "FIXED POWER 2") == parsed(
        "RANGE (0, 2) STEP 0.1 HELD", "POWER 2 FIXED"
    )


def test_a_parameter_without_effect_is_told(caplog):
    parse_rules("PARAM eat := 0\nPARAM far := 9\nTERM pill IS far := (0, 0) (far, 1)\n" + TEXT)
    assert [message.split(",")[1] for message in caplog.messages] == [
        " line 1: eat is used by no rule",
        " line 2: far is used by no rule",
    ]


def test_a_setting_of_the_search_is_told_and_not_tuned_in_a_file_that_does_not_search(caplog):
    text = "PARAM beam := 3\nPARAM pill_detour := 3\n"
    assert "beam" in parameter_space(parse_rules(text + SEARCHING)).unheld
    assert "beam" not in "".join(caplog.messages)
    caplog.clear()
    assert "beam" not in parameter_space(parse_rules(text + TEXT)).unheld
    assert [each.split(",")[1] for each in caplog.messages] == [" line 1: beam has no effect"]


def test_the_new_keywords_may_still_be_names():
    names = ("very", "any", "measure", "output", "gauss", "function", "and")
    text = "".join(
        f"PARAM {name} := 1 TERM ghost IS {name} := (0, 1) ({name}, 0) "
        f"RULE {name}: IF ghost IS {name} AND ghost IS NOT {name} THEN go WITH {name}\n"
        for name in names
    )
    assert [rule.conditions[1] for rule in parse_rules(text).rules] == [
        Condition("ghost", name, ("not",)) for name in names
    ]


def test_rules_that_grow_when_printed_can_be_read_again(tmp_path):
    one = f"ghost IS {'c' * 40}"
    rules = (f"RULE r{n}:IF({one} OR {one})AND({one} OR {one})THEN go" for n in range(500))
    base = parse_rules(f"TERM {one} := (8, 1) (30, 0)\n" + "\n".join(rules))
    (tmp_path / "best.rules").write_text(str(base))
    assert len(str(base)) > 100_000
    assert read_rules(tmp_path / "best.rules") == base


SEARCHING = TEXT + "TERM risk IS high := (0, 0) (1, 1) RULE Safe: IF risk IS high THEN shun"


def test_the_search_reads_only_the_terms_that_are_marked():
    assert parse_rules(SEARCHING).search_terms == {}
    marked = parse_rules(SEARCHING.replace("close", "nigh").replace("(30, 0)", "(30, 0) FOR SEARCH"))
    assert marked.search_terms["ghost"].xs == (8, 30)


def test_version_1_keeps_its_meaning_and_prints_it(caplog):
    old = "VERSION 1\nPARAM w := -1\n" + SEARCHING.replace("(30, 0)", "(30, 0.5)") + " WITH w"
    base = parse_rules(old)
    assert len(caplog.messages) == 2
    assert "(8, 1) (30, 0.5) FOR SEARCH" in str(base)
    assert parse_rules(str(base)) == base


def test_brackets_are_printed_as_they_were_written():
    (*_, rule) = parse_rules(TEXT + "RULE r: IF NOT (ghost IS close AND NOT food IS near) THEN go").rules
    assert rule.sentence == "IF NOT (ghost IS close AND food IS NOT near) THEN go"


def test_points_and_weights_are_parameters_that_stay_in_order(tmp_path):
    (tmp_path / "my.rules").write_text(TEXT.replace("(30, 0)", "(30, 0.5) (40, 0)"))
    space = resolve_agent(tmp_path / "my.rules").space
    assert space.names[:3] + space.names[-1:] == [
        "ghost_close_x1",
        "ghost_close_x2",
        "ghost_close_x3",
        "eat_weight",
    ]
    for xs in ([50, 40, 10], [999, 999, 999], [-5, -5, -9]):
        repaired = space.repair(space.vector(space.complete({}) | dict(zip(space.names, xs, strict=False))))
        assert space.complete(repaired) == repaired


def test_handas_six_parameters_are_those_that_are_tuned():
    tuned = [each.name for each in AGENTS["handa"].space.parameters if not each.held]
    assert tuned == [f"{rule}_x{end}" for rule in ("avoid", "chase", "go_through") for end in (1, 2)]
