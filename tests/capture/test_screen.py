"""Desktops that Xvfb cannot give, through a stand-in for mss."""

from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from harness.support import maze_pictures
from mspacbot.capture import screen
from mspacbot.capture.finding import locate_in
from mspacbot.desktop.windows import Window
from mspacbot.editions.atari import EDITION as ATARI
from mspacbot_calibration import GameNotFound, Viewport
from mspacbot_calibration.viewport import Box


class Monitors:
    """A desktop whose corner is at (-1000, -200), with the game at (-900, -100)."""

    def __init__(self, density):
        self.density = density
        self.monitors = [{"left": -1000, "top": -200, "width": 1600, "height": 800}]
        self.pixels = np.full((round(800 * density), round(1600 * density), 4), 90, np.uint8)
        game = cv2.resize(
            maze_pictures()[0], None, fx=4 * density, fy=2 * density, interpolation=cv2.INTER_NEAREST_EXACT
        )
        corner = round(100 * density)
        self.pixels[corner : corner + len(game), corner : corner + game.shape[1], :3] = game[..., ::-1]

    def grab(self, box):
        left, top, width, height = (
            round(value * self.density)
            for value in (box["left"] + 1000, box["top"] + 200, box["width"], box["height"])
        )
        assert min(left, top) >= 0
        return self.pixels[top : top + height, left : left + width]


@pytest.mark.parametrize("density", [1, 1.5, 2])
def test_negative_coordinates_and_dense_captures(monkeypatch, density):
    monkeypatch.setattr(screen.mss, "MSS", lambda: Monitors(density))
    desktop = screen.Screen()
    viewport = desktop.locate().viewport
    assert viewport.box == (-900, -100, 640, 420)
    assert np.array_equal(desktop.picture(viewport, ATARI), maze_pictures()[0])
    assert desktop.picture(Viewport(-1100, -100, 640, 420), ATARI) is None


@pytest.mark.parametrize(("top", "blamed"), [(400, True), (300, False)])
def test_a_window_that_shows_no_game_is_said_to_be_off_the_screen_if_it_is(monkeypatch, top, blamed):
    monkeypatch.setattr(screen.mss, "MSS", lambda: Monitors(1))
    windows = SimpleNamespace(box=lambda window: Box(0, top, 224, 288))
    with pytest.raises(GameNotFound) as raised:
        locate_in(screen.Screen(), windows, Window(1, "game", None))
    assert ("partly off the screen (1600x800)" in str(raised.value)) == blamed
