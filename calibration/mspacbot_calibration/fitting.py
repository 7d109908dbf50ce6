"""Fit a rectangle of a screenshot to the outline of a maze."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from mspacbot_calibration.errors import GameNotFound
from mspacbot_calibration.viewport import Picture

Edges = NDArray[np.float64]
"""Left, top, right and bottom of a maze, in screenshot pixels."""

LOOKS_LIKE_A_MAZE = 0.4
LEAST_ZOOM = 0.7
"""The fewest screen pixels for each game pixel. With fewer, dots and digits are lost."""
COVERED = (
    "The maze is partly hidden: covered by a window, behind a menu, or off the screen. "
    "Bring all of it into view."
)
_BULGE = 0.025  # A curved picture's corners are drawn in by this share of half its size.
_CURVED = (
    "The picture is curved like a tube's, which puts dots and digits out of place. "
    "Turn the shader's curvature off, or choose a flat shader."
)


def standardised(rows: NDArray[np.generic]) -> NDArray[np.float32]:
    """Return each row with mean 0 and length 1, so that a dot product is a correlation."""
    flat = rows.reshape(len(rows), -1).astype(np.float32)
    flat -= flat.mean(axis=1, keepdims=True)
    return np.asarray(flat / (np.linalg.norm(flat, axis=1, keepdims=True) + 1e-6), np.float32)


class Outlines:
    """Pictures of walls, all of one size."""

    def __init__(self, walls: Sequence[NDArray[np.bool_]]) -> None:
        self._height, self._width = walls[0].shape
        self._flat = {
            detail: standardised(np.array(walls).repeat(detail, axis=1).repeat(detail, axis=2))
            for detail in (1, 2)
        }

    def likeness(self, grey: Picture, edges: Edges, detail: int = 1) -> float:
        """Return the correlation of the rectangle's brightness with the outline that it is most like."""
        size = (self._width * detail, self._height * detail)
        across, down = (edges[2:] - edges[:2]) / size
        to_screen = np.array([[across, 0, edges[0] + across / 2 - 0.5], [0, down, edges[1] + down / 2 - 0.5]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        patch = cv2.warpAffine(grey, to_screen, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
        samples = patch.ravel().astype(np.float32)
        samples -= samples.mean()
        spread = np.sqrt(np.einsum("i,i", samples, samples)) + 1e-6
        return float(np.einsum("ij,j->i", self._flat[detail], samples).max() / spread)

    def refuse_curved(self, grey: Picture, edges: Edges) -> None:
        """Raise `GameNotFound` if the maze in this fitted rectangle is more like a bulging one."""
        x, y = np.meshgrid(*((2 * np.arange(size) + 1) / size - 1 for size in (self._width, self._height)))
        middle, half = (edges[2:] + edges[:2]) / 2 - 0.5, (edges[2:] - edges[:2]) / 2

        def likeness(bulge: float) -> float:
            places = np.dstack([x * (1 - bulge * (y**2 - 1 / 3)), y * (1 - bulge * (x**2 - 1 / 3))])
            to_screen = (middle + half * places).astype(np.float32)
            patch = cv2.remap(
                grey, to_screen[..., 0], to_screen[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
            )
            return float((self._flat[1] @ standardised(patch[None])[0]).max())

        if likeness(_BULGE) > likeness(0) + 0.01:
            raise GameNotFound(_CURVED)

    def fit(self, grey: Picture, edges: Edges) -> tuple[float, Edges]:
        """Move the edges, in ever smaller steps, for as long as the likeness grows."""
        pixel = np.tile((edges[2:] - edges[:2]) / (self._width, self._height), 2)
        sides = np.eye(4)
        moves = [*sides, sides[0] - sides[2], sides[1] - sides[3], sides[0] + sides[2], sides[1] + sides[3]]
        best = 0.0
        for blur, detail, steps in ((2.0, 1, (4, 2, 1)), (0.5, 2, (0.5, 0.2, 0.07))):
            across, down = (int(size * blur / 2) * 2 + 1 for size in pixel[:2])
            smooth = np.asarray(cv2.blur(grey, (across, down)), np.uint8)
            best = self.likeness(smooth, edges, detail)
            for step in steps:
                for _ in range(6):
                    before = best
                    for move in moves:
                        for sign in (step, -step):
                            moved = edges + sign * move * pixel
                            if (likeness := self.likeness(smooth, moved, detail)) > best:
                                best, edges = likeness, moved
                                break
                    if best == before:
                        break
            if best < LOOKS_LIKE_A_MAZE:
                break
        return best, edges


def is_striped(grey: Picture, x: float, top: float, rows: int, row_height: float) -> bool:
    """Return whether there are scanlines, which make the brightness ripple down a stretch of wall."""
    strip = grey[max(round(top), 0) : round(top) + round(rows * row_height), round(x) : round(x) + 1]
    return bool(row_height >= 1.5 and strip.size and strip.std() > 0.04 * strip.mean())
