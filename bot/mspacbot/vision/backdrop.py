"""Tell the pixels of sprites from those of a known maze, looking again only at rows that have changed.

Rows are scanned in 64-bit words, so a picture's width must be a multiple of eight.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from mspacbot.compiled import inner_kernel, kernel
from mspacbot.model import Picture

_WORD = 8  # bytes
_GREY_BITS, _RED_WEIGHT, _GREEN_WEIGHT, _BLUE_WEIGHT = 15, 9798, 19235, 3735  # OpenCV's RGB to grey

Bytes = NDArray[np.uint8]


class Backdrop:
    """The maze without sprites, and how the picture last given to `compare` differs from it.

    `stripes` marks what an emulator may paint black.
    """

    def __init__(
        self,
        walls: NDArray[np.bool_],
        food: NDArray[np.bool_],
        stripes: NDArray[np.bool_],
        floor: NDArray[np.float32],
        wall: NDArray[np.float32],
    ) -> None:
        self.floor, self.wall = floor, wall
        palette = np.array([floor, wall]).round().astype(np.uint8)
        self._corridors = (~walls).astype(np.uint8)
        self._bare = palette.take(walls, axis=0)
        self._full = palette.take(walls | food, axis=0)
        self._full[stripes] = 0
        self.contrast = float(_grey(*np.ptp(palette, axis=0)))
        self._threshold = max(10.0, 0.19 * self.contrast)
        # Filters smear walls and dots sideways.
        self.scenery = np.asarray(
            cv2.dilate((walls | food).astype(np.uint8), np.ones((1, 5), np.uint8)), np.uint8
        )

        self._last = self._bare.copy()
        self._unexplained = np.zeros(walls.shape, np.uint8)
        self._unexplained_in_row = np.zeros(len(walls), np.int64)
        self.change = np.zeros(walls.shape, np.uint8)
        """How far each pixel is from the bare maze."""
        self.open_floor = self._corridors.copy()
        """1 where a corridor shows nothing but floor."""
        self.points = np.empty((0, 2), np.int32)
        """The (x, y) of each corridor pixel that is neither floor nor food, row by row."""

    def compare(self, picture: Picture) -> None:
        """Compare a contiguous picture with the bare maze. The picture is copied, and so may be reused."""
        known = self._bare, self._full, self._corridors, self._threshold
        kept = self.change, self.open_floor, self._unexplained, self._unexplained_in_row
        self.points = _compare(picture, self._last, *known, *kept)


@inner_kernel
def _grey(red: np.uint8, green: np.uint8, blue: np.uint8) -> np.uint32:
    weighted = np.int32(red) * _RED_WEIGHT + np.int32(green) * _GREEN_WEIGHT + np.int32(blue) * _BLUE_WEIGHT
    return np.uint32(weighted + (1 << _GREY_BITS - 1) >> _GREY_BITS)


@inner_kernel
def _differs(one: NDArray[np.int64], other: NDArray[np.int64]) -> bool:
    bits = 0
    for word in range(len(one)):
        bits |= one[word] ^ other[word]
    return bool(bits)


@inner_kernel
def _gaps(one: Bytes, other: Bytes, gaps: Bytes) -> None:
    for index in range(len(gaps)):
        gaps[index] = max(one[index], other[index]) - min(one[index], other[index])


@kernel
def _list_points(marked: Bytes, marked_in_row: NDArray[np.int64]) -> NDArray[np.int32]:
    words = marked.view(np.int64)
    points, total = np.empty((marked_in_row.sum() + 1, 2), np.int32), np.uint64(0)
    for y in range(len(marked)):
        if marked_in_row[y]:
            for word in range(words.shape[1]):
                if words[y, word]:
                    for offset in range(_WORD):
                        x = np.uint64(word * _WORD + offset)
                        # Writing every pixel and keeping some is faster than a branch.
                        points[total, 0], points[total, 1] = x, y
                        total += marked[y, x]
    return points[:total]


@kernel
def _compare(
    picture: Picture,
    last: Picture,
    bare: Picture,
    full: Picture,
    corridors: Bytes,
    threshold: float,
    change: Bytes,
    open_floor: Bytes,
    unexplained: Bytes,
    unexplained_in_row: NDArray[np.int64],
) -> NDArray[np.int32]:
    """Bring `last` and the last four arguments up to date, and list the unexplained pixels.

    Each loop along a row is kept short and free of branches, so that it compiles to SIMD.
    """
    rows, columns = corridors.shape
    seen, without_food, with_food = picture.reshape(rows, -1), bare.reshape(rows, -1), full.reshape(rows, -1)
    now, before = seen.view(np.int64), last.reshape(rows, -1).view(np.int64)
    least_change, tolerance = np.uint8(threshold), np.uint16(2 * threshold)
    gaps = np.empty(3 * columns, np.uint8)
    for y in range(rows):
        if not _differs(now[y], before[y]):
            continue
        for word in range(now.shape[1]):
            before[y, word] = now[y, word]
        _gaps(seen[y], without_food[y], gaps)
        for x in range(columns):
            change[y, x] = _grey(gaps[3 * x], gaps[3 * x + 1], gaps[3 * x + 2])
        for x in range(columns):
            open_floor[y, x] = corridors[y, x] & (change[y, x] <= least_change)
        _gaps(seen[y], with_food[y], gaps)
        for x in range(columns):
            unexplained[y, x] = (
                np.uint16(np.uint16(gaps[3 * x]) + gaps[3 * x + 1] + gaps[3 * x + 2]) > tolerance
            )
        total = np.uint16(0)
        for x in range(columns):
            unexplained[y, x] &= corridors[y, x] ^ open_floor[y, x]
            total = np.uint16(total + unexplained[y, x])
        unexplained_in_row[y] = total
    return _list_points(unexplained, unexplained_in_row)
