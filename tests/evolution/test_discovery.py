import csv
import json
import random
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.support import assert_refused, cluster, lines, run, start, wait_for
from mspacbot import evaluate
from mspacbot.evolution.discovery.genes import MOST_RULES, Gene, Ramp, as_rules, from_rules
from mspacbot.evolution.discovery.mutation import blend, cleaned, crossed, mutated, random_genome
from mspacbot.evolution.discovery.population import Member, Population
from mspacbot.evolution.discovery.pruning import pruned
from mspacbot.fuzzy.parser import parse_rules
from mspacbot.maze.measures import MEASURES

SHORT = ["--discover", "--population", 20, "--games", 2, "--frames", 1500, "--generations", 10]
EAT = Gene(1, (Ramp("food", False, 0, 100),))


@given(st.integers(0, 10**6))
def test_every_descendant_is_a_rule_file_that_is_fit_to_read(seed):
    rng = random.Random(seed)
    genome = random_genome(rng)
    for _ in range(40):
        genome = mutated(crossed(blend(genome, [random_genome(rng)], 0.3, rng), random_genome(rng), rng), rng)
    base = parse_rules(str(as_rules(genome, {})))
    assert from_rules(base)[0] == genome
    assert 0 < len(base.rules) <= MOST_RULES
    for term in base.terms.values():
        assert all(
            MEASURES[term.measure].least <= x == round(x) <= MEASURES[term.measure].most for x in term.xs
        )


def test_doubled_rules_and_those_alike_for_every_way_are_dropped():
    again, idle = Gene(2, (Ramp("food", False, 10, 110),)), Gene(1, (Ramp("lives", True, 0, 2),))
    assert cleaned([EAT, idle, again]) == (again,)


def test_pruning_keeps_one_of_two_rules_that_stand_in_for_each_other():
    spare, useless = Gene(1, (Ramp("dot", False, 0, 100),)), Gene(1, (Ramp("pill", True, 0, 9),))
    needed = Gene(-1, (Ramp("ghost", False, 5, 20),))

    def measure(bases, seeds, games):
        named = [{rule.conditions[0].measure for rule in base.rules} for base in bases]
        return [[60 * bool(each & {"food", "dot"}) + 40 * ("ghost" in each)] * games for each in named]

    population = Population(best={}, size=2, members=[Member((EAT, spare, useless, needed))])
    rules = pruned(population, measure, 3, "games").rules
    assert [(rule.name, rule.remark[:26]) for rule in rules] == [
        ("Seek-dot", "# without it she loses 60%"),
        ("Shun-ghost", "# without it she loses 40%"),
    ]


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("discovery")
    done = run("evolve", folder, *SHORT, "--workers", 1, "--final-games", 2, "--plots", "pdf", plots=True)
    assert done.returncode == 0, done.stderr
    return folder, done


def test_it_finds_rules_that_play_from_pixels_and_says_what_it_does(unbroken):
    folder, done = unbroken
    plan, *generations, report = done.stdout.splitlines()
    assert plan.startswith("Plan: discover rules for score in the simulator, in about 160 games. Then check")
    assert all("simulated score" in line for line in generations)
    assert "Handa's" in report
    assert "simulated" not in report
    assert f"mspacbot play --agent {folder / 'best.rules'}" in done.stderr
    assert all(
        "without it she loses" in rule.remark
        for rule in parse_rules((folder / "best.rules").read_text()).rules
    )
    found = json.loads((folder / "report.json").read_text())["best"]["mean"]
    assert found > 2 * fmean(game.score for game in evaluate("random", None, range(2), 1500, 1))
    assert (folder / "learning-curve.pdf").read_bytes().startswith(b"%PDF")
    assert not (folder / "games.jsonl").exists()


@pytest.mark.slow
def test_killed_and_resumed_on_a_cluster_it_ends_the_same(unbroken, tmp_path):
    folder = tmp_path / "run"
    with start("evolve", folder, *SHORT, "--workers", 2, "--final-games", 0) as first:
        wait_for(lambda: (folder / "best.rules").exists())
        first.kill()
    with cluster(tmp_path, 1) as (address, _):
        lines("evolve", folder, "--scheduler", address)
    assert (folder / "best.rules").read_text() == (unbroken[0] / "best.rules").read_text()
    assert not list(folder.glob("*.bak"))


def test_it_starts_from_an_agents_rules_and_can_search_in_the_real_emulator(tmp_path):
    options = ["--population", 2, "--games", 1, "--frames", 300, "--generations", 1, "--final-games", 0]
    (line,) = lines(
        "evolve",
        tmp_path,
        "--discover",
        "--agent",
        "handa",
        "--emulator",
        "headless",
        "--workers",
        1,
        *options,
    )
    assert (line["simulated"], len((tmp_path / "games.jsonl").read_text().splitlines())) == (False, 2)
    assert "PARAM recovery_frames := 24" in (tmp_path / "best.rules").read_text()
    assert_refused(
        run("evolve", tmp_path / "other", "--discover", "--agent", "lookahead"), 2, "plain measures"
    )


def test_compare_writes_the_difference_as_csv(unbroken, tmp_path):
    options = ["--emulator", "simulated", "--frames", 1500, "--workers", 1]
    lines(
        "evolve", "=tuned", "--agent", "handa", "--generations", 1, "--final-games", 0, *options, cwd=tmp_path
    )
    first, second = lines("compare", unbroken[0], "=tuned", "--table", "t.csv", *options, cwd=tmp_path)
    _, row = csv.DictReader((tmp_path / "t.csv").read_text().splitlines())
    assert (row["run"], row["simulated"]) == ("'=tuned", "True")
    assert float(row["difference"]) == pytest.approx(second["fitness"] - first["fitness"], abs=0.01)
    assert float(row["difference_ci95_low"]) < float(row["difference"]) < float(row["difference_ci95_high"])


@pytest.mark.parametrize("change", [["--sticky", 0.1], ["--emulator", "simulated"], ["--tune", "all"]])
def test_a_resume_that_would_change_the_games_is_refused(unbroken, change):
    assert_refused(run("evolve", unbroken[0], *change), 2, change[0])


def test_rules_that_the_search_would_distort_are_refused():
    triangle = parse_rules("TERM ghost IS so := (0, 0) (9, 1) (20, 0) RULE Mid: IF ghost IS so THEN go")
    with pytest.raises(ValueError, match="the rule Mid"):
        from_rules(triangle)
