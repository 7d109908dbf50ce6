import pytest

from mspacbot import evaluate
from mspacbot.editions.atari import EDITION as ATARI
from mspacbot.evaluation.fitness import pace, per_life
from mspacbot.evaluation.points import PointsWithoutLuck
from mspacbot.loop import Limits
from mspacbot.model import Phase, World


@pytest.mark.parametrize(
    ("level", "prize", "gains", "counted"),
    [
        (7, 6, [5000, 10], 5010),
        (8, 6, [5000, 5000, 50], 2 * 1812 + 50),
        (8, 0, [110, 100], 2 * 1812 + 10),
        (8, 6, [700, 700], 2 * 1812),  # The fruit's kind is misread.
        (8, 0, [100], 2 * 1812 - 100),
        (8, 6, [5000], 2 * 1812 - 5000),
    ],
)
def test_the_draw_of_a_fruit_earns_nothing_and_missing_it_costs_its_worth(level, prize, gains, counted):
    points, world = (
        PointsWithoutLuck(ATARI),
        World(Phase.PLAYING, score=1000, level=level, prize=prize, score_seen=True),
    )
    for gain in gains:
        before, world = world, world._replace(score=world.score + gain)
        points.see(world, before)
    between = world._replace(phase=Phase.LEVEL_CHANGE, prize=3)
    points.see(between, world)
    points.see(between._replace(level=level + 1), between)
    assert points.by_level == {level: counted}


def test_points_from_before_the_bot_attached_do_not_count():
    points, first = PointsWithoutLuck(ATARI), World(Phase.PLAYING, score=8000, score_seen=True)
    points.see(first, World(Phase.PLAYING))
    points.see(first._replace(score=8010), first)
    assert points.by_level.total() == 10


def test_an_early_end_earns_no_pace_and_a_life_in_hand_counts():
    assert pace(5000, 2500, Limits(frames=10_000)) == 5000
    assert pace(5000, 2500, Limits()) == 20_000
    assert [per_life(6000, 0, False), per_life(6000, 2, False), per_life(6000, 3, True)] == [6000, 2000, 2000]


def test_a_whole_game_is_shared_among_her_three_lives():
    (game,) = evaluate("random", seeds=[0], frames=5000, workers=1)
    assert game.end == "game_over"
    assert game.per_life == pytest.approx(game.score / 3, abs=0.1)
    assert game.pace == 2 * game.score
