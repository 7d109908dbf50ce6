"""What many tests share."""

import gc
import importlib
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest

from harness.ground_truth import OpenCartridge
from mspacbot import Bot, Situation, evaluate
from mspacbot.agents import AGENTS
from mspacbot.agents.parameter_files import load_params
from mspacbot.cli.main import main
from mspacbot.editions.atari import EDITION as ATARI
from mspacbot.emulators import choosing
from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.evaluation.players import choose_player
from mspacbot.evaluation.warm_up import warm_up
from mspacbot.maze import LEFT
from mspacbot.model import Actor, Decision, Ghost, Phase, World
from mspacbot.options.commands import METHODS

ROOT = Path(__file__).parents[2]
CLIPS = ROOT / "tests" / "recordings"
EXAMPLES = ROOT / "docs" / "examples"
RELEASED = ROOT / "tests" / "released" / "7391e0e"
COMMAND = [sys.executable, "-m", "mspacbot"]
# A window's frames are counted by the clock, so the cut leaves room for an emulator at a third of its speed.
FRAMES_TO_SCORE = 1000
slow = partial(pytest.param, marks=pytest.mark.slow)


def without_display():
    return {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "WAYLAND_DISPLAY")}


@cache
def _load_kernels():
    for name in ("play", "replay", "bench", "evolve", "compare", "calibrate"):
        importlib.import_module(f"mspacbot.cli.{name}")
    importlib.import_module("mspacbot.display.run_files")
    for agent in ("lookahead", "handa"):
        warm_up(choose_player(agent, None), ConnectionSettings())
    evaluate("handa", seeds=[0], frames=300, emulator="simulated")


def _be_the_command(arguments, env, plots, inherited):
    gc.freeze()  # a collection would copy every page that the fork shares
    for descriptor in set(os.listdir("/proc/self/fd")) - inherited:  # Popen waits for one of these to close
        with suppress(OSError):
            os.close(int(descriptor))
    os.environ.clear()
    os.environ.update(env)
    tempfile.tempdir, sys.argv = None, ["mspacbot", *arguments]
    signal.signal(signal.SIGHUP, signal.SIG_DFL)  # under nohup the bot would inherit "ignore"
    signal.signal(signal.SIGPIPE, signal.SIG_IGN)  # as Python has it, and Popen has undone
    sys.stdout = sys.__stdout__ = open(1, "w", closefd=False)  # noqa: SIM115
    sys.stderr = sys.__stderr__ = open(2, "w", buffering=1, closefd=False)  # noqa: SIM115
    # A command gets one worker and a short report unless the test asks for more, since both are slow.
    choosing._usable_cores = lambda: 1
    METHODS.update(
        {name: each._replace(final_games=2) for name, each in METHODS.items() if name != "--discover"}
    )
    if arguments[:1] == ["evolve"] and not plots:  # Plots are half the cost of a short run.
        run_files = sys.modules["mspacbot.display.run_files"]
        run_files.plots = run_files.rule_plots = Mock()
    status = 70
    try:
        status = main()
    except BaseException:
        traceback.print_exc()
    gc.collect()  # This frees a pool's semaphores, as the interpreter's exit would.
    os._exit(status)


def start(*arguments, env=None, plots=False, fresh=False, **options):
    """Start a command in a fork of this process, which has numba loaded, or with `fresh` in a new Python.

    It has no display unless `env` gives one, so that no test can type on the developer's desktop.
    """
    arguments, env = [*map(str, arguments)], dict(env or without_display())
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options}
    if not (fresh or "preexec_fn" in options):
        _load_kernels()
        options["preexec_fn"] = partial(_be_the_command, arguments, env, plots, _open_descriptors())
    return subprocess.Popen([*COMMAND, *arguments], env=env, **options)


def _open_descriptors():
    return {name for name in os.listdir("/proc/self/fd") if os.path.exists(f"/proc/self/fd/{name}")}


def run(*arguments, timeout=200, **options):
    with start(*arguments, **options) as command:
        try:
            output = command.communicate(timeout=timeout)
        finally:
            command.kill()
    return subprocess.CompletedProcess(arguments, command.returncode, *output)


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


def needs_pictures(folder):
    """Return a mark that skips the tests of other people's pictures without them, except under CI=true."""
    may_skip = not folder.is_dir() and os.environ.get("CI") != "true"
    return pytest.mark.skipif(may_skip, reason=f"the pictures are not in {folder}")


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value


@contextmanager
def playing(*arguments):
    """Run the bot on the display that DISPLAY names."""
    with start(*arguments, "--json", env=os.environ) as bot:
        try:
            yield bot
        finally:
            bot.kill()


@contextmanager
def cluster(folder, count):
    """Start a Dask cluster on loopback, and yield its scheduler's address and its workers' processes."""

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
    """Return a picture of the start of each of the four mazes."""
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
    """Return a Situation on the Atari's first maze."""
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


def built(agent, params=None):
    return AGENTS[agent].build(load_params(agent, params), 0)


def ask(agent, situation):
    votes = agent.decide(situation)
    return Decision(votes.winner(situation.ways).direction, votes.strengths)
