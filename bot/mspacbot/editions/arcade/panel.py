"""Read the score above the maze, and the spare lives and the levels' fruit below it."""

from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from mspacbot.editions.arcade.inks import Ink
from mspacbot.model import Panel, Picture
from mspacbot_calibration.arcade import LEAST_LEVEL, shows_credit
from mspacbot_calibration.fitting import standardised
from mspacbot_templates.arcade import TILE, lettering

_SCORE_ROWS, _DIGITS = slice(7, 18), 7
_ICON_ROWS, _ICON_WIDTH = slice(274, 287), 16
_LIFE_LEFTS, _FRUIT_LEFTS = range(16, 96, _ICON_WIDTH), range(192, 80, -_ICON_WIDTH)
_LEAST_ICON, _LEAST_LIKENESS = 25, 0.6


def _soft(pixels: NDArray[np.generic], sigma: float) -> NDArray[np.float32]:
    blurred = cv2.GaussianBlur(pixels.astype(np.float32), (5, 5), sigma, borderType=cv2.BORDER_CONSTANT)
    return np.asarray(blurred, np.float32)


@cache
def _digits() -> NDArray[np.float32]:
    """Each digit, sharp and blurred, on the pixel and between pixels: (looks, 10, pixels)."""
    tiles = [np.pad(lettering(str(digit)), ((1, 1), (0, 1))).astype(np.float32) for digit in range(10)]
    return np.array(
        [
            standardised(np.array([_soft(tile + np.roll(tile, shift, (0, 1)), sigma) for tile in tiles]))
            for sigma in (0.3, 0.7)
            for shift in ((0, 0), (0, 1), (1, 0), (1, 1))
        ]
    )


def _read_score(line: Picture) -> int | None:
    peak = line[2:8, : _DIGITS * TILE + 2].max()
    lit = [line[2:8, left + 2 : left + 7].max() > peak / 2 for left in range(0, _DIGITS * TILE, TILE)]
    # Another program's score may run on to the right, and a part of it must not pass for the whole.
    runs_on = line[2:8, _DIGITS * TILE + 3 :].max() > peak / 2
    if peak < LEAST_LEVEL or not all(lit[-2:]) or runs_on:
        return None
    line = np.pad(line, ((0, 0), (1, 0)))
    lefts = range(lit.index(True) * TILE, _DIGITS * TILE, TILE)
    best = (_LEAST_LIKENESS, None)
    # The whole line is out of place by the same pixel or two, and blurred alike.
    for top in range(3):
        for shift in range(3):
            tiles = np.array([line[top : top + 9, left + shift : left + shift + 9] for left in lefts])
            for likeness in _digits() @ standardised(tiles).T:
                each = likeness.max(axis=0)
                if each.mean() > best[0] and each.min() > _LEAST_LIKENESS:
                    best = each.mean(), int("".join(map(str, likeness.argmax(axis=0))))  # type: ignore[assignment]
    return best[1]


class PanelReader:
    def __init__(self) -> None:
        self._score: tuple[bytes, int | None] = (b"", None)
        self._bottom = (b"", Panel())

    def read(self, bright: Picture, inks: Picture) -> Panel:
        line = bright[_SCORE_ROWS, : (_DIGITS + 1) * TILE]
        if (pixels := line.tobytes()) != self._score[0]:
            self._score = pixels, _read_score(line)
        if (pixels := inks[_ICON_ROWS].tobytes()) != self._bottom[0]:
            self._bottom = pixels, _read_bottom(bright, inks[_ICON_ROWS])
        return self._bottom[1]._replace(score=self._score[1])


def _read_bottom(bright: Picture, inks: Picture) -> Panel:
    def icons(marks: NDArray[np.bool_], lefts: range) -> int:
        shown = [marks[:, left + 2 : left + _ICON_WIDTH - 2].sum() >= _LEAST_ICON for left in lefts]
        return [*shown, False].index(False)

    fruit = icons(inks != Ink.BLACK, _FRUIT_LEFTS)
    lives = icons(inks == Ink.PACMAN, _LIFE_LEFTS)
    return Panel(lives=lives, prize=fruit - 1 if fruit else None, idle=shows_credit(bright))
