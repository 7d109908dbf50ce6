"""Sort pixels by hue, whatever their brightness and whichever palette they come from."""

from enum import IntEnum
from functools import cache

import numpy as np
from numpy.typing import NDArray

from mspacbot.compiled import kernel
from mspacbot.model import Picture
from mspacbot_calibration import Colours
from mspacbot_calibration.arcade import SIZE
from mspacbot_templates.arcade import COLOURS

_SHIFT = 3  # This many bits are dropped from each channel.
_SRGB_TO_P3, _GAMMA = np.array([[0.822, 0.178, 0], [0.033, 0.967, 0], [0.017, 0.072, 0.911]]), 2.2


class ColourLabel(IntEnum):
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
    """The pixel is off the screen or already explained, and counts neither for a sprite nor against."""


def _on_a_wide_gamut(rgb: tuple[int, ...]) -> tuple[int, ...]:
    """Return the paler values that a capture of a wide-gamut display holds for this colour."""
    return tuple((255 * (_SRGB_TO_P3 @ (np.array(rgb) / 255) ** _GAMMA) ** (1 / _GAMMA)).astype(int).tolist())


@cache
def _table(extra: tuple[tuple[str, tuple[int, ...]], ...]) -> Picture:
    known = [(name, rgb) for name, shades in COLOURS.items() for rgb in shades]
    known += [(name, _on_a_wide_gamut(rgb)) for name, rgb in known] + list(extra)

    def hues(colours: NDArray[np.floating]) -> NDArray[np.float64]:
        return np.asarray(colours / np.maximum(colours.max(axis=-1, keepdims=True), 1))

    every = np.indices((256 >> _SHIFT,) * 3).reshape(3, -1).T + 0.5
    gaps = [((hues(every) - hues(np.array(rgb, float))) ** 2).sum(axis=1) for _, rgb in known]
    labels = np.array([ColourLabel[name.upper()] for name, _ in known], np.uint8)
    return np.asarray(labels[np.argmin(gaps, axis=0)].reshape((256 >> _SHIFT,) * 3))


class ColourLabeller:
    """Labels the pixels that have changed since the last picture. `colours` add to the known palettes."""

    def __init__(self, colours: Colours) -> None:
        self._table = _table(tuple((name, tuple(rgb)) for name, rgb in colours.items() if name in COLOURS))
        self._last = np.zeros((*SIZE[::-1], 3), np.uint8)
        self.bright = np.zeros(SIZE[::-1], np.uint8)
        """The greatest channel of each pixel."""
        self.hues = np.zeros(SIZE[::-1], np.uint8)
        """A ColourLabel for each pixel, however dim."""

    def look_at(self, picture: Picture) -> None:
        picture = np.require(picture, requirements=("C", "W"))
        _sort_changes(picture, self._last, self._table, self.bright, self.hues)

    def labels(self, level: float) -> Picture:
        """Return a ColourLabel for each pixel. One that is dimmer than half of `level` is black."""
        return _black_out(self.hues, self.bright, int(level / 2))


@kernel
def _sort_changes(picture: Picture, last: Picture, table: Picture, bright: Picture, hues: Picture) -> None:
    """Pictures are compared in 64-bit words, three of which hold eight pixels."""
    rows = len(picture)
    now, before = picture.reshape(rows, -1).view(np.int64), last.reshape(rows, -1).view(np.int64)
    for y in range(rows):
        changes = 0
        for word in range(now.shape[1]):
            changes |= now[y, word] ^ before[y, word]
        for block in range(now.shape[1] // 3 if changes else 0):
            changes = 0
            for word in range(3 * block, 3 * block + 3):
                changes |= now[y, word] ^ before[y, word]
                before[y, word] = now[y, word]
            for x in range(8 * block, 8 * block + 8 if changes else 0):
                red, green, blue = picture[y, x, 0], picture[y, x, 1], picture[y, x, 2]
                peak = bright[y, x] = max(red, green, blue)
                hues[y, x] = table[red >> _SHIFT, green >> _SHIFT, blue >> _SHIFT] if peak else 0


@kernel
def _black_out(hues: Picture, bright: Picture, dark: int) -> Picture:
    labels, limit = np.empty_like(hues), np.uint8(dark)
    for y in range(hues.shape[0]):
        for x in range(hues.shape[1]):
            labels[y, x] = hues[y, x] * (bright[y, x] > limit)
    return labels
