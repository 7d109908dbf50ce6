"""The score and the level, where the screen does not simply show them."""

import itertools

import pytest

from harness.drawn_arcade import draw
from harness.ground_truth import DOTS_EATEN, FRUIT_X, FRUIT_Y, GHOST_X, GHOST_Y, HER_X, HER_Y, OpenCartridge
from mspacbot import Bot
from mspacbot.vision.tracking.score import ScoreKeeper


def changes(values):
    return [value for value, _ in itertools.groupby(values)]


def watch(bot, game, frames, way="LEFT"):
    return [(bot.act(game.step(way)), bot.world)[1] for _ in range(frames)]


def clear_level(bot, game):
    """She starts beside a dot, which is made the last."""
    game.end_level_at_next_dot()
    while game.truth().ram[DOTS_EATEN]:
        watch(bot, game, 1)
    return watch(bot, game, 20)[-1]


@pytest.mark.parametrize("mode", [1, 2, 3, 0], ids=["one ghost", "two", "three", "four"])
def test_levels_with_any_number_of_ghosts(mode):
    bot, game = Bot("random"), OpenCartridge()
    game.ale.setMode(mode)
    game.ale.reset_game()
    seen = [watch(bot, game, 20)[-1], *(clear_level(bot, game) for _ in range(9))]
    assert [world.level for world in seen] == list(range(1, 11))
    assert [world.prize for world in seen[:7]] == list(range(7))
    game.ale.reset_game()
    assert (watch(bot, game, 20)[-1].level, clear_level(bot, game).level) == (1, 2)
    game.ale.reset_game()  # the maze stays the same
    assert watch(bot, game, 20)[-1].level == 1


def at_score(score):
    bot, game = Bot("random"), OpenCartridge()
    game.set_score(score)
    watch(bot, game, 20)
    return bot, game


def test_the_score_counts_on_through_the_roll_over():
    bot, game = at_score(999_980)
    seen = watch(bot, game, 340)
    assert changes(world.score for world in seen)[:4] == [999_980, 999_990, 1_000_000, 1_000_010]
    assert changes(world.phase for world in seen) == ["ready", "playing"]
    game.set_score(3450)
    assert watch(bot, game, 4)[-1].score == 1_003_450


def test_a_roll_over_to_exactly_nothing_keeps_the_level():
    bot, game = at_score(0)
    for _ in range(8):
        clear_level(bot, game)
    game.set_score(999_990)
    seen = [*watch(bot, game, 5), clear_level(bot, game)]
    assert (seen[-2].score, seen[-2].level) == (999_990, 9)
    assert (seen[-1].score, seen[-1].level, seen[-1].phase) == (1_000_000, 10, "ready")


@pytest.mark.parametrize("score", [999_950, 999_980])
def test_a_new_game_is_no_roll_over(score):
    bot, game = at_score(score)
    assert watch(bot, game, 340)[-1].score > score
    game.ale.reset_game()
    assert watch(bot, game, 3)[-1].score == 0


def arcade_worlds(pictures):
    bot = Bot("random", "arcade")
    return [(bot.act(picture), bot.world)[1] for picture in pictures]


def test_the_arcades_score_counts_on_until_a_new_game():
    play = [draw((110 - step, 211), score=score) for step, score in enumerate((999_990, 0))]
    next_life = [draw(ghosts=(), score=0), draw(banner="READY", score=0), draw(score=200)]
    next_game = [draw(ghosts=(), score=200), draw(banner="GAME  OVER", score=200), draw(banner="READY")]
    assert [world.score for world in arcade_worlds(play + next_life + next_game)] == [
        *(999_990, 1_000_000, 1_000_000, 1_000_000),
        *(1_000_200, 1_000_200, 1_000_200, 0),
    ]
    assert arcade_worlds([draw(score=999_990), draw(banner="READY")])[-1].score == 0


@pytest.mark.parametrize(
    ("readings", "totals"),
    [
        ([999_850, 1450], [999_850, 1_001_450]),
        ([999_990, None, 3450, 3450], [999_990, 1_003_450]),
        ([999_500, 500, 999_510], [999_500, 999_510]),
        ([998_000, 8000, 8000, 998_010, 998_010], [998_000, 8000, 998_010]),
        ([3450, 993_450, 993_450, 3460, 3460], [3450, 993_450, 3460]),
        ([999_990, 0, 999_990, 999_990, 0], [999_990, 1_000_000, 999_990, 1_000_000]),
        ([999_990, 40, 999_940, 90], [999_990, 1_000_040, 1_000_090]),
        ([90, 0, 100], [90, 100]),
    ],
)
def test_a_misread_leaves_no_million_behind(readings, totals):
    keeper = ScoreKeeper()
    assert changes((keeper.update_from(read, 1), keeper.total)[1] for read in readings) == totals


def test_a_score_that_has_not_been_read_is_marked():
    bot, game = at_score(1230)
    hidden = game.step()
    hidden[185:] = 0
    bot.act(hidden)
    assert (bot.world.score, bot.world.score_seen) == (1230, True)
    bot.reset()
    bot.act(hidden)
    assert (bot.world.score, bot.world.score_seen) == (0, False)
    game.set_score(0)
    assert [(world.score, world.score_seen) for world in watch(bot, game, 3)][-1] == (0, True)


def test_a_part_of_a_score_that_lies_elsewhere_is_no_reading():
    picture = draw(score=4400)
    picture[8:18, 8:64] = picture[8:18, :56].copy()
    assert [world.score_seen for world in arcade_worlds([picture, draw(score=4400)])] == [False, True]


def test_the_pause_for_a_fruit_is_no_death_though_a_ghost_is_near():
    """A ghost is put 9 pixels behind her, and the fruit on her."""
    bot, game = Bot("random"), OpenCartridge()
    watch(bot, game, 290)
    for _ in range(12):
        ram = game.truth().ram
        game.poke(GHOST_X + 3, ram[HER_X] + 9)
        game.poke(GHOST_Y + 3, ram[HER_Y])
        watch(bot, game, 1)
    score, ram = game.truth().score, game.truth().ram
    game.poke(FRUIT_X, ram[HER_X] - 1)
    game.poke(FRUIT_Y, ram[HER_Y])
    seen = watch(bot, game, 24)
    assert (game.truth().score - score) // 100 == 1
    assert changes(world.phase for world in seen) == ["playing"]
