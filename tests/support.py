"""What many tests share."""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from ground_truth import OpenCartridge
from mspacbot import Bot, Situation
from mspacbot.editions.atari import EDITION as ATARI
from mspacbot.maze import LEFT
from mspacbot.model import Actor, Decision, Ghost, Phase, World

ROOT = Path(__file__).parents[1]
CLIPS = ROOT / "tests" / "recordings"
EXAMPLES = ROOT / "docs" / "examples"
RELEASED = ROOT / "tests" / "released" / "7391e0e"
COMMAND = [sys.executable, "-m", "mspacbot"]
_WITHOUT_PLOTS = [sys.executable, str(ROOT / "tests" / "without_plots.py")]
# A window's frames are counted by the clock, so the cut leaves room for an emulator at a fifth of its speed.
FRAMES_TO_SCORE = 1500


def without_display():
    return {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "WAYLAND_DISPLAY")}


def run(*arguments, env=None, timeout=200, plots=False, **options):
    """With no display unless `env` gives one, so that no test can type on the developer's desktop."""
    program = _WITHOUT_PLOTS if arguments[:1] == ("evolve",) and not plots else COMMAND
    command = [*program, *map(str, arguments)]
    return subprocess.run(
        command, capture_output=True, text=True, env=env or without_display(), timeout=timeout, **options
    )


def lines(*arguments, **options):
    done = run(*arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def assert_refused(done, status, *words):
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    for word in words:
        assert word in done.stderr.splitlines()[-1]


def require(*programs):
    for program in programs:
        if not shutil.which(program, path=os.environ["PATH"] + os.pathsep + "/usr/games"):
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{program} is not installed")


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value


def _heed_hangups():
    signal.signal(signal.SIGHUP, signal.SIG_DFL)  # under nohup the bot would inherit "ignore"


@contextmanager
def playing(*arguments):
    """The bot, on the display that DISPLAY names."""
    command = [*COMMAND, *map(str, arguments), "--json"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, preexec_fn=_heed_hangups
    ) as bot:
        try:
            yield bot
        finally:
            bot.kill()


@contextmanager
def cluster(folder, count):
    """A Dask scheduler's address on loopback, and its workers' processes."""

    def dask(*arguments):
        command = [
            sys.executable,
            "-m",
            "dask",
            *map(str, arguments),
            "--host",
            "127.0.0.1",
            "--no-dashboard",
        ]
        process = stack.enter_context(
            subprocess.Popen([*command, "--dashboard-address", "127.0.0.1:0"], stderr=subprocess.DEVNULL)
        )
        stack.callback(process.kill)
        return process

    with ExitStack() as stack:
        contact = folder / "scheduler.json"
        dask("scheduler", "--port", 0, "--scheduler-file", contact)
        wait_for(lambda: contact.exists() and contact.read_text().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        yield address, [dask("worker", address, "--nthreads", 1, "--no-nanny") for _ in range(count)]


def hear(bot, words):
    """Read the bot's messages up to one with these words."""
    timer, heard = threading.Timer(60, bot.kill), []
    timer.start()
    try:
        while not heard or words not in heard[-1]:
            heard.append(bot.stderr.readline())
            assert heard[-1], f"it never said {words!r}, only {heard}"
    finally:
        timer.cancel()


def wait_until_steering(bystander):
    wait_for(bystander.any_key_down)
    time.sleep(0.7)  # that may have been the start key
    wait_for(bystander.any_key_down)


@cache
def maze_pictures():
    """The start of each of the four mazes."""
    game, pictures = OpenCartridge(), []
    for maze in range(4):
        while game.truth().maze != maze:
            game.end_level_at_next_dot()
            game.step("LEFT")
        pictures.append(game.step(frames=4))
    return pictures


@cache
def maze_of(number=0):
    bot = Bot()
    bot.act(maze_pictures()[number])
    return bot.world.maze


def ghost_at(x, y, heading=LEFT, **state):
    return Ghost(x, y, maze_of().node_at(x, y), heading, "red", speed=0.68, **state)


def situation(x, y, heading, ghosts=(), dots=(), pills=(), **fields):
    """On the first maze."""
    maze = maze_of()
    her = Actor(x, y, maze.node_at(x, y), heading)
    assert maze.points[her.node] == (x, y)
    dot_nodes, pill_nodes = (
        np.array([maze.node_at(*place) for place in food], np.int64) for food in (dots, pills)
    )
    world = World(
        Phase.PLAYING,
        pacman=her,
        ghosts=tuple(ghosts),
        dots=tuple(dots),
        pills=tuple(pills),
        maze=maze,
        dot_nodes=dot_nodes,
        pill_nodes=pill_nodes,
        **fields,
    )
    return Situation(world, ATARI)


def ask(agent, situation):
    votes = agent.decide(situation)
    return Decision(votes.winner(situation.ways).direction, votes.strengths)
