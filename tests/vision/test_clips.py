"""Recordings from Stella and MAME, and one of drawn arcade pictures, against what is expected of them."""

import itertools
import json
from functools import cache

import numpy as np
import pytest

from harness.references import STAGES, stages
from harness.support import CLIPS
from mspacbot import Bot
from mspacbot.capture.recording import Recording


@cache
def worlds(name, skip=0):
    bot = Bot()
    frames = itertools.islice(Recording(CLIPS / name), skip, None)
    return [(bot.act(picture, step.elapsed), bot.world)[1] for picture, step in frames]


def changes(values):
    return [value for value, _ in itertools.groupby(values)]


@pytest.mark.parametrize("name", sorted(path.name for path in CLIPS.iterdir()))
def test_each_stage_matches_its_reference(name):
    """After a change that is meant, run tests/harness/references.py."""
    expected = [json.loads(line) for line in (CLIPS / name / "reference.jsonl").read_text().splitlines()]
    found = list(stages(CLIPS / name))
    for stage in STAGES:
        for frame, (was, now) in enumerate(zip(expected, found, strict=True)):
            assert now[stage] == was[stage], f"{stage} differs first at frame {frame}"


def test_the_arcade_clip_holds_good_play():
    frames = [
        json.loads(line) for line in (CLIPS / "lookahead_arcade/reference.jsonl").read_text().splitlines()
    ]
    phase, score, *_ = frames[-1]["world"].split()
    assert (phase, int(score) > 800) == ("playing", True)
    assert not any(frame["world"].startswith("life_lost") for frame in frames)


def test_a_death():
    seen = worlds("death")
    assert changes(world.phase for world in seen) == ["playing", "life_lost", "ready", "playing"]
    assert changes(world.lives for world in seen) == [2, 1]


def test_a_level_change():
    seen = worlds("level_change")
    assert changes(world.phase for world in seen) == ["playing", "level_change", "ready", "playing"]
    assert changes(world.level for world in seen) == [1, 2]
    assert (min(len(world.dots) for world in seen), max(len(world.dots) for world in seen)) == (0, 150)


def test_a_pill_and_three_ghosts():
    seen = worlds("pill_and_ghosts")
    gains = np.diff(changes(world.score for world in seen)).tolist()
    assert [gain for gain in gains if gain > 10] == [50, 200, 400, 800]
    assert changes(sum(ghost.edible for ghost in world.ghosts) for world in seen) == [0, 3, 2, 1, 0]
    assert max(world.edible_frames for world in seen) == pytest.approx(488, abs=2)
    assert {world.phase for world in seen} == {"playing"}


def test_a_tunnel():
    hers = [world.pacman for world in worlds("tunnel")]
    (crossing,) = np.flatnonzero(np.abs(np.diff([her.x for her in hers])) > 100)
    assert len({her.heading for her in hers[crossing - 6 : crossing + 6]}) == 1


def test_game_over_runs_into_a_demo_that_is_no_game():
    seen = worlds("game_over_into_demo")
    assert changes(world.phase for world in seen) == ["playing", "life_lost", "game_over", "title", "demo"]
    assert {world.score for world in seen} == {60}


def test_a_demo_met_half_way_is_found_out_by_its_unpaid_dots():
    bot = Bot()
    verdicts = []
    for picture, step in itertools.islice(Recording(CLIPS / "game_over_into_demo"), 1760, None):
        bot.act(picture, step.elapsed)
        verdicts.append(bot.in_game)
    assert changes(verdicts) == [None, False]
    assert bot.world.phase == "demo"


def test_half_transparent_ghosts_are_all_followed():
    assert all(len(world.ghosts) == 4 for world in worlds("mame")[30:])


def test_the_first_maze_flashing_up_at_game_over_does_not_lower_the_level():
    seen = worlds("last_life")
    assert (seen[-1].phase, seen[-1].score) == ("game_over", 19600)
    assert {world.level for world in seen} == {4}


def test_colours_are_not_kept_from_a_picture_that_is_fading_in():
    seen = worlds("mame_restart")
    assert changes(world.phase for world in seen)[-2:] == ["ready", "playing"]
    assert {ghost.name for ghost in seen[-1].ghosts} == {"red", "pink", "cyan", "orange"}
    assert seen[-1].pacman.y > 90
