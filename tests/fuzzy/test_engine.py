"""The kernel against arithmetic by hand, and against pyfuzzylite."""

import fuzzylite
import numpy as np
import pytest

from mspacbot.agents import AGENTS
from mspacbot.fuzzy.engine import Engine, vote
from mspacbot.fuzzy.fll import as_fll
from mspacbot.fuzzy.parser import parse_rules
from mspacbot.maze.measures import COLUMNS, MEASURES

MIXED = parse_rules("""
TERM ghost IS any := (0, 0) (10, 1) (20, 1) (60, 0.2)
TERM food IS near := (0, 1) (100, 0)
TERM each_ghost IS close := (10, 1) (90, 0) POWER 2
RULE 1: IF ghost IS any AND food IS NOT near THEN go WITH 2
RULE Or: IF ghost IS any OR food IS near AND each_ghost IS close THEN shun WITH 0.5
""")


def test_votes_by_hand():
    row, votes = np.full(len(COLUMNS), 999.0), np.empty(2)
    row[[COLUMNS.index(name) for name in ("ghost", "food", "each_ghost_2")]] = 50, 25, 10
    total = vote(Engine(MIXED, MIXED.values).program, row, votes)
    assert votes == pytest.approx([2 * min(0.4, 0.25), -0.5 * (0.75 + 3 * 0.4)])
    assert total == pytest.approx(votes.sum())


@pytest.mark.parametrize("base", [AGENTS["handa"].rules, AGENTS["lookahead"].rules, MIXED])
def test_pyfuzzylite_agrees_on_random_inputs(base):
    ours, rng = Engine(base, base.values), np.random.default_rng(0)
    theirs = fuzzylite.FllImporter().from_string(as_fll(ours))
    ranges = np.array([MEASURES.get(name, MEASURES["each_ghost"])[2:4] for name in COLUMNS], float)
    sums = []
    for _ in range(100):
        row = rng.uniform(*ranges.T) * rng.choice([0.1, 1, 1.5], len(COLUMNS))
        for variable in theirs.input_variables:
            variable.value = row[COLUMNS.index(variable.name)]
        theirs.process()
        sums.append(vote(ours.program, row, np.empty(len(ours.names))))
        assert theirs.output_variable("way_sum").value == pytest.approx(sums[-1], abs=1e-4)
    assert np.std(sums) > 0.1


def test_different_names_stay_different_in_fll():
    names = ("a-b", "a_2db", "aU2d_b", "a_b")
    terms = "".join(f"TERM ghost IS {name} := (0, 1) (9, 0) " for name in names)
    base = parse_rules(terms + "".join(f"RULE {name}: IF ghost IS {name} THEN go " for name in names))
    lines = as_fll(Engine(base, base.values)).splitlines()
    assert len({line.split()[1] for line in lines if line.startswith("  term:")}) == len(names) + len(
        ["go", "shun"]
    )
