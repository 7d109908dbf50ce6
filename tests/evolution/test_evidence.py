"""What a run stores and reports is true, whatever has been done to it."""

import csv
import json
import shlex
import shutil

import msgspec
import pytest

from harness.support import EXAMPLES, RELEASED, assert_refused, lines, run
from mspacbot.agents import AGENTS
from mspacbot.agents.parameter_files import load_params
from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.errors import BadInput
from mspacbot.evaluation.results import GameResult
from mspacbot.evolution.folder import RunSettings, claim_run
from mspacbot.evolution.report import describe, make_report
from mspacbot.evolution.run import Evolution
from mspacbot.evolution.store import StoredRun

SIMULATED = ["--emulator", "simplified", "--workers", 1]
IN_A_WINDOW = RunSettings(
    agent="handa",
    optimiser="es",
    fitness="score",
    games=1,
    seed=0,
    connection=ConnectionSettings(emulator="stella"),
    params=load_params("handa", None),
    tune=("avoid_x2", "chase_x2"),
    versions={"stella": "6.7"},
)


def scoring(score, end="game_over"):
    """Workers whose games score by their parameters, in place of a window."""

    def play(jobs):
        for key, job in jobs:
            points = round(score(job.player.params, job.seed))
            yield (
                key,
                GameResult(
                    seed=job.seed,
                    score=points,
                    level=1,
                    frames=1,
                    end=end,
                    steps=1,
                    levels=0,
                    step_ms={},
                ),
            )

    return play


def evolve(folder, score, generations=6, end="game_over", **changes):
    settings = msgspec.structs.replace(IN_A_WINDOW, **changes)
    with claim_run(folder, settings, AGENTS["handa"]):
        stored = StoredRun(folder, AGENTS["handa"])
        stored.open_for_writing(settings)
        evolution = Evolution(stored, scoring(score, end))
        list(evolution.evolve(generations))
    return evolution


def chase_pays(params, seed):
    return 100 * params["chase_x2"]


def best_in(folder, name="best.json"):
    return json.loads((folder / name).read_text())["params"]


def entries(folder, name="games.jsonl"):
    return [json.loads(line) for line in (folder / name).read_text().splitlines()]


@pytest.mark.parametrize(
    "lost", ["games.jsonl", "best.json", "state.json", "generations.jsonl", "state.json generations.jsonl"]
)
def test_a_run_goes_on_from_its_result_whichever_file_is_lost(tmp_path, lost):
    result = evolve(tmp_path, chase_pays).run.best
    assert result != IN_A_WINDOW.params
    for name in lost.split():
        (tmp_path / name).unlink()
    evolve(tmp_path, chase_pays)
    assert best_in(tmp_path) == result
    last = evolve(tmp_path, chase_pays, 7).run.history[-1]
    assert (last.generation, last.candidates[0].fitness) == (7, round(chase_pays(result, 0)))


def test_a_result_that_the_user_edited_is_kept(tmp_path, caplog):
    evolve(tmp_path, chase_pays)
    edited = (tmp_path / "best.json").read_text().replace('"avoid_x1": 8', '"avoid_x1": 7')
    (tmp_path / "best.json").write_text(edited)
    evolve(tmp_path, chase_pays, 9)
    assert [path.name for path in tmp_path.glob("*.bak")] == ["best.json.1.bak"]
    assert (best_in(tmp_path, "best.json.1.bak")["avoid_x1"], "best.json.1.bak" in caplog.text) == (7, True)


def test_after_an_upgrade_the_parent_plays_afresh(tmp_path):
    result = evolve(tmp_path, chase_pays, optimiser="race", games=3).run.best
    upgraded = evolve(tmp_path, lambda *_: 5, 7, optimiser="race", games=3, versions={"stella": "7.0"}).run
    last = upgraded.history[-1]
    assert last.params_of(last.candidates[0])["chase_x2"] == result["chase_x2"]
    assert (last.candidates[0].games, last.fitness, last.versions) == (3, 5, {"stella": "7.0"})


@pytest.mark.parametrize("edit", [("0, 100)", "0, 200)"), ("10 * min", "9 * min")], ids=["range", "decide"])
def test_an_edited_agent_is_refused_with_a_command_that_goes_on_from_its_result(tmp_path, edit):
    source, short = (EXAMPLES / "greedy.py").read_text(), ["--workers", 1, "--final-games", 0]
    (tmp_path / "greedy.py").write_text(source)
    command = ["evolve", "run", "--agent", "greedy.py:Greedy", *short, "--generations"]
    lines(*command, 2, "--games", 1, "--frames", 300, cwd=tmp_path)
    (tmp_path / "greedy.py").write_text(source + "# A comment changes no game.\n")
    lines(*command, 3, cwd=tmp_path)
    before = {path: path.read_bytes() for path in (tmp_path / "run").iterdir()}
    (tmp_path / "greedy.py").write_text(source.replace(*edit))
    assert_refused(refused := run(*command, 4, cwd=tmp_path), 2, "has changed", "mspacbot evolve run-2")
    assert {path: path.read_bytes() for path in (tmp_path / "run").iterdir()} == before
    lines(*shlex.split(refused.stderr.rpartition(": mspacbot")[2]), *short, "--generations", 1, cwd=tmp_path)
    assert best_in(tmp_path / "run-2", "run.json") == best_in(tmp_path / "run") != {"fear": 20}


def test_a_fitness_that_the_cut_makes_constant_is_refused(tmp_path):
    for command in (["evolve", tmp_path / "run"], ["bench"]):
        done = run(*command, "--agent", "handa", "--fitness", "steps", "--frames", 1200)
        assert_refused(done, 2, "the same for all")
    with pytest.raises(BadInput, match="reached the cut"):
        evolve(tmp_path, chase_pays, end="time_limit", fitness="steps", frames=2500)


def test_a_report_gives_the_score_beside_the_fitness(tmp_path):
    report = make_report(evolve(tmp_path, chase_pays, fitness="steps"), games=2, between=0)
    assert (report.start.mean, report.score.start.mean) == (1, 11_000)
    assert "mean steps: 1" in describe(report)
    assert "Mean score: 11,000 at the start" in describe(report)


@pytest.mark.parametrize(
    ("score", "shown"),
    [
        (lambda params, seed: 100 * params["chase_x2"] + seed % 50, True),
        (lambda params, seed: seed % 1000, False),
    ],
    ids=["a real gain", "seed luck"],
)
def test_only_a_real_gain_is_reported_as_one(tmp_path, score, shown):
    report = make_report(evolve(tmp_path, score, 12), games=10, between=2)
    assert (report.gain_shown, report.verdict.startswith("A gain was shown")) == (shown, shown)
    assert [point.games for point in report.curve] == [0, 8, 16, 24]
    assert (len({point.mean for point in report.curve}) > 1) == shown


def test_a_glued_journal_is_repaired_and_a_copy_is_kept(tmp_path):
    folder = shutil.copytree(RELEASED / "run-pbil", tmp_path / "run")
    whole = (folder / "games.jsonl").read_text().splitlines(True)
    glued = "".join([*whole[:3], whole[3][:50], whole[4][:7], *whole[5:]]).rstrip()
    (folder / "games.jsonl").write_text(glued)
    done = run("evolve", folder, "--generations", 2, "--workers", 1, "--final-games", 0)
    assert (done.returncode, "repaired" in done.stderr) == (0, True)
    assert (folder / "games.jsonl.1.bak").read_text() == glued
    assert entries(folder) == [json.loads(line) for line in whole[:3] + whole[5:]]


def test_budget_tune_and_resuming_by_the_folder_alone(tmp_path):
    options = [*SIMULATED, "--optimiser", "race", "--params", "h2", "--tune", "p1, explore_corridor_go_back"]
    whole = lines("evolve", tmp_path / "whole", *options, "--budget", 60)
    assert 57 <= len(entries(tmp_path / "whole")) <= 60
    with (tmp_path / "whole" / "candidates.csv").open() as table:
        rows = list(csv.DictReader(table))
    assert sum(int(row["games"]) for row in rows) == whole[-1]["games"]
    assert [name for name in list(rows[0])[4:-1] if len({row[name] for row in rows}) > 1] == [
        "p1",
        "explore_corridor_go_back",
    ]
    assert lines("evolve", tmp_path / "parts", *options, "--budget", 60, "--seconds", 0.001) != whole
    lines("evolve", tmp_path / "parts")
    assert (tmp_path / "parts/best.json").read_text() == (tmp_path / "whole/best.json").read_text()
    assert_refused(run("evolve", tmp_path / "parts", "--tune", "p1"), 2, "--tune")
    assert_refused(run("evolve", tmp_path / "new", *SIMULATED, "--tune", "p11"), 2, "Did you mean 'p1'")


def test_handas_further_numbers_are_held_and_versions_are_recorded(tmp_path):
    lines(
        "evolve",
        tmp_path,
        "--agent",
        "handa",
        "--games",
        1,
        "--frames",
        10,
        "--final-games",
        1,
        "--generations",
        1,
        "--workers",
        1,
    )
    settings, best = (json.loads((tmp_path / name).read_text()) for name in ("run.json", "best.json"))
    assert (len(settings["tune"]), best["params"]["eat_strength"]) == (6, 0.05)
    assert settings["fitness"] == "score"
    assert list(settings["versions"]) == ["mspacbot", "ale-py"]
    assert json.loads((tmp_path / "report.json").read_text())["gain"]["ci95"] is None
    settings["versions"]["ale-py"] = "0.1"
    (tmp_path / "run.json").write_text(json.dumps(settings))
    assert "last played under ale-py 0.1." in run("evolve", tmp_path).stderr


def test_compare_plays_the_same_seeds_and_groups_repeats(tmp_path):
    for name, optimiser, seed in (("a", "es", 0), ("b", "es", 1), ("$c$", "race", 0)):
        lines("evolve", tmp_path / name, *SIMULATED, "--optimiser", optimiser, "--seed", seed, "--budget", 30)
    shutil.copytree(tmp_path / "a", tmp_path / "twin")
    found = lines(
        "compare", "a", "b", "$c$", "twin", "--games", 6, "--plot", "all.svg", "--workers", 1, cwd=tmp_path
    )
    assert [(line["run"], line["optimiser"], line["games"]) for line in found[1:3]] == [
        ("b", "es", 6),
        ("$c$", "race", 6),
    ]
    assert found[0]["fitnesses"] == found[3]["fitnesses"] != found[1]["fitnesses"]
    assert found[0]["ci95"][0] < found[0]["fitness"] < found[0]["ci95"][1]
    assert all(label in (tmp_path / "all.svg").read_text() for label in ("es (3 runs)", "race (1 run)"))
    assert_refused(run("compare", tmp_path / "a", RELEASED / "run-es"), 2, "differ in --fitness")
    assert_refused(run("compare", tmp_path), 2, "not a run")


def test_a_resumed_run_plays_where_it_is_now_told_to_and_keeps_its_optimiser(tmp_path):
    scale = evolve(tmp_path, chase_pays).run.state.optimiser.scale
    resumed = evolve(tmp_path, chase_pays, connection=ConnectionSettings(emulator="stella", private=True)).run
    assert (resumed.settings.connection.private, resumed.state.optimiser.scale) == (True, scale)
    assert scale != 1
