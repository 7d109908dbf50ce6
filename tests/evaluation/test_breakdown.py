from pathlib import Path

import pytest

from harness.support import ghost_at, lines, situation
from mspacbot.editions.atari import EDITION as ATARI
from mspacbot.emulators.connection import Frame
from mspacbot.evaluation.breakdown import BreakdownWatcher
from mspacbot.evaluation.deaths import cause_of_death
from mspacbot.evaluation.points import split_gain
from mspacbot.loop import Step
from mspacbot.maze import RIGHT
from mspacbot.model import Stick


def test_points_add_up_and_each_death_is_recorded(tmp_path):
    (line,) = lines("bench", "--agent", "random", "--games", 1, "--deaths", tmp_path / "morts")
    breakdown = line["breakdown"]
    assert sum(breakdown["points"].values()) == line["mean"]
    assert breakdown["points"]["dots"] >= 100
    deaths = breakdown["by_game"][0]["deaths"]
    assert len(deaths) == sum(breakdown["deaths"].values()) == 3 + (line["mean"] >= 10_000)
    assert sorted(Path(death["recording"]) for death in deaths) == sorted((tmp_path / "morts").iterdir())
    for death in deaths[0], deaths[-1]:
        assert lines("replay", death["recording"])[-1]["death"] == death["cause"]


def last_steps(before, after, stick=Stick.RIGHT):
    worlds = [situation(49.5, 163.5, RIGHT, ghosts).world for ghosts in (before, after)]
    return [Step(Frame(None, 1, 0), stick, world, None, None) for world in worlds for _ in range(10)]


TOUCHING, COMING = ghost_at(53.5, 163.5), ghost_at(57.5, 163.5)
BEHIND = ghost_at(37.5, 163.5, RIGHT)._replace(name="pink")


@pytest.mark.parametrize(
    ("cause", "steps"),
    [
        ("misread", ([ghost_at(93.5, 163.5)], [TOUCHING])),
        ("edible time ran out", ([COMING._replace(edible=True)], [TOUCHING])),
        ("pen exit", ([COMING._replace(in_pen=True)], [TOUCHING])),
        ("pincer", ([COMING, BEHIND], [TOUCHING, BEHIND])),
        ("delay", ([COMING], [TOUCHING], Stick.LEFT)),
        ("other", ([COMING], [TOUCHING])),
    ],
)
def test_causes_of_death(cause, steps):
    assert cause_of_death(last_steps(*steps), delay=None) == cause
    assert cause_of_death(last_steps(*steps), delay=0) == cause.replace("delay", "other")


@pytest.mark.parametrize(("elapsed", "cause"), [(1, "misread"), (3, "other")])
def test_a_ghost_that_skipped_frames_have_hidden_is_not_misread(elapsed, cause):
    last_seen = [ghost_at(93.5, 163.5)]
    steps = [step._replace(frame=Frame(None, elapsed, 0)) for step in last_steps(last_seen, last_seen)]
    assert cause_of_death(steps, delay=0) == cause


def test_edible_time_goes_by_level_and_not_by_fruit():
    assert [ATARI.edible_frames(level) for level in (1, 2, 7, 8, 20)] == [488, 424, 104, 56, 56]


@pytest.mark.parametrize(
    ("gain", "prize_shown", "edible_frames", "fruit", "ghosts"),
    [
        (1600, 100, 60, 0, 1600),
        (400, 200, 60, 0, 400),
        (200, 100, 60, 0, 200),
        (110, 100, 60, 100, 0),
        (700, 500, 60, 500, 200),
        (500, 700, 0, 500, 0),
        (700, 100, 0, 700, 0),
    ],
)
def test_points_won_beside_the_fruit_go_to_their_source(gain, prize_shown, edible_frames, fruit, ghosts):
    world, prize = situation(49.5, 163.5, RIGHT, []).world, ATARI.prize_points.index(prize_shown)
    before = world._replace(fruit=world.pacman, prize=prize, edible_frames=edible_frames)
    points = split_gain(gain, before, ATARI)
    assert (points["fruit"], points["ghosts"]) == (fruit, ghosts)


@pytest.mark.parametrize(("prize", "source"), [(2000, "fruit"), (200, "ghosts")])
def test_points_that_no_ghost_gives_are_for_a_hidden_fruit(prize, source):
    world = situation(49.5, 163.5, RIGHT, []).world
    before = world._replace(fruit=None, prize=ATARI.prize_points.index(prize), edible_frames=60)
    assert split_gain(prize, before, ATARI)[source] == prize


def test_points_that_were_misread_are_taken_back():
    breakdown, (step, *_) = BreakdownWatcher(ATARI, 0, lambda *_: None), last_steps([], [])
    for score in (0, 10, 1010, 410):
        breakdown.see(step._replace(world=step.world._replace(score=score, edible_frames=100)))
    assert (breakdown.breakdown.points["dots"], breakdown.breakdown.points["ghosts"]) == (10, 400)
