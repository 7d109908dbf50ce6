"""Speeds and edible times, learnt from drawn pictures."""

import pickle

import pytest

from harness.drawn_arcade import draw
from mspacbot import Bot
from mspacbot.editions.arcade import EDITION, facts
from mspacbot.model import Phase, Sprite, SpriteKind, World
from mspacbot.vision.arcade.learnt_timing import LearntTiming


def to_and_fro(pixels, left, right):
    return round(right - abs(pixels % (2 * (right - left)) - (right - left)))


def after_play(her, ghost, every=1):
    """Five seconds in the bottom corridor and in the one above the pen, at these pixels a frame."""
    bot = Bot("random", "arcade")
    for frame in range(0, 300, every):
        ghosts = [("pink", (to_and_fro(frame * ghost, 76, 147), 115))]
        bot.act(draw((to_and_fro(frame * her, 12, 211), 259), ghosts), every)
    return bot


def test_a_game_at_the_tables_speeds_is_played_by_the_table():
    assert after_play(1, 15 / 16).edition is EDITION


@pytest.mark.parametrize(
    ("her", "ghost", "every"), [(2, 15 / 16, 1), (1, 1.03, 1), (1.25, 1.19, 2), (0.9, 0.8, 1)]
)
def test_other_speeds_are_learnt(her, ghost, every):
    edition = pickle.loads(pickle.dumps(after_play(her, ghost, every))).edition
    learnt = edition.speeds(1).clear, edition.ghost_models(1)["pink"].speed
    assert [speed * facts.STEP_PIXELS for speed in learnt] == pytest.approx([her, ghost], rel=0.03)


@pytest.mark.parametrize(("frames", "learnt"), [(0, 0), (120, 120), (360, 360), (450, 450)])
def test_the_edible_time_is_that_of_the_last_pill(frames, learnt):
    bot = Bot("random", "arcade")
    for frame in range(-8, frames + 20):
        ghosts = [("edible" if 0 <= frame < frames else "pink", (to_and_fro(frame / 2, 76, 147), 115))]
        her = (11, 43 + max(-frame, 0))
        bot.act(draw(her, ghosts, score=50 * (frame >= 0), eaten=slice(38, 50) if frame >= 0 else ()))
    assert bot.edition.edible_frames(1) == pytest.approx(learnt, abs=3)
    assert bot.edition.edible_frames(2) == pytest.approx(min(learnt, 300), abs=3)


def timed_pill(*spells):
    """Learnt from spells of (frames, points, whether frozen, blue ghosts, ghosts in their colours)."""
    timing, world = LearntTiming(), World(Phase.PLAYING, level=1)
    timing.notice_pill(world)
    for frames, points, frozen, blue, coloured in spells:
        world = world._replace(score=world.score + points, frozen_frames=int(frozen))
        looks = [SpriteKind.EDIBLE] * blue + [SpriteKind.GHOST] * coloured
        for _ in range(frames):
            timing.see([Sprite(x=0, y=0, kind=look, colour="pink", clear=True) for look in looks], world, 1)
    return timing.edition.edible_frames(1)


def test_two_ghosts_eaten_in_one_pause_do_not_end_the_pill_when_they_come_back():
    meals = (20, 0, False, 4, 0), (60, 200, True, 3, 0), (60, 400, True, 2, 0), (100, 0, False, 2, 0)
    assert timed_pill(*meals, (10, 0, False, 0, 2)) == 360
    assert timed_pill(*meals, (10, 0, False, 0, 4)) == 120


def test_a_pill_with_a_pause_that_was_not_seen_is_not_timed():
    assert timed_pill((20, 0, False, 4, 0), (400, 200, False, 3, 0), (10, 0, False, 0, 4)) == 360


def test_tunnels_that_stay_slow_are_learnt_and_wrong_timings_are_not():
    timing = LearntTiming()
    timing.see([], World(Phase.PLAYING, level=5), 1)

    def after(*paces):
        for pace in paces:
            timing.time_tunnel(pace)
        return timing.edition.ghost_models(9)["pink"].tunnel_pace

    assert after(0.98, 1.05) == 1
    assert after(0.5, 0.5) == after(1) == 1
    assert after(*[0.5] * 5) == pytest.approx(0.5, abs=0.08)
