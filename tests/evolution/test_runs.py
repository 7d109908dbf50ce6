"""`evolve` as users run it: killed, resumed, in parallel and on a cluster."""

import csv
import json
import signal
import subprocess
from contextlib import ExitStack

import psutil
import pytest

from harness.support import assert_refused, cluster, lines, run, start, wait_for

HEADLESS = [
    "--agent",
    "handa",
    "--games",
    "2",
    "--frames",
    "400",
    "--generations",
    "3",
    "--seed",
    "5",
    "--final-games",
    "0",
]
SIMULATED = ["--emulator", "simplified", "--games", "3", "--workers", "1"]


def games_in(folder):
    path = folder / "games.jsonl"
    return path.read_text().splitlines() if path.exists() else []


def outcome(folder):
    return (folder / "best.json").read_text(), sorted(games_in(folder))


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    generations = lines("evolve", folder, *HEADLESS, "--workers", "1", plots=True)
    assert [line["generation"] for line in generations] == [1, 2, 3]
    return folder


def test_a_run_leaves_parameters_plots_and_a_table(unbroken):
    games = [json.loads(line) for line in games_in(unbroken)]
    assert len(games) == 3 * 2 * 2
    seeds = [[game["seed"] for game in games if game["candidate"] == candidate] for candidate in (0, 1)]
    assert seeds[0] == seeds[1]
    assert len(set(seeds[0])) == 6
    with (unbroken / "games.csv").open() as table:
        assert [int(row["score"]) for row in csv.DictReader(table)] == [game["score"] for game in games]
    for name in ("learning-curve.png", "memberships.png", "parameter-paths.png"):
        assert (unbroken / name).read_bytes().startswith(b"\x89PNG")
    (game,) = lines(
        "play", "--emulator", "headless", "--params", unbroken / "best.json", "--games", 1, "--frames", 400
    )
    assert game["score"] > 0


def test_after_sigkill_it_ends_as_an_unbroken_run_does(unbroken, tmp_path):
    with start("evolve", tmp_path, *HEADLESS, "--workers", "2") as first:
        wait_for(lambda: games_in(tmp_path))
        workers = psutil.Process(first.pid).children(recursive=True)
        wait_for(lambda: len(games_in(tmp_path)) >= 5)
        first.kill()
    wait_for(lambda: all(map(is_gone, workers)))
    kept = games_in(tmp_path)
    assert len(kept) < 12
    with (tmp_path / "games.jsonl").open("a") as journal:
        journal.write('{"generation":2,"candid')
    lines("evolve", tmp_path, *HEADLESS, "--workers", "2")
    assert games_in(tmp_path)[: len(kept)] == kept
    assert outcome(tmp_path) == outcome(unbroken)


def test_ctrl_c_on_a_pool_is_quiet(tmp_path):
    with start(
        "evolve", tmp_path, "--agent", "handa", "--games", 20, "--frames", 300, "--workers", 2
    ) as evolution:
        wait_for(lambda: games_in(tmp_path))
        evolution.send_signal(signal.SIGINT)
        assert (
            evolution.communicate()[1]
            == f"Stopped. Every finished game is saved. To go on: mspacbot evolve {tmp_path}\n"
        )
        assert evolution.returncode == 130


def test_a_game_that_the_clock_cut_short_is_not_kept(tmp_path):
    assert lines("evolve", tmp_path, "--seconds", 0.5, "--workers", 1) == []
    assert games_in(tmp_path) == []


@pytest.mark.slow
def test_a_killed_worker_loses_no_game(unbroken, tmp_path):
    with start("evolve", tmp_path, *HEADLESS, "--workers", "2") as evolution:
        wait_for(lambda: games_in(tmp_path))
        next(
            child
            for child in psutil.Process(evolution.pid).children()
            if "LokyProcess" in str(child.cmdline())
        ).kill()
        assert "A worker died" in evolution.communicate()[1]
    assert evolution.returncode == 0
    assert outcome(tmp_path) == outcome(unbroken)


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_gives_the_local_result(unbroken, tmp_path):
    folder = tmp_path / "run"
    with cluster(tmp_path, 2) as (address, workers), ExitStack() as stack:
        evolution = stack.enter_context(start("evolve", folder, *HEADLESS, "--scheduler", address))
        stack.callback(evolution.kill)
        wait_for(lambda: len(games_in(folder)) >= 5, 120)
        workers[0].kill()
        assert len(games_in(folder)) < 12
        assert evolution.wait(120) == 0
    assert outcome(folder) == outcome(unbroken)


@pytest.mark.parametrize("optimiser", ["es", "race", "pbil", "cma"])
def test_a_run_can_be_extended_with_every_optimiser(tmp_path, optimiser):
    options = [*SIMULATED, "--optimiser", optimiser]
    whole = lines("evolve", tmp_path / "whole", *options, "--generations", 6, plots=optimiser == "es")
    parts = [
        line
        for total in (2, 6)
        for line in lines("evolve", tmp_path / "parts", *options * (total == 2), "--generations", total)
    ]
    assert parts == whole
    assert outcome(tmp_path / "parts") == outcome(tmp_path / "whole")
    report = json.loads((tmp_path / "parts" / "report.json").read_text())
    assert report == json.loads((tmp_path / "whole" / "report.json").read_text())
    final = {
        json.loads(line)["seed"]
        for line in (tmp_path / "whole" / "final-games.jsonl").read_text().splitlines()
    }
    assert len(final) == 2
    assert final.isdisjoint(json.loads(line)["seed"] for line in games_in(tmp_path / "whole"))


def test_a_second_process_changed_settings_and_damage_are_refused(tmp_path):
    with start("evolve", tmp_path, *SIMULATED, "--generations", 10**6, stdout=subprocess.DEVNULL) as first:
        try:
            wait_for(lambda: games_in(tmp_path))
            assert_refused(run("evolve", tmp_path, *SIMULATED), 2, "Another process")
        finally:
            first.terminate()
    assert first.returncode == 128 + signal.SIGTERM
    before = outcome(tmp_path)
    assert_refused(run("evolve", tmp_path, *SIMULATED, "--seed", 1), 2, "0 for --seed")
    assert outcome(tmp_path) == before
    (tmp_path / "games.jsonl").write_text("rubbish\n" + "\n".join(before[1]) + "\n")
    assert_refused(run("evolve", tmp_path, *SIMULATED), 2, "Line 1", "damaged")
    assert len(games_in(tmp_path)) == len(before[1]) + 1


def test_a_folder_of_other_files_is_not_taken_over(tmp_path):
    (tmp_path / "best.json").write_text("mine")
    assert_refused(run("evolve", tmp_path, *SIMULATED), 2, "other files")
    assert [path.name for path in tmp_path.iterdir()] == ["best.json"]
