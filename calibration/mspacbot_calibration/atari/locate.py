"""Find the Atari picture.

Dark blue areas suggest rectangles, the best of those are fitted to a maze outline, and a fit
counts only if every wall can then be read from it.
"""

from collections.abc import Iterator
from functools import cache

import cv2
import numpy as np

import mspacbot_templates
from mspacbot_calibration import atari
from mspacbot_calibration.atari.colours import learn_colours
from mspacbot_calibration.errors import GameNotFound
from mspacbot_calibration.fitting import COVERED, LEAST_ZOOM, LOOKS_LIKE_A_MAZE, Edges, Outlines, is_striped
from mspacbot_calibration.found import Calibration
from mspacbot_calibration.viewport import Picture, Sampler, Viewport

DESCRIPTION = "the Atari 2600 game"
NATIVE_SIZE = atari.SIZE
COLOUR_NAMES = tuple(mspacbot_templates.load("atari").colours)

_WIDTH, _HEIGHT = atari.SIZE[0], atari.MAZE_BOTTOM
_MOST_GUESSES, _MOST_FITS = 120, 5
_WORTH_FITTING = 0.2


@cache
def _outlines() -> Outlines:
    pictures = [atari.wall_pixels(cells) for cells in mspacbot_templates.load("atari").mazes]
    for picture in pictures:
        picture[0] = False
    return Outlines(pictures)


def _floor_masks(screenshot: Picture) -> Iterator[Picture]:
    """Yield masks of the corridors' dark blue: a strict one first, and then ones for washed-out hues."""
    red, green, blue = cv2.split(cv2.blur(screenshot, (1, 3)))
    others = cv2.max(red, green)
    for margin, share in ((25, 0.55), (12, 0.8)):
        bluer = cv2.threshold(cv2.subtract(blue, others), margin, 255, cv2.THRESH_BINARY)[1]
        no_red = cv2.compare(red, cv2.convertScaleAbs(blue, alpha=share * 0.55), cv2.CMP_LT)
        yield np.asarray(cv2.bitwise_and(bluer, no_red), np.uint8)
    yield np.asarray(cv2.inRange(others, np.array([0]), np.array([70])), np.uint8)


def _guesses(floor: Picture) -> Iterator[Edges]:
    """Yield the maze's edges if a patch were all the corridors, or the pen, which no wallpaper touches."""
    patches = cv2.connectedComponentsWithStats(floor, connectivity=4)[2][1:]
    rows, columns = atari.PEN_INSIDE
    pen = (columns.start, rows.start, columns.stop - columns.start, rows.stop - rows.start)
    corridors = (0, atari.FIRST_ROW, _WIDTH, _HEIGHT - 4)
    for left, top, width, height, area in patches[np.argsort(-patches[:, 4])][:_MOST_GUESSES].tolist():
        for x, y, native_width, native_height in (corridors, pen):
            across, down = width / native_width, height / native_height
            if min(across, down) > LEAST_ZOOM and 0.4 < across / down < 4 and area > 0.3 * width * height:
                corner = np.array([left - x * across, top - y * down])
                yield np.concatenate([corner, corner + np.array([_WIDTH * across, _HEIGHT * down])])


def locate(screenshot: Picture) -> Calibration | None:
    grey = np.asarray(cv2.cvtColor(screenshot, cv2.COLOR_RGB2GRAY), np.uint8)
    glimpsed = False
    for floor in _floor_masks(screenshot):
        solid = cv2.bitwise_not(floor).astype(np.uint8, copy=False)
        ranked = sorted(
            ((_outlines().likeness(solid, edges), edges) for edges in _guesses(floor)),
            key=lambda pair: -pair[0],
        )
        for likeness, guess in ranked[:_MOST_FITS]:
            if likeness < _WORTH_FITTING:
                break
            fitted, edges = _outlines().fit(grey, guess)
            if fitted >= LOOKS_LIKE_A_MAZE:
                _outlines().refuse_curved(grey, edges)
                if found := _confirm(screenshot, grey, edges):
                    return found
            glimpsed |= max(likeness, fitted) >= LOOKS_LIKE_A_MAZE
    if glimpsed:
        raise GameNotFound(COVERED)
    return None


def _confirm(screenshot: Picture, grey: Picture, edges: Edges) -> Calibration | None:
    left, top, right, bottom = edges.tolist()
    sizes = (left, top, right - left, (bottom - top) * atari.SIZE[1] / _HEIGHT)
    x, y, width, height = (round(size, 2) + 0.0 for size in sizes)
    down = height / atari.SIZE[1]
    pen_wall = x + 94 * width / _WIDTH, y + 65 * down
    viewport = Viewport(x, y, width, height, is_striped(grey, *pen_wall, 30, down))
    picture = Sampler(viewport, atari.SIZE)(screenshot)
    walls = atari.read_walls(picture)
    return Calibration("atari", viewport, learn_colours(picture, walls)) if walls else None
