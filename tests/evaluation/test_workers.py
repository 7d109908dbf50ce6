"""`evaluate` within other people's programs, and what `bench` counts."""

import json
import multiprocessing
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from mspacbot import evaluate
from mspacbot.cli.app import parse
from mspacbot.evaluation import jobs
from mspacbot.evaluation.workers import open_workers

IN_A_DAEMON = """
import multiprocessing
from functools import partial
from mspacbot import evaluate
with multiprocessing.get_context("spawn").Pool(1) as pool:
    print([game.frames for game in pool.apply(partial(evaluate, "random", None, [0, 1], 50, 2))])
"""


def test_a_process_that_the_caller_starts_meanwhile_is_left_alive():
    theirs = multiprocessing.get_context("spawn").Process(target=time.sleep, args=(60,))
    with open_workers(2) as play:
        assert list(play([])) == []  # the pool now exists
        theirs.start()
    try:
        theirs.join(0.3)
        assert theirs.is_alive()
    finally:
        theirs.kill()


def test_a_pool_that_closes_leaves_another_pools_workers_alone(caplog):
    with ThreadPoolExecutor(2) as threads:  # as Optuna's n_jobs=2 does
        short, long = threads.map(lambda frames: evaluate("random", None, [0, 1], frames, 2), (10, 900))
    assert ([game.frames for game in short + long], caplog.messages) == ([10, 10, 900, 900], [])


def test_a_daemonic_process_plays_by_itself():
    assert (
        subprocess.check_output([sys.executable, "-c", IN_A_DAEMON], text=True, timeout=100) == "[50, 50]\n"
    )


def test_bench_counts_stalled_games_apart_from_cut_ones(monkeypatch, capfd):
    counts = []
    for stall in (2, 3600):
        monkeypatch.setattr(jobs, "STALL_FRAMES", stall)
        parse(["bench", "--agent", "random", "--games", "2", "--frames", "400", "--workers", "1", "--json"])[
            0
        ]()
        line = json.loads(capfd.readouterr().out)
        counts.append((line["cut_short"], line["stalled"]))
    assert counts == [(2, 2), (2, 0)]
