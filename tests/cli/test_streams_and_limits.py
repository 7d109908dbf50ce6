"""Commands end as they should when their output is closed, or their games are countless."""

import signal
import subprocess
import time
import tracemalloc

import psutil
import pytest

from harness.support import CLIPS, COMMAND, lines, run, start, without_display
from mspacbot.agents import AGENTS
from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.evolution.folder import RunSettings, claim_run
from mspacbot.evolution.run import Evolution
from mspacbot.evolution.store import StoredRun

COMMANDS = {
    "play": "play --emulator headless --agent random --frames 5 --games 2",
    "play --json": "play --emulator headless --agent random --frames 5 --games 2 --json",
    "bench": "bench --agent random --frames 5 --games 1",
    "evolve": "evolve run --emulator simplified --generations 1 --games 1 --workers 1",
    "replay": f"replay {CLIPS / 'tunnel'}",
    "help": "--help",
}
COUNTLESS = ["bench", "--agent", "handa", "--games", "20000", "--frames", "100", "--workers", "2"]


@pytest.mark.parametrize("name", COMMANDS)
def test_a_reader_that_has_left_ends_it_quietly(tmp_path, name):
    with start(*COMMANDS[name].split(), cwd=tmp_path, text=False) as command:
        command.stdout.close()
        assert (command.stderr.read(), command.wait()) == (b"", 141)


@pytest.mark.parametrize(
    ("redirection", "status", "words"),
    [(">&- <&-", 0, ""), (">/dev/full", 1, "Cannot write to standard output")],
)
def test_output_that_is_closed_or_full(redirection, status, words):
    command = ["sh", "-c", f'exec "$@" {redirection}', "sh", *COMMAND, *COMMANDS["bench"].split()]
    done = subprocess.run(command, stderr=subprocess.PIPE, text=True, env=without_display())
    assert (done.returncode, words in done.stderr, len(done.stderr.splitlines())) == (status, True, status)


def test_the_clock_ends_countless_games():
    (line,) = lines(*COUNTLESS[:-1], 1, "--seconds", 1)
    assert 0 < line["games"] < 20000


@pytest.mark.slow
def test_ctrl_c_ends_countless_games():
    with subprocess.Popen([*COMMAND, *COUNTLESS], stderr=subprocess.PIPE, env=without_display()) as bench:
        time.sleep(4)
        bench.send_signal(signal.SIGINT)
        assert (bench.communicate(timeout=60)[1], bench.returncode) == (b"", 130)


@pytest.mark.slow
def test_ctrl_c_leaves_alone_a_worker_that_is_still_importing():
    def importing(process):
        return any("numpy" in part.path for part in process.memory_maps())

    options = {"stderr": subprocess.PIPE, "env": without_display()}
    with subprocess.Popen([*COMMAND, *COUNTLESS, "--seconds", "5"], **options) as bench:
        workers = []
        while not workers and bench.poll() is None:
            children = psutil.Process(bench.pid).children()
            workers = [each for each in children if "--process-name" in each.cmdline() and importing(each)]
        # A terminal signals the parent too, which would race to kill the worker before it could speak.
        workers[0].send_signal(signal.SIGINT)
        errors = bench.communicate(timeout=60)[1]
    assert (b"KeyboardInterrupt" in errors, b"worker died" in errors, bench.returncode) == (False, False, 0)


def test_a_comparison_leaves_out_a_game_that_the_clock_cut():
    done = run(
        "bench", "--agent", "random", "--versus", "lookahead", "--games", 1, "--workers", 1, "--seconds", 3
    )
    assert (done.returncode, done.stdout, "finished a game" in done.stderr) == (1, "", True)


def test_one_game_has_no_interval():
    (line,) = lines(
        "bench", "--agent", "random", "--versus", "random", "--games", 1, "--frames", 5, "--workers", 1
    )
    assert (line["ci95"], line["difference_ci95"]) == (None, None)


def test_a_huge_generation_takes_little_memory(tmp_path):
    settings = RunSettings(
        agent="handa",
        optimiser="pbil",
        fitness="score",
        games=10**6,
        seed=0,
        population=1000,
        connection=ConnectionSettings(),
        params={"avoid_x1": 8},
        tune=("avoid_x1",),
    )
    drawn = []
    tracemalloc.start()
    with claim_run(tmp_path, settings, AGENTS["handa"]):
        stored = StoredRun(tmp_path, AGENTS["handa"])
        stored.open_for_writing(settings)
        list(Evolution(stored, lambda jobs: drawn.append(next(jobs)) or []).evolve(1))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (len(drawn), peak < 200e6) == (1, True)
