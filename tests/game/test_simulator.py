import pickle
import random
from copy import deepcopy
from dataclasses import replace

import pytest

from mspacbot import Bot, Phase, Simulator, Stick, evaluate
from mspacbot.editions.arcade import EDITION as ARCADE
from mspacbot.game.play import begin_game
from mspacbot.replay import describe

GAMES = [(edition, level) for edition in ("atari", "arcade") for level in (1, 4, 8, 11, 30)]


def steps(game, count, seed=0):
    """Handa's rules play, and are now and then overruled at random. Yields the points and the World."""
    bot, rng, stick = Bot("handa", game.edition.name), random.Random(seed), Stick.NOOP
    for _ in range(count):
        points = game.step(rng.choice(list(Stick)) if rng.random() < 0.1 else stick, 2)
        stick = bot.act_in(game, 2)
        yield points, bot.world


@pytest.mark.parametrize(("edition", "level"), GAMES)
def test_nobody_enters_a_wall_and_the_score_is_the_sum_of_what_was_eaten(edition, level):
    game = Simulator(edition, seed=level, level=level)
    before, ghosts = game.world, 0
    for points, world in steps(game, 1200):
        for each in filter(None, (world.pacman, world.fruit, *(g for g in world.ghosts if not g.in_pen))):
            x, y = world.maze.points[world.maze.node_at(each.x, each.y)]
            assert abs(x - each.x) % 255 + abs(y - each.y) <= (4 if each is world.pacman else 1)
        if world.level == before.level:
            pills = len(before.pills) - len(world.pills)
            eaten = 10 * (len(before.dots) - len(world.dots)) + 50 * pills
            ghosts = 0 if pills else ghosts
            for _ in (
                new for old, new in zip(before.ghosts, world.ghosts, strict=True) if new.eaten > old.eaten
            ):
                eaten, ghosts = eaten + (200 << ghosts), ghosts + 1
            her, fruit = world.pacman, before.fruit
            if fruit and not world.fruit and abs(her.x - fruit.x) + abs(her.y - fruit.y) < 9:
                eaten += game.edition.prize_points[before.prize] * (points > eaten)
            assert points == eaten == world.score - before.score
        before = world
    assert before.score > 500


@pytest.mark.parametrize(
    ("edition", "level", "points", "frames"),
    [
        ("atari", 1, 257_210, 200_178),
        ("atari", 9, 65_990, 98_981),
        ("arcade", 1, 116_530, 110_422),
        ("arcade", 9, 48_660, 56_740),
        ("arcade", 21, 33_270, 43_159),
    ],
)
def test_seeded_games_go_exactly_as_they_did(edition, level, points, frames):
    """Any change to a rule of the game changes these totals. If it is meant, write in the new ones."""
    games = evaluate("handa", seeds=range(10), workers=1, emulator="simulated", edition=edition, level=level)
    assert (sum(game.score for game in games), sum(game.frames for game in games)) == (points, frames)


@pytest.mark.parametrize("edition", ["atari", "arcade"])
@pytest.mark.parametrize("copy", [Simulator.copy, deepcopy, lambda game: pickle.loads(pickle.dumps(game))])
def test_a_copy_goes_on_exactly_as_its_original(edition, copy):
    game = Simulator(edition, seed=5)
    list(steps(game, 40))
    twin, other = copy(game), game.copy(seed=1)
    one, two, three = ([describe(world) for _, world in steps(each, 200)] for each in (game, twin, other))
    assert one == two != three


@pytest.mark.parametrize("edition", ["atari", "arcade"])
def test_a_game_ends_at_her_third_death_and_then_stands_still(edition):
    game, phases = Simulator(edition), []
    assert (game.world.phase, game.world.lives, game.over) == (Phase.PLAYING, 2, False)
    while not game.over:
        game.step(Stick.NOOP, 20)
        phases += [game.world.phase] * (phases[-1:] != [game.world.phase])
    assert (phases.count(Phase.LIFE_LOST), phases[-1], game.step(Stick.UP, 99)) == (3, Phase.GAME_OVER, 0)


def test_learnt_speeds_and_times_are_figures_in_the_state():
    fast = replace(
        ARCADE, speeds=lambda level: ARCADE.speeds(level)._replace(clear=1.25), edible_frames=lambda level: 77
    )
    game = Simulator.at(Simulator("arcade").states, fast)
    begin_game(game.states, 0, game.setups, 0, 1)
    game.states["food"], game.states["pause"] = False, 1
    game.step(Stick.LEFT, 17)
    assert (111.5 - game.world.pacman.x, game.states["figures"]["edible_frames"]) == (40, 77)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Simulator("arcad"), "Did you mean 'arcade'"),
        (lambda: Simulator(None), "edition"),
        (lambda: Simulator(seed=-1), "seed is -1"),
        (lambda: Simulator(level=0), "level is 0"),
        (lambda: Simulator(level="3"), "level is '3'"),
        (lambda: Simulator().copy(seed=0.5), "seed is 0.5"),
        (lambda: Simulator().step("LEFT"), "give a Stick"),
        (lambda: Simulator().step(Stick.UP, 0), "frames is 0"),
        (lambda: Simulator().step(Stick.UP, True), "frames is True"),
        (lambda: Bot("random").simulator(), "did not show her"),
    ],
)
def test_bad_arguments_are_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
