"""What a run stores and reports is true, whatever has been done to it."""

import csv
import json
import shutil

import pytest

from mspacbot.agents import AGENTS
from mspacbot.consoles.base import ConsoleSettings
from mspacbot.evolution.folder import RunSettings, claim_run
from mspacbot.evolution.journal import checksum_of
from mspacbot.evolution.report import make_report
from mspacbot.evolution.run import Run
from mspacbot.games.results import GameResult
from mspacbot.parameter_files import load_params
from support import RELEASED, assert_refused, lines, run

SIMULATED = ["--emulator", "simplified", "--workers", 1]
IN_A_WINDOW = RunSettings(
    agent="handa",
    optimiser="es",
    fitness="score",
    games=1,
    seed=0,
    console=ConsoleSettings(emulator="stella"),
    params=load_params("handa", None),
)


def scoring(score):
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
                    end="game_over",
                    steps=1,
                    levels=0,
                    step_ms={},
                ),
            )

    return play


def evolve(folder, score, generations=6):
    with claim_run(folder, IN_A_WINDOW):
        evolution = Run(folder, IN_A_WINDOW, AGENTS["handa"], scoring(score))
        list(evolution.evolve(generations))
    return evolution


def entries(folder, name="games.jsonl"):
    return [json.loads(line) for line in (folder / name).read_text().splitlines()]


@pytest.mark.parametrize("checksums", [True, False], ids=["version 2", "version 1"])
def test_a_game_played_again_never_credits_others_scores_to_a_candidate(tmp_path, caplog, checksums):
    def score(params, seed):
        return 100 * params["chase_x2"]

    first = evolve(tmp_path, score)
    stored = [entry if checksums else entry | {"checksum": None} for entry in entries(tmp_path)]
    winner = max(stored[:2], key=lambda entry: entry["score"])
    (tmp_path / "games.jsonl").write_text(
        "".join(json.dumps(entry) + "\n" for entry in stored if entry is not winner)
    )
    replayed = iter([0])  # this time the winner's game goes badly
    second = evolve(tmp_path, lambda params, seed: next(replayed, score(params, seed)))
    assert second.history[0].best != first.history[0].best
    for generation in second.history[1:]:
        assert [each.fitness for each in generation.candidates] == [
            round(score(each.params, 0)) for each in generation.candidates
        ]
    assert "set aside" in caplog.text
    assert len(entries(tmp_path, "games.jsonl.1.bak")) >= len(stored) - 1
    assert entries(tmp_path)[-1]["checksum"] == checksum_of(second.history[-1].candidates[1].params)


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
    again = [
        {name: value for name, value in entry.items() if name != "checksum"} for entry in entries(folder)
    ]
    assert sorted(again, key=str) == sorted(map(json.loads, whole), key=str)
    assert "began under mspacbot 0.1.0" in done.stderr


def test_budget_tune_and_resuming_by_the_folder_alone(tmp_path):
    options = [*SIMULATED, "--optimiser", "race", "--params", "h2", "--tune", "p1, explore_corridor_go_back"]
    whole = lines("evolve", tmp_path / "whole", *options, "--budget", 60)
    assert 57 <= len(entries(tmp_path / "whole")) <= 60
    with (tmp_path / "whole" / "candidates.csv").open() as table:
        rows = list(csv.DictReader(table))
    assert sum(int(row["games"]) for row in rows) == whole[-1]["games"]
    assert [name for name in list(rows[0])[4:] if len({row[name] for row in rows}) > 1] == [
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
        "--generations",
        1,
        "--workers",
        1,
    )
    settings, best = (json.loads((tmp_path / name).read_text()) for name in ("run.json", "best.json"))
    assert (len(settings["tune"]), best["params"]["eat_strength"]) == (6, 0.05)
    assert list(settings["versions"]) == ["mspacbot", "ale-py"]
    assert json.loads((tmp_path / "report.json").read_text())["gain"]["ci95"] is None
    settings["versions"]["ale-py"] = "0.1"
    (tmp_path / "run.json").write_text(json.dumps(settings))
    assert "began under ale-py 0.1," in run("evolve", tmp_path).stderr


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
