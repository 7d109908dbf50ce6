from itertools import pairwise

import pytest

from harness.ground_truth import OpenCartridge
from mspacbot import Bot
from mspacbot.model import Point
from mspacbot.vision.tracking.tracks import separation


@pytest.fixture(scope="module")
def played():
    game, bot, steps = OpenCartridge(), Bot("lookahead"), []
    picture = game.step()
    for _ in range(1500):
        stick = bot.act(picture)
        steps.append((bot.world, bot.planner))
        picture = game.step(stick.name)
    return [(world, planner) for world, planner in steps if world.phase == "playing"]


def gap(world, one, other):
    return separation(world.maze, Point(*one[:2]), Point(*other[:2]))


def test_the_route_runs_on_from_her_and_is_mostly_where_she_goes(played):
    kept = []
    for (world, planner), (later, _) in zip(played[::20], played[18::20], strict=False):
        route, soon, _ = planner()
        assert gap(world, route[0], world.pacman) < 14
        assert all(gap(world, one, other) <= 4 for one, other in pairwise(route))
        assert 0 < soon < len(route)
        kept.append(min(gap(world, later.pacman, place) for place in route[5:soon]) <= 4)
    assert sum(kept) > 0.6 * len(kept)


def test_the_ghosts_mostly_come_where_they_were_expected(played):
    expected, unmoved = [], []
    for (world, planner), (later, _) in zip(played[::20], played[60::20], strict=False):
        for now, then in zip(world.ghosts, later.ghosts, strict=False):
            if now.dangerous and then.dangerous:
                ends = [path[-1] for name, _, path in planner().ghosts if name == now.name]
                expected.append(min(gap(world, then, end) for end in ends) <= 10)
                unmoved.append(gap(world, then, now) <= 10)
    assert sum(unmoved) < 0.2 * len(unmoved)
    assert sum(expected) > 0.7 * len(expected) > 20
