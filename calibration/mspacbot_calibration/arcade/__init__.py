"""The layout of the arcade picture, and the reading of its walls and words."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from mspacbot_calibration.viewport import Picture
from mspacbot_templates.arcade import COLOURS, PLANS, TILE, Mask, lettering

SIZE = (224, 288)
MAZE_TOP, MAZE_BOTTOM = 24, 272
PEN = np.s_[124:156, 84:140]
LEAST_LEVEL = 90
MARQUEE = (60, 88, 134, 62)
"""Left, top, width and height of the frame of lights on the attract screen."""

_THIN_WALL = 4
# The corners of tiles lie deep in a wall or on bare floor, and never on a dot.
_CORNERS = np.s_[MAZE_TOP + TILE : MAZE_BOTTOM : TILE, TILE : SIZE[0] : TILE]
_MOST_LIT_FLOOR = 32  # This counts corners. A sprite covers up to four, and words cover a dozen.
_WORD_LIKENESS = 0.55
_PALED = 100  # JPEG or a wide-gamut display moves the hue of a thin line by up to this much.
# A verge is the floor beside a wall. A long one has 80 pixels, and sprites may light 0.6 of it.
_LONG_VERGE, _MOST_LIT_VERGE = 80, 0.6


@dataclass(frozen=True)
class Walls:
    outline: int
    """Which of the four mazes this is, from 0."""
    level: float
    """The brightness of the walls."""


def brightness(picture: Picture) -> Picture:
    """Return each pixel's greatest channel, by which blue walls are as bright as pink ones."""
    red, green, blue = cv2.split(picture)
    return np.asarray(cv2.max(cv2.max(red, green), blue), np.uint8)


def grown(mask: Mask, pixels: int) -> Mask:
    return np.asarray(cv2.dilate(mask.astype(np.uint8), np.ones((2 * pixels + 1,) * 2, np.uint8)), bool)


@cache
def floor_pixels(outline: int) -> Mask:
    """Return a mask of the corridors, which are two tiles wide."""
    return grown(PLANS[outline].corridors.repeat(TILE, axis=0).repeat(TILE, axis=1), TILE // 2)


@cache
def wall_pixels(outline: int) -> Mask:
    """Return a mask of the walls. Blocks are filled, but the pen and the outer wall are thin."""
    floor = floor_pixels(outline)
    blocks = cv2.connectedComponents((~floor).astype(np.uint8), connectivity=4)[1]
    hollow = np.isin(blocks, [*blocks[:, 0], *blocks[:, -1], blocks[PEN][0, 0]])
    return ~floor & (~hollow | grown(floor, _THIN_WALL))


@cache
def _corners() -> tuple[Mask, Mask]:
    """Return for each maze the tile corners that lie deep in a wall, and those on its floor."""
    return (
        np.array([~grown(~wall_pixels(outline), 2)[_CORNERS] for outline in range(len(PLANS))]),
        np.array([floor_pixels(outline)[_CORNERS] for outline in range(len(PLANS))]),
    )


def read_walls(bright: Picture) -> Walls | None:
    """Return the walls in a picture's `brightness`, or None unless a whole maze is in plain view."""
    probes, (walls, floors) = bright[_CORNERS], _corners()
    level = float(np.median(probes[walls.all(axis=0)]))
    lit = probes > level / 2
    dark_walls, lit_floor = (walls & ~lit).sum(axis=(1, 2)), (floors & lit).sum(axis=(1, 2))
    outline = int((dark_walls + lit_floor).argmin())
    if level < LEAST_LEVEL or dark_walls[outline] > 1 or lit_floor[outline] > _MOST_LIT_FLOOR:
        return None
    return Walls(outline, level)


class WallReader:
    """Calls `read_walls` for one picture after another, but skips it while only the floor changes."""

    def __init__(self) -> None:
        self._walls: Walls | None = None
        self._floor = self._rest = np.empty(0, np.intp)
        self._last = b""

    def read(self, bright: Picture) -> Walls | None:
        walls = self._walls
        if (
            walls
            and bright.take(self._rest).tobytes() == self._last
            and np.count_nonzero(bright.take(self._floor) > int(walls.level / 2)) <= _MOST_LIT_FLOOR
        ):
            return walls
        walls = self._walls = read_walls(bright)
        if walls:
            self._floor, self._rest = _corner_pixels(walls.outline)
            self._last = bright.take(self._rest).tobytes()
        return walls


@cache
def _corner_pixels(outline: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return the flat indices of the tile corners on a maze's floor, and of the other corners."""
    pixels, floor = np.arange(SIZE[0] * SIZE[1]).reshape(SIZE[::-1])[_CORNERS], _corners()[1][outline]
    return pixels[floor], pixels[~floor]


def walls_are_in_place(bright: Picture, walls: Walls) -> bool:
    """Return whether the walls have the arcade's proportions.

    A port may have the same corridors in other proportions, which put every sprite and dot out of place. No
    one rectangle fits all its walls, so some of them stand on the verges of the floor.
    """
    solid = wall_pixels(walls.outline)
    verges = floor_pixels(walls.outline) & grown(solid, 3) & ~grown(solid, 1)
    lit = verges & (bright > walls.level / 2)
    lengths, lit_lengths = (np.hstack([mask.sum(axis=0), mask.sum(axis=1)]) for mask in (verges, lit))
    return bool(np.count_nonzero((lengths >= _LONG_VERGE) & (lit_lengths > _MOST_LIT_VERGE * lengths)) < 2)


@cache
def _word(text: str) -> NDArray[np.float32]:
    return np.asarray(cv2.GaussianBlur(lettering(text).astype(np.float32), (3, 3), 0.7), np.float32)


def shows(bright: Picture, text: str, column: int, row: int, slack: int = 1) -> bool:
    """Return whether the picture shows `text` from that tile on, or up to `slack` pixels to either side."""
    left, top = column * TILE, row * TILE
    patch = bright[max(top - 1, 0) : top + TILE + 1, max(left - slack, 0) : left + len(text) * TILE + slack]
    if patch.max() < LEAST_LEVEL:
        return False
    likeness = cv2.matchTemplate(patch.astype(np.float32), _word(text), cv2.TM_CCOEFF_NORMED)
    return float(likeness.max()) > _WORD_LIKENESS


def shows_credit(bright: Picture) -> bool:
    """Return whether CREDIT or FREE PLAY is at the bottom left, as it is whenever no game is on."""
    return any(shows(bright, words, 2, 35, slack=TILE + 2) for words in ("CREDIT", "FREE PLAY"))


def _share(patch: Picture, colour: str, tolerance: int = 60) -> float:
    pixels = patch.reshape(-1, 3).astype(np.float32)
    peak = pixels.max(axis=1, keepdims=True)
    hues = pixels * 255 / np.maximum(peak, 1)
    near = np.abs(hues - COLOURS[colour][0]).max(axis=1) < tolerance
    return float(np.mean(near & (peak[:, 0] > LEAST_LEVEL)))


def _shows_marquee(picture: Picture, bright: Picture) -> bool:
    """Return whether the marquee has red lights on all four sides, with little else on the screen."""
    left, top, width, height = MARQUEE
    frame = picture[top - 3 : top + height + 7, left - 3 : left + width + 3]  # Remakes move it a little.
    sides = frame[:10], frame[-10:], frame[:, :8], frame[:, -12:]
    dark = np.mean(bright[MAZE_TOP:MAZE_BOTTOM] > LEAST_LEVEL) < 0.15
    return bool(dark) and all(0.02 < _share(side, "red", _PALED) < 0.4 for side in sides)


def text_screen(picture: Picture, bright: Picture) -> str | None:
    """Return which of the game's screens of text this is: "attract", "push start" or None."""
    her_name = _share(picture[54:66, 78:178], "orange", _PALED) > 0.08
    if not shows_credit(bright):  # Home versions show no credit, so the rest must match more closely.
        return "attract" if her_name and _shows_marquee(picture, bright) else None
    if her_name and _share(picture[86:96, 60:196], "red", _PALED) > 0.02:
        return "attract"  # Her name stands above a frame of lights.
    if _share(picture[126:146, 40:184], "orange") > 0.05 and _share(picture[224:256, 36:84], "edible") > 0.04:
        return "push start"  # It has the maker's blue sign, which Pac-Man lacks.
    return None
