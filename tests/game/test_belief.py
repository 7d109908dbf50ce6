"""The belief is shown only the Worlds of a simulated game, and must forecast that game."""

import itertools
import random
from collections import deque
from dataclasses import replace

import numpy as np
import pytest

from harness.ground_truth import OpenCartridge
from mspacbot import Bot, Phase, Simulator, Stick
from mspacbot.editions.arcade import EDITION
from mspacbot.game.belief import Belief
from mspacbot.game.state import CYAN, GHOST_SPEED, OUT, READY, RED, WAITING
from mspacbot.maze import RIGHT, UP

LEARNT = replace(EDITION)


def watched(game, frames, lag=1):
    """Yield the belief after each picture. Handa's rules play, and their keys are `lag` frames late."""
    bot, belief, keys = Bot("handa", "arcade"), Belief(), deque([Stick.NOOP] * (lag + 1))
    for _ in range(frames):
        game.step(keys.popleft())
        keys.append(bot.act_in(game, 1))
        belief.see(bot.world, game.edition, 1, 0)
        belief.keys.append(keys[-1].direction)
        yield belief


def from_ready(level):
    """The game has no pills, which would stop its clock."""
    game = Simulator("arcade", 3, level)
    board = game.edition.board(game.edition.schedule.maze_of(level))
    game.states["food"][0, np.flatnonzero(board.is_pill)] = False
    game.states["phase"], game.states["pause"] = READY, 3
    return game


def hidden(game):
    state = game.states[0]
    return int(state["mode_clock"]), int(state["fast_red"]), state["movers"]["status"][:4].tolist()


@pytest.mark.parametrize(("level", "lag"), [(1, 0), (5, 1), (21, 3)])
def test_it_finds_the_lag_and_forecasts_chasing_ghosts_for_a_second(level, lag):
    game, right = from_ready(level), []
    for belief in itertools.islice(watched(game, 2400, lag), 500, None, 20):
        world = game.world
        if world.phase is Phase.PLAYING and all(g.dangerous for g in world.ghosts) and hidden(game)[0] > 420:
            pair = belief.simulator(0, as_key_lands=False), game.copy()
            for each in pair:
                each.step(Stick.NOOP, 60)
            right += [
                np.allclose(a[:2], b[:2], atol=2)
                for a, b in zip(*(g.world.ghosts for g in pair), strict=True)
            ]
    assert (belief.lag, len(right) > 40, np.mean(right) > 0.9) == (lag, True, True)


def test_it_keeps_the_clock_and_the_pen_from_the_start_of_a_life():
    game = from_ready(1)
    for belief in itertools.islice(watched(game, 600), 10, None, 50):
        (clock, *rest), (true_clock, *true_rest) = (
            hidden(belief.simulator(0, as_key_lands=False)),
            hidden(game),
        )
        assert (clock, rest) == (pytest.approx(true_clock, abs=2), true_rest)


def test_a_reversal_that_comes_early_puts_the_clock_right():
    game = from_ready(3)
    game.states["mode_clock"] = 270
    *_, belief = watched(game, 175)
    assert hidden(belief.simulator(0, as_key_lands=False))[0] == pytest.approx(hidden(game)[0], abs=16)


def test_a_red_ghost_that_is_fast_before_its_time_is_noticed():
    game, stages = from_ready(3), []
    for frame, belief in enumerate(watched(game, 900)):
        game.states["fast_red"] = frame > 550
        stages.append(hidden(belief.simulator(0, as_key_lands=False))[1])
    assert (set(stages[:550]), stages[-1]) == ({0}, 1)


def test_ghosts_with_the_right_speed_in_another_rhythm_do_not_make_red_seem_fast():
    game, ticks = from_ready(5), "11010110010110101010110110110101"
    game.states["figures"]["patterns"][0, GHOST_SPEED] = int(ticks[::-1], 4)
    stages = []
    for frame, belief in enumerate(watched(game, 1400)):
        game.states["fast_red"] = frame > 450
        if frame > 600 and game.states["deaths"] == 0:
            stages.append(hidden(belief.simulator(0, as_key_lands=False))[1])
    assert (len(stages) > 300, set(stages)) == (True, {1})


@pytest.mark.parametrize("across_the_lane", [0, 1])
@pytest.mark.parametrize(("pictures", "goes_on"), [(2, True), (6, False)])
def test_if_a_key_against_a_wall_stops_her_she_is_believed_to_stay(pictures, goes_on, across_the_lane):
    game, belief = from_ready(1), Belief()
    for _ in range(12):
        game.step(Stick.LEFT)
        belief.see(game.world, game.edition, 1, 0)
        belief.keys.append(UP)
    her = game.world.pacman
    for _ in range(pictures):
        belief.see(game.world._replace(pacman=her._replace(y=her.y + across_the_lane)), game.edition, 1, 0)
        belief.keys.append(UP)
    forecast = belief.simulator(0, as_key_lands=False)
    forecast.step(Stick.UP, 4)
    assert (forecast.world.pacman.x < her.x) == goes_on


@pytest.mark.parametrize(("x", "believed"), [(5.5, 251), (11.5, 11)])
def test_red_that_jumps_to_the_edge_of_the_screen_is_doubted_since_it_may_be_her_bow(x, believed):
    game, belief = Simulator("arcade", 0, 21), Belief()
    maze = game.world.maze
    y = next(y for x, y in maze.points if x > 230)
    for seen in (251.5, 251.5, x):
        red = game.world.ghosts[0]._replace(x=seen, y=y, node=maze.node_at(seen, y), heading=RIGHT)
        belief.see(game.world._replace(ghosts=(red, *game.world.ghosts[1:])), game.edition, 1, 0)
    assert belief.simulator(0, as_key_lands=False).states["movers"]["x"][0, RED] == pytest.approx(
        believed, abs=2
    )


@pytest.mark.parametrize(("wrong_turns", "least", "most"), [(10, 0.96, 1), (45, 0.6, 0.8)])
def test_a_minute_later_a_few_wrong_turns_are_forgotten_but_not_many(wrong_turns, least, most):
    game, belief = from_ready(1), Belief()
    belief._evidence["wrong_turns"] = wrong_turns
    for _ in range(3600):
        belief.see(game.world, game.edition, 1, 0)
    assert least < belief.foreseen < most


def test_a_ghost_that_stays_in_the_pen_beyond_its_count_is_believed_to_wait():
    game = from_ready(3)
    game.states["figures"]["pen_dots"][0, CYAN] = 200
    *_, belief = watched(game, 150)
    assert belief.simulator(0, as_key_lands=False).states["movers"]["status"][0, CYAN] == WAITING


def test_a_bot_on_the_cartridge_gives_a_simulator_that_begins_at_its_picture():
    cartridge, bot, stick = OpenCartridge(1), Bot("handa"), "NOOP"
    for _ in range(900):
        stick = bot.act(cartridge.step(stick)).name
    seen, world = bot.world, bot.simulator().world
    assert (world.score, world.dots, world.pills, world.lives) == (
        seen.score,
        seen.dots,
        seen.pills,
        seen.lives,
    )
    assert {g.name: g.node for g in world.ghosts if not (g.in_pen or g.eaten)} == {
        g.name: g.node for g in seen.ghosts if not (g.in_pen or g.eaten)
    }
    assert (world.pacman.node, world.phase) == (seen.pacman.node, Phase.PLAYING)
    situation = bot.situation
    assert situation.measures(situation.ways[0])["dots_left"] == len(situation.world.dots)
    assert situation.observation[1] == pytest.approx(seen.pacman.x / 160)


def test_however_wrong_the_worlds_nobody_is_believed_to_be_in_a_wall():
    """Sprites jump about, the maze is not the level's, and speeds are learnt anew."""
    rng, belief, game = random.Random(0), Belief(), Simulator("arcade", 0, 3)
    world, maze = game.world._replace(level=1), game.world.maze

    def astray(actor):
        x, y = maze.points[rng.randrange(len(maze.points))] if rng.random() < 0.1 else actor[:2]
        x, y = (x + rng.randint(-2, 2)) % 256, y + rng.randint(-2, 2)
        node = maze.node_at(x, y)
        y = y if abs(y - maze.points[node][1]) < 3 else maze.points[node][1]
        return actor._replace(x=x, y=y, node=node, heading=rng.randint(-1, 3))

    for frame in range(1500):
        ghosts = [
            astray(ghost)._replace(
                in_pen=False, eyes=rng.randint(-1, 3), edible=rng.random() < 0.1, eaten=rng.random() < 0.1
            )
            for ghost in world.ghosts
        ]
        world = world._replace(pacman=astray(world.pacman), fruit=astray(world.pacman), ghosts=tuple(ghosts))
        belief.see(world, game.edition if frame < 700 else LEARNT, 1, 0)
        belief.keys.append(rng.randint(-1, 3))
        later = belief.simulator(frame, as_key_lands=True)
        later.step(rng.choice(list(Stick)), 30)
        movers = later.states["movers"][0]
        exits = later.setups["mazes"]["exits"][0, 1][movers["y"] // 8 * 32 + movers["x"] // 8]
        assert later.world.maze is maze
        assert all(exits[movers["status"] == OUT])
