"""Find the maze in a screenshot of any size, at any zoom and aspect.

Dark blue areas suggest rectangles, the best of those are fitted to a maze outline, and a fit
counts only if every wall can then be read from it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

import mspacbot_templates
from mspacbot_calibration import atari
from mspacbot_calibration.colours import Colours, learn_colours
from mspacbot_calibration.errors import GameNotFound
from mspacbot_calibration.viewport import Picture, Sampler, Viewport

Edges = NDArray[np.float64]
"""Left, top, right and bottom of the maze's 160x172 pixels, in screenshot pixels."""

_WIDTH, _HEIGHT = atari.SIZE[0], atari.MAZE_BOTTOM
_MOST_GUESSES, _MOST_FITS = 120, 5
_WORTH_FITTING, _LOOKS_LIKE_A_MAZE = 0.2, 0.4


@dataclass(frozen=True)
class Calibration:
    edition: str
    viewport: Viewport
    colours: Colours


@cache
def _outlines(detail: int) -> NDArray[np.float32]:
    """The four outlines at `detail` samples a pixel, each flat, with mean 0 and length 1."""
    pictures = [
        atari.wall_pixels(cells).astype(np.float32) for cells in mspacbot_templates.load("atari").mazes
    ]
    for picture in pictures:
        picture[0] = 0
    flat = np.array([picture.repeat(detail, axis=0).repeat(detail, axis=1).ravel() for picture in pictures])
    flat -= flat.mean(axis=1, keepdims=True)
    return np.asarray(flat / np.linalg.norm(flat, axis=1, keepdims=True), np.float32)


def _likeness(grey: Picture, edges: Edges, detail: int = 1) -> float:
    """Correlation of the rectangle's brightness with the outline that it is most like."""
    size = (_WIDTH * detail, _HEIGHT * detail)
    across, down = (edges[2:] - edges[:2]) / size
    to_screen = np.array([[across, 0, edges[0] + across / 2 - 0.5], [0, down, edges[1] + down / 2 - 0.5]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    patch = cv2.warpAffine(grey, to_screen, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    samples = patch.ravel().astype(np.float32)
    samples -= samples.mean()
    spread = np.sqrt(np.einsum("i,i", samples, samples)) + 1e-6
    return float(np.einsum("ij,j->i", _outlines(detail), samples).max() / spread)


def _floor_masks(screenshot: Picture) -> Iterator[Picture]:
    """Where the corridors' dark blue may be: strictly first, then for washed-out and shifted hues."""
    red, green, blue = cv2.split(cv2.blur(screenshot, (1, 3)))
    others = cv2.max(red, green)
    for margin, share in ((25, 0.55), (12, 0.8)):
        bluer = cv2.compare(cv2.subtract(blue, others), np.array([margin], float), cv2.CMP_GT)
        no_red = cv2.compare(red, cv2.convertScaleAbs(blue, alpha=share * 0.55), cv2.CMP_LT)
        yield np.asarray(cv2.bitwise_and(bluer, no_red), np.uint8)
    yield np.asarray(cv2.inRange(others, np.array([0]), np.array([70])), np.uint8)


def _guesses(floor: Picture) -> Iterator[Edges]:
    """Read each patch of floor as all the corridors, or as the pen, which no wallpaper can touch."""
    patches = cv2.connectedComponentsWithStats(floor, connectivity=4)[2][1:]
    rows, columns = atari.PEN_INSIDE
    pen = (columns.start, rows.start, columns.stop - columns.start, rows.stop - rows.start)
    corridors = (0, atari.FIRST_ROW, _WIDTH, _HEIGHT - 4)
    for left, top, width, height, area in patches[np.argsort(-patches[:, 4])][:_MOST_GUESSES].tolist():
        for x, y, native_width, native_height in (corridors, pen):
            across, down = width / native_width, height / native_height
            if min(across, down) > 0.7 and 0.4 < across / down < 4 and area > 0.3 * width * height:
                corner = np.array([left - x * across, top - y * down])
                yield np.concatenate([corner, corner + np.array([_WIDTH * across, _HEIGHT * down])])


def _fit(grey: Picture, edges: Edges) -> tuple[float, Edges]:
    """Move the edges, in ever smaller steps, for as long as the likeness grows."""
    pixel = np.tile((edges[2:] - edges[:2]) / (_WIDTH, _HEIGHT), 2)
    sides = np.eye(4)
    moves = [*sides, sides[0] - sides[2], sides[1] - sides[3], sides[0] + sides[2], sides[1] + sides[3]]
    best = 0.0
    for blur, detail, steps in ((2.0, 1, (4, 2, 1)), (0.5, 2, (0.5, 0.2, 0.07))):
        across, down = (int(size * blur / 2) * 2 + 1 for size in pixel[:2])
        smooth = np.asarray(cv2.blur(grey, (across, down)), np.uint8)
        best = _likeness(smooth, edges, detail)
        for step in steps:
            for _ in range(6):
                before = best
                for move in moves:
                    for sign in (step, -step):
                        if (likeness := _likeness(smooth, edges + sign * move * pixel, detail)) > best:
                            best, edges = likeness, edges + sign * move * pixel
                            break
                if best == before:
                    break
        if best < _LOOKS_LIKE_A_MAZE:
            break
    return best, edges


def _is_striped(grey: Picture, viewport: Viewport) -> bool:
    """Whether brightness ripples down the pen's right-hand wall, which is plain without scanlines."""
    across, down = viewport.width / _WIDTH, viewport.height / atari.SIZE[1]
    top, x = round(viewport.y + 65 * down), round(viewport.x + 94 * across)
    strip = grey[max(top, 0) : top + round(30 * down), x : x + 1].astype(np.float32)
    return bool(down >= 1.5 and strip.size and strip.std() > 0.04 * strip.mean())


def calibrate(screenshot: Picture) -> Calibration:
    """Find the game in an RGB screenshot, or raise `GameNotFound` with the reason."""
    grey = np.asarray(cv2.cvtColor(screenshot, cv2.COLOR_RGB2GRAY), np.uint8)
    glimpsed = False
    for floor in _floor_masks(screenshot):
        solid = cv2.bitwise_not(floor).astype(np.uint8, copy=False)
        ranked = sorted(
            ((_likeness(solid, edges), edges) for edges in _guesses(floor)), key=lambda pair: -pair[0]
        )
        for likeness, guess in ranked[:_MOST_FITS]:
            if likeness < _WORTH_FITTING:
                break
            fitted, edges = _fit(grey, guess)
            if fitted >= _LOOKS_LIKE_A_MAZE and (found := _confirm(screenshot, grey, edges)):
                return found
            glimpsed |= max(likeness, fitted) >= _LOOKS_LIKE_A_MAZE
    if glimpsed:
        raise GameNotFound(
            "The maze is partly hidden: covered by a window, behind a menu, or off the screen. "
            "Bring all of it into view."
        )
    raise GameNotFound(
        "No Ms. Pac-Man maze is in view. Start the Atari 2600 game and leave its window uncovered, "
        "with no menu open "
        "(the title and game-over screens have no maze to find)."
    )


def _confirm(screenshot: Picture, grey: Picture, edges: Edges) -> Calibration | None:
    left, top, right, bottom = edges.tolist()
    sizes = (left, top, right - left, (bottom - top) * atari.SIZE[1] / _HEIGHT)
    x, y, width, height = (round(size, 2) + 0.0 for size in sizes)
    viewport = Viewport(x, y, width, height, _is_striped(grey, Viewport(x, y, width, height)))
    picture = Sampler(viewport, atari.SIZE)(screenshot)
    walls = atari.read_walls(picture)
    return Calibration("atari", viewport, learn_colours(picture, walls)) if walls else None
