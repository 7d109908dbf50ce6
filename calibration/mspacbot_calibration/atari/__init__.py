"""The layout of the Atari 2600 picture, and the reading of its walls."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import mspacbot_templates
from mspacbot_calibration.viewport import Picture

SIZE = (160, 210)
MAZE_BOTTOM = 172
FIRST_ROW, CELL_WIDTH, CELL_HEIGHT = 2, 4, 12
PEN_CELLS = np.s_[5:8, 16:24]
PEN_INSIDE = np.s_[67:93, 68:92]
SCORE_AREA = np.s_[187:194, 55:103]
LIVES_AREA = np.s_[173:183, 12:52]

# No dot or pill touches these lines of a cell.
_PROBE_ROWS = (FIRST_ROW + CELL_HEIGHT * np.arange(14))[:, None] + np.array([8, 9, 10])
_LEAST_CONTRAST = 45


@dataclass(frozen=True)
class Walls:
    cells: NDArray[np.bool_]
    """14 rows of 40 cells. The pen is solid."""
    outline: int
    """Which of the four mazes this is, from 0."""
    colour: NDArray[np.float32]
    background: NDArray[np.float32]


def wall_pixels(cells: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Return a mask of the walls in the maze's part of the native picture."""
    pixels = np.ones((MAZE_BOTTOM, SIZE[0]), bool)
    pixels[FIRST_ROW:-2] = cells.repeat(CELL_HEIGHT, axis=0).repeat(CELL_WIDTH, axis=1)
    pixels[PEN_INSIDE] = False
    return pixels


def read_walls(picture: Picture) -> Walls | None:
    """Return the walls, or None unless a whole maze is in plain view."""
    probes = np.median(picture[_PROBE_ROWS, 2::CELL_WIDTH], axis=1).astype(np.float32)
    outlines = mspacbot_templates.load("atari").mazes
    open_air = np.ones(outlines.shape[1:], bool)
    open_air[PEN_CELLS] = False
    colour = np.median(probes[outlines.all(axis=0) & open_air], axis=0)
    background = np.median(probes[~outlines.any(axis=0)], axis=0)
    contrast = float(np.linalg.norm(colour - background))
    if contrast < _LEAST_CONTRAST:
        return None
    like_wall = np.linalg.norm(probes - colour, axis=2) < contrast * 0.45
    like_floor = np.linalg.norm(probes - background, axis=2) < contrast * 0.45
    like_wall[PEN_CELLS] = True
    outline = int((outlines != like_wall).sum(axis=(1, 2)).argmin())
    # A red ghost can pass for a pink wall, and fruit bounces over walls; the outline settles such cells.
    cells = outlines[outline]
    hidden_walls = np.count_nonzero(cells & ~like_wall)
    hidden_floor = np.count_nonzero(~cells & ~like_floor)
    if hidden_walls > 2 or hidden_floor > 22:
        return None
    return Walls(cells, outline, colour, background)
