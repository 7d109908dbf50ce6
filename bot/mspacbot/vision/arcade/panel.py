"""Read the score above the maze, and the spare lives and the levels' fruit below it."""

from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from mspacbot.model import Panel, Picture
from mspacbot.vision.arcade.colour_labels import ColourLabel
from mspacbot_calibration.arcade import LEAST_LEVEL, shows_credit
from mspacbot_calibration.arcade.bottom_row import FRUIT_LEFTS, ICON_WIDTH, LIFE_LEFTS
from mspacbot_calibration.fitting import standardised
from mspacbot_templates.arcade import TILE, lettering

_SCORE_ROWS, _DIGITS = slice(7, 18), 7
_ICON_ROWS = slice(274, 287)
_LEAST_ICON, _LEAST_LIKENESS = 25, 0.6


def _soft(pixels: NDArray[np.generic], sigma: float) -> NDArray[np.float32]:
    blurred = cv2.GaussianBlur(pixels.astype(np.float32), (5, 5), sigma, borderType=cv2.BORDER_CONSTANT)
    return np.asarray(blurred, np.float32)


@cache
def _digits() -> NDArray[np.float32]:
    """Return each digit sharp and blurred, and on a pixel and between pixels: (variants, 10, pixels)."""
    tiles = [np.pad(lettering(str(digit)), ((1, 1), (0, 1))).astype(np.float32) for digit in range(10)]
    return np.array(
        [
            standardised(np.array([_soft(tile + np.roll(tile, shift, (0, 1)), sigma) for tile in tiles]))
            for sigma in (0.3, 0.7)
            for shift in ((0, 0), (0, 1), (1, 0), (1, 1))
        ]
    )


@cache
def _digit_pixels() -> NDArray[np.intp]:
    """Return the indices in the score's line of each digit at each shift: (digits, shifts, pixels)."""
    width = (_DIGITS + 1) * TILE + 1
    digit, top, shift, y, x = np.indices((_DIGITS, 3, 3, 9, 9))
    return np.asarray(((top + y) * width + digit * TILE + shift + x).reshape(_DIGITS, 9, -1), np.intp)


def _read_score(line: Picture) -> int | None:
    columns = line[2:8].max(axis=0).tolist()
    peak = max(columns[: _DIGITS * TILE + 2])
    lit = [max(columns[left + 2 : left + 7]) > peak / 2 for left in range(0, _DIGITS * TILE, TILE)]
    # Another program's score may run on to the right, and a part of it must not pass for the whole.
    runs_on = max(columns[_DIGITS * TILE + 3 :]) > peak / 2
    if peak < LEAST_LEVEL or not all(lit[-2:]) or runs_on:
        return None
    tiles = np.hstack([np.zeros_like(line[:, :1]), line]).take(_digit_pixels()[lit.index(True) :])
    likeness = _digits().reshape(-1, tiles.shape[2]) @ standardised(tiles.reshape(-1, tiles.shape[2])).T
    likeness = likeness.reshape(-1, 10, *tiles.shape[:2])  # The axes are variant, value, digit and shift.
    each = likeness.max(axis=1)
    fits = each.sum(axis=1) * (each.min(axis=1) > _LEAST_LIKENESS)
    look, shift = divmod(int(fits.argmax()), fits.shape[1])
    if not fits[look, shift]:
        return None
    return int("".join(map(str, likeness[look, :, :, shift].argmax(axis=0).tolist())))


class PanelReader:
    def __init__(self) -> None:
        self._score: tuple[bytes, int | None] = (b"", None)
        self._bottom = (b"", Panel())

    def read(self, bright: Picture, labels: Picture) -> Panel:
        line = bright[_SCORE_ROWS, : (_DIGITS + 1) * TILE]
        if (pixels := line.tobytes()) != self._score[0]:
            self._score = pixels, _read_score(line)
        if (pixels := labels[_ICON_ROWS].tobytes()) != self._bottom[0]:
            self._bottom = pixels, _read_bottom(bright, labels[_ICON_ROWS])
        return Panel(self._score[1], *self._bottom[1][1:])


def _read_bottom(bright: Picture, labels: Picture) -> Panel:
    def icons(marks: NDArray[np.bool_], lefts: range) -> int:
        shown = [marks[:, left + 2 : left + ICON_WIDTH - 2].sum() >= _LEAST_ICON for left in lefts]
        return [*shown, False].index(False)

    fruit = icons(labels != ColourLabel.BLACK.value, FRUIT_LEFTS)
    lives = icons(labels == ColourLabel.PACMAN.value, LIFE_LEFTS)
    return Panel(lives=lives, prize=fruit - 1 if fruit else None, idle=shows_credit(bright))
