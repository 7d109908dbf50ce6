"""Find the arcade picture.

Each bright patch is tried as each piece of wall that has its shape. The rectangles that this gives
are ranked by a few hundred samples, and the best are fitted. With no maze in view, the words HIGH
SCORE and CREDIT at the top and bottom of a black area give a rough place, and so does the attract
screen's frame of lights.
"""

from collections.abc import Iterator
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from mspacbot_calibration import arcade
from mspacbot_calibration.arcade import MAZE_BOTTOM, MAZE_TOP, SIZE, bottom_row
from mspacbot_calibration.errors import AnotherPort, GameNotFound
from mspacbot_calibration.fitting import COVERED, LEAST_ZOOM, Edges, Outlines, is_striped, standardised
from mspacbot_calibration.found import Calibration
from mspacbot_calibration.viewport import Picture, Sampler, Viewport
from mspacbot_templates.arcade import COLOURS, PLANS, TILE, lettering

DESCRIPTION = "the arcade game"
NATIVE_SIZE = SIZE
COLOUR_NAMES = tuple(COLOURS)

Patches = NDArray[np.float64]
"""Left, top, width, height and area of each."""

_MAZE = np.array([SIZE[0], MAZE_BOTTOM - MAZE_TOP])
_MOST_PATCHES, _MOST_FITS, _MOST_DARK_AREAS = 150, 3, 3
_WORTH_FITTING, _GLIMPSED, _SURE = 0.4, 0.6, 0.7
_MARQUEE_GAPS = (3, 5, 7, 11, 17)  # These are in screen pixels.
# These limit a game pixel's width over its height. A picture stretched to 3:4 has 0.96.
_ASPECTS = (0.75, 1.35)
_FOREIGN_ROW = (
    "The row below the maze is not the arcade's row of lives and fruit. "
    "If nothing covers it, this is another port, which cannot be played."
)


def _walls() -> list[NDArray[np.bool_]]:
    return [arcade.wall_pixels(outline)[MAZE_TOP:MAZE_BOTTOM] for outline in range(len(PLANS))]


def _patches(mask: NDArray[np.generic], least: int) -> Patches:
    found = cv2.connectedComponentsWithStats(mask.astype(np.uint8), connectivity=4)[2][1:]
    found = found[found[:, 2:4].min(axis=1) >= least]
    return np.asarray(found[np.argsort(-found[:, 4])][:_MOST_PATCHES], float)


@cache
def _pieces() -> Patches:
    return np.unique(np.vstack([_patches(walls, 3 * TILE) for walls in _walls()]), axis=0)


@cache
def _corner_outlines() -> NDArray[np.float32]:
    return standardised(np.array(_walls())[:, TILE::TILE, TILE::TILE])


@cache
def _outline(number: int) -> Outlines:
    return Outlines(_walls()[number : number + 1])


def _guesses(lit: NDArray[np.bool_]) -> Edges:
    seen, known = _patches(lit, 18)[:, None], _pieces()[None]
    scale = seen[..., 2:4] / known[..., 2:4]
    aspect, fill = scale[..., 0] / scale[..., 1], seen[..., 4] / known[..., 4] / scale.prod(axis=2)
    suits = (
        (aspect > _ASPECTS[0]) & (aspect < _ASPECTS[1]) & (abs(fill - 1) < 0.4) & (scale[..., 0] > LEAST_ZOOM)
    )
    corner = (seen[..., :2] - known[..., :2] * scale)[suits]
    return np.hstack([corner, corner + scale[suits] * _MAZE])


def _ranked(bright: Picture, guesses: Edges) -> Iterator[tuple[float, int, Edges]]:
    """Yield the likeliest guesses, each with its likeness and its maze."""
    xs, ys = (
        (
            guesses[:, axis, None]
            + np.outer(guesses[:, axis + 2] - guesses[:, axis], np.arange(TILE, size, TILE) / size)
        )
        .astype(int)
        .clip(0, bright.shape[1 - axis] - 1)
        for axis, size in enumerate(_MAZE)
    )
    likeness = standardised(bright[ys[:, :, None], xs[:, None, :]]) @ _corner_outlines().T
    for best in np.argsort(-likeness.max(axis=1))[:_MOST_FITS]:
        yield float(likeness[best].max()), int(likeness[best].argmax()), guesses[best]


def _found(screenshot: Picture, place: NDArray[np.float64], rough: bool) -> Calibration:
    x, y, width, height = (round(size, 2) + 0.0 for size in place.tolist())
    across, down = width / SIZE[0], height / SIZE[1]
    pen_wall = x + 85.5 * across, y + 130 * down
    striped = rough or is_striped(screenshot[..., 0] | screenshot[..., 2], *pen_wall, 20, down)
    colours = {name: (rgb[0], rgb[1], rgb[2]) for name, (rgb, *_) in COLOURS.items()}
    return Calibration("arcade", Viewport(x, y, width, height, striped), colours, rough)


def _by_maze(screenshot: Picture, bright: Picture, lit: NDArray[np.bool_]) -> Calibration | None:
    guesses, glimpsed = _guesses(lit), False
    for likeness, outline, guess in _ranked(bright, guesses) if len(guesses) else ():
        if likeness < _WORTH_FITTING:
            break
        fitted, edges = _outline(outline).fit(bright, guess)
        if fitted >= _GLIMPSED:
            _outline(outline).refuse_curved(bright, edges)
        pixel = (edges[2:] - edges[:2]) / _MAZE
        if fitted >= _SURE and _ASPECTS[0] < pixel[0] / pixel[1] < _ASPECTS[1]:
            found = _found(screenshot, np.hstack([edges[:2] - (0, MAZE_TOP) * pixel, SIZE * pixel]), False)
            native = Sampler(found.viewport, SIZE)(bright)
            if (walls := arcade.read_walls(native)) and arcade.walls_are_in_place(native, walls):
                if bottom_row.is_foreign(Sampler(found.viewport, SIZE)(screenshot), walls):
                    raise AnotherPort(_FOREIGN_ROW)
                return found
        glimpsed |= fitted >= _GLIMPSED
    if glimpsed:
        raise GameNotFound(f"{COVERED} If it is in full view, this is another port, which cannot be played.")
    return None


def _header(strip: Picture, down: float) -> tuple[float, float]:
    """Return the picture's left edge within a strip that holds HIGH SCORE, and the width of its pixels."""
    word, best = lettering("HIGH SCORE").astype(np.float32), (-1.0, 0.0, down)
    for across in down * np.arange(*_ASPECTS, 0.005):
        if (width := round(2 * strip.shape[1] / across)) >= 2 * word.shape[1]:
            line = cv2.resize(strip, (width, len(word)), interpolation=cv2.INTER_AREA).astype(np.float32)
            likeness = cv2.matchTemplate(line, word.repeat(2, axis=1), cv2.TM_CCOEFF_NORMED)[0]
            best = max(best, (float(likeness.max()), (likeness.argmax() / 2 - 9 * TILE) * across, across))
    return best[1:]


def _is_text_screen(screenshot: Picture, found: Calibration) -> bool:
    picture = Sampler(found.viewport, SIZE)(screenshot)
    return arcade.text_screen(picture, arcade.brightness(picture)) is not None


def _by_words(screenshot: Picture, bright: Picture, lit: NDArray[np.bool_]) -> Calibration | None:
    for left, top, width, height, _ in _patches(~lit, 200)[:_MOST_DARK_AREAS].astype(int):
        area = np.s_[top : top + height, left : left + width]
        share = lit[area][:, width // 20 : -(width // 20)].mean(axis=1)
        rows = np.flatnonzero((share > 0) & (share < 0.6))
        if len(rows) == 0 or (down := (rows[-1] + 1 - rows[0]) / (SIZE[1] - 1)) < LEAST_ZOOM:
            continue
        x, across = _header(bright[area][rows[0] : rows[0] + round(7 * down)], down)
        found = _found(
            screenshot, np.array([left + x, top + rows[0], SIZE[0] * across, SIZE[1] * down]), True
        )
        if _is_text_screen(screenshot, found):
            return found
    return None


def _by_marquee(screenshot: Picture, lit: NDArray[np.bool_]) -> Calibration | None:
    """Find the attract screen by its lights, closing ever wider gaps until they join into a frame."""
    corner, size = np.reshape(arcade.MARQUEE, (2, 2))
    for gap in _MARQUEE_GAPS:
        joined = cv2.morphologyEx(lit.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((gap, gap), np.uint8))
        for patch in _patches(joined, 40):
            pixel = patch[2:4] / size
            hollow = patch[4] < 0.2 * patch[2] * patch[3]
            if hollow and _ASPECTS[0] < pixel[0] / pixel[1] < _ASPECTS[1]:
                found = _found(screenshot, np.hstack([patch[:2] - corner * pixel, SIZE * pixel]), True)
                if _is_text_screen(screenshot, found):
                    return found
    return None


def locate(screenshot: Picture) -> Calibration | None:
    bright = arcade.brightness(screenshot)
    # Vertical gaps are closed, so that scanlines do not cut the walls into strips.
    whole = np.asarray(cv2.morphologyEx(bright, cv2.MORPH_CLOSE, np.ones((3, 1), np.uint8)), np.uint8)
    lit = whole > arcade.LEAST_LEVEL
    return (
        _by_maze(screenshot, whole, lit) or _by_words(screenshot, whole, lit) or _by_marquee(screenshot, lit)
    )
