import pytest

from mspacbot import evaluate
from mspacbot.editions.atari import EDITION as ATARI
from mspacbot.games.fitness import pace, per_life
from mspacbot.games.points import gain_without_luck
from mspacbot.loop import Limits
from mspacbot.model import World


@pytest.mark.parametrize(
    ("level", "prize", "gain", "counted"),
    [(7, 6, 5000, 5000), (8, 6, 5000, 1812), (9, 0, 110, 1822), (9, 0, 10, 10), (9, 0, 50, 50)],
)
def test_only_a_fruit_that_was_drawn_by_chance_counts_at_its_mean(level, prize, gain, counted):
    before = World(score=1000, level=level, prize=prize)
    assert gain_without_luck(before._replace(score=1000 + gain), before, ATARI) == counted


def test_an_early_end_earns_no_pace_and_a_life_in_hand_counts():
    assert pace(5000, 2500, Limits(frames=10_000)) == 5000
    assert pace(5000, 2500, Limits()) == 20_000
    assert [per_life(6000, 0, False), per_life(6000, 2, False), per_life(6000, 3, True)] == [6000, 2000, 2000]


def test_a_whole_game_is_shared_among_her_three_lives():
    (game,) = evaluate("random", seeds=[0], frames=5000, workers=1)
    assert game.end == "game_over"
    assert game.per_life == pytest.approx(game.score / 3, abs=0.1)
    assert game.pace == 2 * game.score
