"""Sort pixels by hue, whatever their brightness and whichever palette they come from."""

from enum import IntEnum
from functools import cache

import numpy as np
from numpy.typing import NDArray

from mspacbot.compiled import kernel
from mspacbot.model import Picture
from mspacbot_calibration import Colours
from mspacbot_templates.arcade import COLOURS

_SHIFT = 3  # bits dropped from each channel
_SRGB_TO_P3, _GAMMA = np.array([[0.822, 0.178, 0], [0.033, 0.967, 0], [0.017, 0.072, 0.911]]), 2.2


class Ink(IntEnum):
    BLACK = 0
    PACMAN = 1
    RED = 2
    PINK = 3
    CYAN = 4
    ORANGE = 5
    WHITE = 6
    EDIBLE = 7
    GREEN = 8
    PEACH = 9
    SKY = 10
    UNKNOWN = 11
    """Off the screen, or explained by something else: it speaks neither for a sprite nor against."""


def _on_a_wide_gamut(rgb: tuple[int, ...]) -> tuple[int, ...]:
    """Captures of such a display hold its own values, which are paler."""
    return tuple((255 * (_SRGB_TO_P3 @ (np.array(rgb) / 255) ** _GAMMA) ** (1 / _GAMMA)).astype(int).tolist())


@cache
def _table(extra: tuple[tuple[str, tuple[int, ...]], ...]) -> Picture:
    known = [(name, rgb) for name, shades in COLOURS.items() for rgb in shades]
    known += [(name, _on_a_wide_gamut(rgb)) for name, rgb in known] + list(extra)

    def hues(colours: NDArray[np.floating]) -> NDArray[np.float64]:
        return np.asarray(colours / np.maximum(colours.max(axis=-1, keepdims=True), 1))

    every = np.indices((256 >> _SHIFT,) * 3).reshape(3, -1).T + 0.5
    gaps = [((hues(every) - hues(np.array(rgb, float))) ** 2).sum(axis=1) for _, rgb in known]
    inks = np.array([Ink[name.upper()] for name, _ in known], np.uint8)
    return np.asarray(inks[np.argmin(gaps, axis=0)].reshape((256 >> _SHIFT,) * 3))


class InkSorter:
    """`colours` join the known palettes."""

    def __init__(self, colours: Colours) -> None:
        self._table = _table(tuple((name, tuple(rgb)) for name, rgb in colours.items() if name in COLOURS))

    def __call__(self, picture: Picture, bright: Picture, level: float) -> Picture:
        """An Ink for each pixel. Under half of `level` is black."""
        return _sort(picture, bright, level / 2, self._table)


@kernel
def _sort(picture: Picture, bright: Picture, least: float, table: Picture) -> Picture:
    inks = np.zeros(bright.shape, np.uint8)
    for y in range(bright.shape[0]):
        for x in range(bright.shape[1]):
            if bright[y, x] > least:
                red, green, blue = picture[y, x, 0], picture[y, x, 1], picture[y, x, 2]
                inks[y, x] = table[red >> _SHIFT, green >> _SHIFT, blue >> _SHIFT]
    return inks
