"""Footage as learning agents' demos have it: most frames left out, no timing, two frames in one."""

import itertools
import random
from functools import cache

import numpy as np
import pytest
from PIL import Image

from harness.ground_truth import OpenCartridge
from harness.support import lines
from mspacbot import Bot
from mspacbot.capture.footage import read_footage

NO_SEARCH = ("--agent", "random")  # These tests are of vision, and a search would only cost time.


@cache
def two_games():
    """Each picture and its true score. She loses three lives in each game."""
    game, rng, frames = OpenCartridge(), random.Random(1), []
    for _ in range(2):
        while not game.ale.game_over():
            way = rng.choice(("UP", "RIGHT", "DOWN", "LEFT"))
            frames += [(game.step(way), game.truth().score) for _ in range(12) if not game.ale.game_over()]
        game.ale.reset_game()
    return frames


def save_gif(path, pictures, duration):
    first, *rest = (Image.fromarray(picture).quantize(32, Image.Quantize.MAXCOVERAGE) for picture in pictures)
    first.save(path, save_all=True, append_images=rest, duration=duration, optimize=False)
    return path


def story(phases):
    return [phase for phase, _ in itertools.groupby(phases) if phase != "playing"]


def worlds(frames):
    bot = Bot("random")
    return [(bot.act(picture, elapsed), bot.world)[1] for picture, elapsed in frames]


@pytest.mark.parametrize("stride", [8, 25])
def test_a_gif_without_durations_shows_each_death_and_new_game(tmp_path, stride):
    gif = save_gif(tmp_path / "demo.gif", [picture for picture, _ in two_games()[::stride]], duration=0)
    assert story(line["phase"] for line in lines("replay", gif, *NO_SEARCH)) == ["ready", "life_lost"] * 6


@pytest.mark.parametrize("stride", [4, 16, 50, 90])
def test_deaths_that_fall_between_two_pictures_are_announced(stride):
    # The first pictures of a third game show that the second has ended.
    frames = [*two_games(), *two_games()[: 3 * stride]][::stride]
    seen = worlds((picture, stride) for picture, _ in frames)
    assert story(world.phase for world in seen).count("life_lost") == 6
    new_games = [now for now in range(1, len(seen)) if frames[now][1] < frames[now - 1][1]]
    assert [("ready" in (seen[now].phase, seen[now + 1].phase), seen[now].score) for now in new_games] == [
        (True, 0)
    ] * 2


@pytest.mark.parametrize(("stride", "duration"), [(1, 0), (4, 0), (12, 0), (4, 30), (1, 100), (3, 50)])
def test_footage_is_timed_by_its_ghosts(tmp_path, stride, duration):
    pictures = [picture for picture, _ in two_games()[270::stride][:150]]
    elapsed = [frames for _, frames in read_footage(save_gif(tmp_path / "demo.gif", pictures, duration))]
    assert np.median(elapsed) == pytest.approx(stride, rel=0.26)


def test_any_still_of_her_spin_is_a_lost_life_and_none_of_play():
    frames = two_games()[:1500]
    phases = [world.phase for world in worlds((picture, 1) for picture, _ in frames)]
    end = next(now for now in range(1, len(phases)) if phases[now - 1 : now + 1] == ["life_lost", "ready"])
    stills = [worlds([(picture, 1)])[0].phase for picture, _ in frames[end - 38 : end - 2 : 4]]
    assert set(stills) == {"life_lost"}
    assert {worlds([(picture, 1)])[0].phase for picture, _ in frames[290 : end - 80 : 11]} == {"playing"}


@pytest.mark.parametrize("stride", [1, 4])
def test_the_brighter_of_each_pair_of_frames_gives_the_true_score(stride):
    pairs = list(itertools.pairwise(two_games()[:1500]))[::stride]
    seen = worlds((np.maximum(before, after), stride) for (before, _), (after, _) in pairs)
    plain = worlds((after, stride) for _, (after, _) in pairs)
    assert [world.score for world in seen] == [world.score for world in plain]
    assert seen[-1].score == pairs[-1][1][1] > 100


def test_a_score_is_read_over_the_one_before_it():
    game = OpenCartridge()
    game.step(frames=10)

    def showing(score):
        game.set_score(score)
        return game.step(frames=2)

    for before in (*range(0, 100, 10), 990, 1690, 9990, 28_880):
        (still,) = worlds([(np.maximum(showing(before), showing(before + 10)), 1)])
        assert still.score == before + 10
    for before, meal in itertools.product((140, 1690, 8860), (50, 100, 200, 400, 800, 1600, 5000)):
        both = np.maximum(showing(before), showing(before + meal))
        assert worlds([(showing(before), 1), (both, 1)])[-1].score == before + meal


@pytest.mark.parametrize(("stride", "as_images"), [(3, True), (6, False)])
def test_with_frames_left_out_a_death_leads_straight_to_ready_and_is_not_misread(tmp_path, stride, as_images):
    pictures = [picture for picture, _ in two_games()[::stride]]
    for number, picture in enumerate(pictures if as_images else ()):
        Image.fromarray(picture).save(tmp_path / f"{number}.bmp")
    frames = lines(
        "replay", tmp_path if as_images else save_gif(tmp_path / "demo.gif", pictures, duration=0), *NO_SEARCH
    )
    phases = [phase for phase, _ in itertools.groupby(line["phase"] for line in frames)]
    assert ("life_lost", "playing") not in itertools.pairwise(phases)
    causes = [line["death"] for line in frames if "death" in line]
    assert len(causes) == 6
    assert "misread" not in causes
