import csv
import itertools
import json
import random
import re
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.support import assert_refused, cluster, lines, run, start, wait_for
from mspacbot import evaluate
from mspacbot.agents import AGENTS
from mspacbot.display import plots
from mspacbot.evolution.discovery.genes import MOST_RULES, Gene, Ramp
from mspacbot.evolution.discovery.mutation import blend, cleaned, crossed, mutated, random_genome
from mspacbot.evolution.discovery.population import Member, Population
from mspacbot.evolution.discovery.pruning import pruned
from mspacbot.evolution.discovery.starting import from_rules
from mspacbot.evolution.discovery.wording import as_rules
from mspacbot.evolution.optimiser import Outcome
from mspacbot.evolution.report import Report
from mspacbot.evolution.store import StoredRun
from mspacbot.files.jsonfile import read_struct
from mspacbot.fuzzy.engine import Engine, vote
from mspacbot.fuzzy.parser import parse_rules
from mspacbot.maze.measures import COLUMNS, MEASURES

SHORT = ["--discover", "--population", 20, "--games", 2, "--frames", 1500, "--generations", 10]
LADDER = ["extremely", "very", "", "fairly"]
EAT = Gene(1, (Ramp("food", False, 0, 100),))


@given(st.integers(0, 10**6))
def test_every_descendant_is_a_rule_file_that_is_fit_to_read(seed):
    rng = random.Random(seed)
    genome = random_genome(rng)
    for _ in range(40):
        genome = mutated(crossed(blend(genome, [random_genome(rng)], 0.3, rng), random_genome(rng), rng), rng)
    base = parse_rules(str(as_rules(genome, {})))
    assert as_rules(from_rules(base)[0], {}).says_the_same(base)
    assert all(rule.above[-1].startswith("# She ") for rule in base.rules)
    for measure in base.measures:
        for term, following in itertools.pairwise(base.terms_of(measure)):
            assert term.xs[0] <= following.xs[0] and term.xs[1] <= following.xs[1]
            assert (
                LADDER.index(term.name.rpartition("_")[0]) < LADDER.index(following.name.rpartition("_")[0])
                or following.degrees[1]
            )
    # The printed rules differ from the genes' own votes by the same amount whatever the way's measures.
    engine, row = Engine(base, base.values), np.zeros(len(COLUMNS))
    offsets = []
    for _ in range(5):
        for name in base.measures:
            row[base.columns_of(name)] = rng.uniform(*base.extent(name, base.values))
        own = sum(
            gene.weight
            * (4 if any(r.measure == "each_ghost" for r in gene.ramps) else 1)
            * min(
                np.interp(row[base.columns_of(r.measure)[0]], (r.x1, r.x2), (not r.rising, r.rising))
                for r in gene.ramps
            )
            for gene in genome
        )
        offsets.append(vote(engine.program, row, np.empty(len(engine.names))) - own)
    assert np.ptp(offsets) < 1e-9
    assert 0 < len(base.rules) <= MOST_RULES
    for term in base.terms.values():
        assert all(
            MEASURES[term.measure].least <= x == round(x) <= MEASURES[term.measure].most for x in term.xs
        )


def test_rules_are_named_for_what_they_do_and_written_without_not_where_they_can_be():
    genome = (
        Gene(1, (Ramp("back", False, 0, 1),)),
        Gene(-2, (Ramp("prey_slack", False, -17, 11),)),
        Gene(-3, (Ramp("meal", False, 0, 1), Ramp("pill_lead", False, -3, 5))),
    )
    assert [(rule.name, rule.sentence) for rule in as_rules(genome, {}).rules] == [
        ("Keep-going", "IF back IS true THEN shun"),
        ("Hunt", "IF prey_slack IS ample THEN go"),
        ("Seek-meal-or-secure-pill-lead", "IF meal IS true OR pill_lead IS good THEN go"),
    ]


def test_doubled_rules_and_those_alike_for_every_way_are_dropped():
    again, idle = Gene(2, (Ramp("food", False, 10, 110),)), Gene(1, (Ramp("lives", True, 0, 2),))
    assert cleaned([EAT, idle, again]) == (again,)


@pytest.mark.parametrize(
    ("offset", "losses"), [(0, ["60%", "40%"]), (-100, ["60", "40"]), (-300, ["60", "40"])]
)
def test_pruning_keeps_one_of_two_rules_that_stand_in_for_each_other(offset, losses):
    spare, useless = Gene(1, (Ramp("dot", False, 0, 100),)), Gene(1, (Ramp("pill", True, 0, 9),))
    needed = Gene(-1, (Ramp("ghost", False, 5, 20),))

    def measure(bases, seeds, games):
        named = [{rule.conditions[0].measure for rule in base.rules} for base in bases]
        means = [offset + 60 * bool(each & {"food", "dot"}) + 40 * ("ghost" in each) for each in named]
        return [[Outcome(mean + bool(offset) * (-1) ** game, 0) for game in range(games)] for mean in means]

    population = Population(best={}, size=2, members=[Member((EAT, spare, useless, needed))])
    rules = pruned(population, measure, 3, "games").rules
    assert [rule.name for rule in rules] == ["Seek-dots", "Avoid-ghost"]
    assert [re.match(r"# without it she loses (\S+)", rule.remark)[1] for rule in rules] == losses


def test_pruning_keeps_a_rule_of_which_the_games_tell_too_little():
    def measure(bases, seeds, games):
        return [[Outcome(100 + 90 * (-1) ** (n + len(b.rules)), 0) for n in range(games)] for b in bases]

    population = Population(best={}, size=2, members=[Member((EAT, Gene(1, (Ramp("pill", True, 0, 9),))))])
    assert len(pruned(population, measure, 2, "games").rules) == 2


@pytest.mark.parametrize("fitnesses", [(100, 100), (-100, -100), (-100, 100)])
def test_conditions_and_doubt_cost_merit_whatever_the_sign(fitnesses):
    games = [Outcome(fitness, 0) for fitness in fitnesses]
    assert Member((EAT, EAT)).merit(games) < Member((EAT,)).merit(games) < Member((EAT,)).merit(games * 9)


def test_on_trials_it_uses_net_and_draws_it_below_0(tmp_path):
    options = ["--emulator", "simulated", "--level", "8-9", "--population", 4, "--games", 1]
    (line,) = lines("evolve", tmp_path, "--discover", *options, "--budget", 4, "--final-games", 2)
    report = read_struct(tmp_path / "report.json", "report", 3, Report)
    figure = plots.learning_curve(StoredRun(tmp_path, AGENTS["handa"]), report)
    figure.draw_without_rendering()
    assert report.fitness == "net"
    assert figure.axes[0].get_ylim()[0] < line["fitness"] < 0
    assert figure.legends[0].get_window_extent().width < figure.bbox.width


def test_pruning_keeps_to_the_budget_and_goes_on_where_it_stopped(tmp_path):
    options = ["--emulator", "simulated", "--population", 20, "--games", 2, "--frames", 900]
    *_, last = lines("evolve", tmp_path, "--discover", *options, "--budget", 300, "--final-games", 0)
    journal, state = tmp_path / "pruning-games.jsonl", tmp_path / "state.json"
    games, rules = journal.read_text().splitlines(True), (tmp_path / "best.rules").read_text()
    assert last["games"] < last["games"] + len(games) <= 300
    journal.write_text("".join(games[:-3]))
    state.write_text(state.read_text().replace('"pruned": true', '"pruned": false'))
    lines("evolve", tmp_path)
    assert (journal.read_text(), (tmp_path / "best.rules").read_text()) == ("".join(games), rules)
    *_, last = lines("evolve", tmp_path, "--budget", 400)
    numbers = [
        json.loads(line)["generation"] for line in (tmp_path / "generations.jsonl").read_text().splitlines()
    ]
    assert numbers == list(range(1, last["generation"] + 1))
    assert not list(tmp_path.glob("*.bak"))


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("discovery")
    done = run("evolve", folder, *SHORT, "--workers", 1, "--final-games", 2, "--plots", "pdf", plots=True)
    assert done.returncode == 0, done.stderr
    return folder, done


def test_it_finds_rules_that_play_from_pixels_and_says_what_it_does(unbroken):
    folder, done = unbroken
    plan, *generations, report = done.stdout.splitlines()
    assert plan.startswith("Plan: discover rules for score in the simulator, in 300 games. Then prune")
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


@pytest.mark.parametrize(
    ("term", "condition", "ramps"),
    [
        ("TRIAN 0 9 20", "so", [(True, 0, 9), (False, 9, 20)]),
        ("TRAPE 0 0 10 30", "so", [(False, 10, 30)]),
        ("TRAPE 0 0 10 30", "NOT so", [(True, 10, 30)]),
        ("GAUSS 0 20", "so", [(False, 5, 47)]),
        ("GAUSS 0 20", "VERY so", [(False, 4, 33)]),
        ("SIGM 0.5 40", "so", [(True, 34, 46)]),
        ("GBELL 10 4 50", "so", [(True, 36, 43), (False, 57, 64)]),
        ("12", "so", [(True, 11, 12), (False, 12, 13)]),
    ],
)
def test_every_shape_can_be_a_start(term, condition, ramps):
    (gene,), _ = from_rules(
        parse_rules(f"TERM ghost IS so := {term} RULE r: IF ghost IS {condition} THEN go")
    )
    assert cleaned([gene]) == (gene,)
    assert [(each.rising, each.x1, each.x2) for each in gene.ramps] == [
        pytest.approx(each, abs=1) for each in ramps
    ]


def test_a_start_with_output_terms_goes_where_they_are_high_and_keeps_its_own_measures():
    text = """MEASURE crowd RANGE (0, 1) TERM crowd IS thick := (0.2, 0) (0.75, 1)
    TERM food IS near := (0, 1) (90, 0)
    OUTPUT appeal TERM appeal IS low := TRIAN 0 2 4 TERM appeal IS high := TRIAN 6 8 10
    RULE a: IF crowd IS thick THEN appeal IS low RULE b: IF food IS near THEN appeal IS high"""
    base = parse_rules(str(as_rules(cleaned(list(from_rules(parse_rules(text))[0])), {})))
    assert [str(rule).partition(": ")[2] for rule in base.rules] == [
        "IF crowd IS low THEN go WITH 3",
        "IF food IS near THEN go WITH 3",
    ]
    assert (base.own_measures, base.terms["crowd", "low"].xs) == (["crowd"], (0.2, 0.75))
