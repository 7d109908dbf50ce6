import csv
import gc
import weakref
from contextlib import suppress

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.drawn_arcade import draw
from harness.support import ROOT, maze_pictures, needs_pictures
from harness.synthetic_desktops import make_desktop, worst_edge
from mspacbot import Bot
from mspacbot.capture.footage import image_shots
from mspacbot_calibration import GameNotFound, atari, calibrate
from mspacbot_calibration.viewport import Sampler

SAMPLES = ROOT.parent / "shared" / "frames"
needs_samples = needs_pictures(SAMPLES)


def load(path):
    return next(image_shots(path))[0]


@pytest.mark.parametrize("seed", range(16))
def test_finds_and_reads_the_game_on_made_up_desktops(seed):
    desktop, truth = make_desktop(maze_pictures()[seed % 4], seed)
    found = calibrate(desktop)
    assert worst_edge(found.viewport, truth) <= 1
    bot = Bot()
    bot.act(Sampler(found.viewport, atari.SIZE)(desktop))
    assert bot.world.pacman[:2] == pytest.approx((79.5, 103.5), abs=2)
    assert bot.world.lives == 2


def test_a_native_picture_is_its_own_rectangle():
    assert calibrate(maze_pictures()[1]).viewport.box == (0, 0, 160, 210)


def covered_desktop(cover):
    desktop = np.zeros((700, 900, 3), np.uint8)
    desktop[100:520, 100:740] = cv2.resize(maze_pictures()[0], (640, 420), interpolation=cv2.INTER_NEAREST)
    desktop[60:230, 520:800] = cover
    return desktop


@pytest.mark.parametrize("cover", [(250, 250, 240), (0, 0, 0), (0, 28, 136), (228, 111, 111)])
def test_a_covered_game_is_refused(cover):
    with pytest.raises(GameNotFound, match="partly hidden"):
        calibrate(covered_desktop(cover))


def test_a_refused_screenshot_is_freed_at_once():
    """A covered window is searched again and again, and the commands seldom collect cycles."""
    desktop = covered_desktop((0, 0, 0))
    kept = weakref.ref(desktop)
    gc.disable()
    try:
        with suppress(GameNotFound):
            calibrate(desktop)
        del desktop
        assert kept() is None
    finally:
        gc.enable()


@settings(max_examples=25)
@given(st.integers(1, 300), st.integers(1, 300), st.integers(1, 40), st.integers(0, 2**32 - 1))
def test_arbitrary_pictures_are_refused(height, width, grain, seed):
    blocks = np.random.default_rng(seed).integers(0, 2, (height, width)).repeat(grain, 0).repeat(grain, 1)
    picture = np.array([(0, 28, 136), (228, 111, 111)], np.uint8)[blocks[:height, :width]]
    with pytest.raises(GameNotFound):
        calibrate(picture)


@needs_samples
def test_real_screenshots():
    with (SAMPLES / "desktop" / "index.tsv").open() as index:
        rows = list(csv.DictReader(index, delimiter="\t"))
    for row in rows:
        shot = load(SAMPLES / "desktop" / row["file"])
        if any(word in row["file"] for word in ("covered", "menu", "gameover", "title")):
            with pytest.raises(GameNotFound):
                calibrate(shot)
            continue
        viewport, bot = calibrate(shot).viewport, Bot()
        assert worst_edge(viewport, [float(row[name]) for name in ("x", "y", "width", "height")]) <= 2, row
        bot.act(Sampler(viewport, atari.SIZE)(shot))
        assert str(bot.world.score) == row["score"] or (row["score"], bot.world.phase) == ("none", "demo"), (
            row
        )


@needs_samples
def test_other_games_are_refused():
    for path in (SAMPLES / "arcade" / "negatives").iterdir():
        with pytest.raises(GameNotFound):
            calibrate(load(path))


@pytest.mark.parametrize("bulge", [0.03, 0.05])
@pytest.mark.parametrize("edition", ["atari", "arcade"])
def test_a_curved_picture_is_refused_and_not_misread(edition, bulge):
    picture, size = (maze_pictures()[0], (840, 630)) if edition == "atari" else (draw(), (672, 864))
    x, y = np.meshgrid(*(np.linspace(-1.1, 1.1, side, dtype=np.float32) for side in size))
    height, width = picture.shape[:2]
    across, down = (x * (1 + bulge * y**2) + 1) * width / 2, (y * (1 + bulge * x**2) + 1) * height / 2
    with pytest.raises(GameNotFound, match="curved"):
        calibrate(cv2.remap(picture, across, down, cv2.INTER_NEAREST))
