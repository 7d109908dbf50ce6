"""Users' own agents, in every command and from Python."""

import shutil
import subprocess
import sys

import pytest

import mspacbot
from harness.support import (
    EXAMPLES,
    assert_refused,
    cluster,
    ghost_at,
    lines,
    maze_of,
    maze_pictures,
    run,
    situation,
    without_display,
)
from mspacbot import Bot, Membership, Parameter, Stick, Votes, evaluate
from mspacbot.display.snapshots import SnapshotMaker
from mspacbot.emulators.connection import Frame
from mspacbot.loop import Step
from mspacbot.maze import LEFT
from mspacbot.maze.search import UNREACHABLE
from mspacbot.model import Actor

GREEDY, FRUIT_LOVER = f"{EXAMPLES}/greedy.py:Greedy", f"{EXAMPLES}/fruit_rule.py:FruitLover"
SHORT = ["--games", 2, "--frames", 600]
TELLTALE = """
import pathlib
pathlib.Path(__file__).with_name("imported").touch()
from mspacbot import Parameter

class Tiny:
    parameters = [Parameter("$whim_$", 1, 0, 2)]

    def decide(self, situation):
        print("thinking")
        return situation.ways[0]
"""


@pytest.mark.slow
def test_the_example_is_benched_alike_here_on_workers_and_on_a_cluster(tmp_path):
    here = [game.score for game in evaluate(GREEDY, seeds=[0, 1], frames=600, workers=1)]
    assert min(here) > 200
    assert lines("bench", "--agent", GREEDY, *SHORT, "--workers", 2)[0]["scores"] == here
    with cluster(tmp_path, 1) as (address, _):  # its worker cannot import the module
        (line,) = lines("bench", "--agent", "greedy:Greedy", *SHORT, "--scheduler", address, cwd=EXAMPLES)
    assert line["scores"] == here


@pytest.mark.parametrize(("agent", "plot"), [(GREEDY, "parameters.png"), (FRUIT_LOVER, "memberships.png")])
def test_the_examples_are_evolved_and_plotted(tmp_path, agent, plot):
    lines(
        "evolve",
        tmp_path,
        "--agent",
        agent,
        "--games",
        1,
        "--frames",
        400,
        "--generations",
        1,
        "--workers",
        1,
        plots=True,
    )
    assert (tmp_path / plot).read_bytes().startswith(b"\x89PNG")
    assert Bot(agent, params=tmp_path).act(maze_pictures()[0]) is not Stick.NOOP


@pytest.mark.parametrize("example", ["tune_with_optuna.py", "gym_random.py"])
@pytest.mark.slow
def test_the_example_scripts_score(example):
    assert float(subprocess.check_output([sys.executable, EXAMPLES / example], env=without_display())) > 0


@pytest.mark.parametrize("example", ["greedy.py", "fruit_rule.py", "tune_with_optuna.py", "gym_random.py"])
def test_the_manual_shows_the_examples_as_they_are(example):
    code = (EXAMPLES / example).read_text().partition('"""\n\n')[2]
    assert f"```python\n{code}```" in (EXAMPLES.parent / "python.md").read_text()


def test_a_fifth_rule_votes_and_keeps_its_row_in_the_view():
    bot, snapshots = Bot(FRUIT_LOVER), SnapshotMaker()
    world = situation(79.5, 163.5, LEFT, dots=[(57.5, 163.5)]).world
    for fruit, stick in (
        (Actor(99.5, 163.5, maze_of().node_at(99.5, 163.5), LEFT), Stick.RIGHT),
        (None, Stick.LEFT),
    ):
        assert bot._compensator.steer(world._replace(fruit=fruit), 1) == stick.direction
        snapshots.see(step := Step(Frame(maze_pictures()[0], 1, 0), stick, world, bot.decision, None))
        assert list(snapshots.make(step).strengths) == ["Avoid", "Chase", "Eat", "Go-Through", "Fruit"]
        assert ("Fruit" in bot.decision.fired) == bool(fruit)


def test_a_file_never_makes_code_run(tmp_path):
    (tmp_path / "mine.py").write_text(TELLTALE)
    agent, short = ["--agent", "mine.py:Tiny"], ["--games", 1, "--frames", 60]
    lines("play", "--emulator", "headless", *agent, *short, "--record", "game", cwd=tmp_path)
    lines("evolve", "run", *agent, *short, "--generations", 1, "--workers", 1, cwd=tmp_path)
    (tmp_path / "imported").unlink()
    for command in (
        ["replay", "game"],
        ["bench", "--params", "run"],
        ["bench", "--versus-params", "run"],
        ["evolve", "run"],
        ["compare", "run"],
    ):
        assert_refused(run(*command, cwd=tmp_path), 2, "mine.py:Tiny")
    assert not (tmp_path / "imported").exists()
    shutil.copy(tmp_path / "mine.py", tmp_path / "run")  # the same agent, from another place
    frames = lines("replay", tmp_path / "game", "--agent", f"{tmp_path}/run/mine.py:Tiny")
    assert all(frame["stick"] == frame["recorded_stick"] for frame in frames)


@pytest.mark.parametrize("workers", [1, 2])
def test_an_agent_that_raises_shows_its_own_traceback(tmp_path, workers):
    (tmp_path / "bad.py").write_text(
        "class Odd(OSError):\n    def __init__(self, a, b): pass\n"
        "class Bad:\n    def decide(self, situation):\n"
        "        if situation.world.score: raise Odd(1, 2)\n        return situation.ways[0]\n"
    )
    done = run("bench", "--agent", "bad.py:Bad", *SHORT, "--workers", workers, cwd=tmp_path)
    assert done.returncode == 1
    assert 'bad.py", line 5, in decide' in done.stderr


def answering(answer):
    return type("Own", (), {"decide": lambda self, situation: answer()})


@pytest.mark.parametrize(
    ("answer", "error", "words"),
    [
        (lambda: "LEFT", TypeError, "answered 'LEFT'"),
        (lambda: None, TypeError, "a Stick or Votes"),
        (lambda: Votes().add("Rule", Stick.UP, float("nan")), ValueError, "finite"),
        (lambda: Votes().add("Rule", [0], 1), TypeError, "not for 0"),
        (lambda: 1 / 0, ZeroDivisionError, "stopped by the agent Own"),
    ],
)
def test_nonsense_is_no_answer(answer, error, words):
    with pytest.raises(error, match=words):
        Bot(answering(answer)).act(maze_pictures()[0])


@pytest.mark.parametrize(
    ("declared", "words"),
    [
        ({"decide": None}, "needs a method decide"),
        ({"parameters": {"fear": 3}}, "list of mspacbot.Parameter"),
        ({"parameters": [Parameter("fear", 30, 0, 10)]}, "fear is 30"),
        ({"parameters": [Parameter("fear", 3, 10, 0)]}, "least below its most"),
        ({"parameters": [Parameter("fear", 3, 0, 10)] * 2}, "twice"),
        ({"memberships": [Membership("Fear", "fear", "steps")]}, "'fear_x1'"),
    ],
)
def test_a_wrong_declaration_is_named(declared, words):
    with pytest.raises(ValueError, match=words):
        Bot(type("Own", (answering(lambda: Stick.UP),), declared))


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("missing.py:Greedy", "Cannot read"),
        (GREEDY.replace(":Greedy", ":greedy"), "Did you mean 'Greedy'"),
        ("no.such.module:Greedy", "no module"),
        ("greedy.py", "FILE.py:CLASS"),
        ("Handa", "Did you mean 'handa'"),
    ],
)
def test_a_wrong_name_is_explained(name, words):
    with pytest.raises(ValueError, match=words):
        Bot(name)


def test_an_object_is_used_as_it_is_and_sees_dots_that_agree():
    class Watcher(mspacbot.Handa):
        ahead = 0

        def decide(self, situation):
            world = situation.world
            assert [situation.maze.node_at(*dot) for dot in world.dots] == world.dot_nodes.tolist()
            self.ahead += len(world.dots) < len(situation.seen.dots)
            if self.ahead > 5:
                raise LookupError
            return super().decide(situation)

    watcher = Watcher({each.name: each.default for each in Watcher.parameters}, 0)
    with pytest.raises(LookupError):
        evaluate(watcher, seeds=[0], frames=600, delay=5)
    assert watcher.ahead == 0  # games play copies
    assert Bot(answering(lambda: Stick.DOWN)()).act(maze_pictures()[0]) is Stick.DOWN


def test_a_class_from_a_notebook_plays_on_workers_with_results_in_order():
    class Onward:
        def decide(self, situation):
            return situation.ways[0]

    games = evaluate(Onward, seeds=[5, 3, 5], frames=50, workers=2, sticky=0.5)
    assert [(game.seed, game.frames, game.end) for game in games] == [
        (seed, 50, "time_limit") for seed in (5, 3, 5)
    ]
    with pytest.raises(ValueError, match="sticky is 2"):
        evaluate(Onward, sticky=2)


def test_steps_go_along_the_maze():
    here, ghost = situation(79.5, 163.5, LEFT), ghost_at(69.5, 163.5)
    assert here.ways == (Stick.LEFT, Stick.RIGHT)
    assert here.steps(ghost) == here.steps((69.5, 163.5), Stick.LEFT) == 10
    assert 50 < here.steps(ghost, Stick.RIGHT) < here.steps(ghost, Stick.UP) == UNREACHABLE
    assert here.towards(ghost) == [Stick.LEFT]


def test_the_tree_search_example_does_far_better_than_chance():
    options = {"seeds": [0], "frames": 1500, "emulator": "simulated", "edition": "arcade", "workers": 1}
    searching, random = (
        evaluate(agent, **options)[0] for agent in (f"{EXAMPLES}/tree_search.py:TreeSearch", "random")
    )
    assert searching.score > max(2 * random.score, 900)


def test_the_policy_that_the_example_trains_in_the_simulator_plays_well_from_pixels():
    """Random play scores about 350."""
    assert (
        int(subprocess.check_output([sys.executable, EXAMPLES / "train_policy.py"], env=without_display()))
        > 1000
    )
