"""The cartridge's four mazes as graphs, with their places for food."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

import mspacbot_templates
from mspacbot.maze import Lattice, Maze
from mspacbot.model import Board, Point
from mspacbot_calibration import atari

_LANE_XS = (*np.arange(9.5, 66, 8).tolist(), 79.5, *np.arange(93.5, 150, 8).tolist())
_DOT_XS = (*np.arange(9.5, 74, 8).tolist(), *np.arange(85.5, 150, 8).tolist())
_YS = tuple(np.arange(7.5, 164, 12).tolist())
_PILLS = {(x, _YS[row]) for x in (_DOT_XS[0], _DOT_XS[-1]) for row in (1, 12)}
# Everyone moves a third faster up and down than across.
_STEP_SIZE = (1.0, 4 / 3)


def _lattice(cells: NDArray[np.bool_]) -> Lattice:
    def clear(left: float, right: float) -> NDArray[np.bool_]:
        """Return for each row whether a sprite fits everywhere from one centre to the other."""
        first, last = int((left - 3.5) // atari.CELL_WIDTH), int((right + 3.5) // atari.CELL_WIDTH)
        return np.asarray(~cells.take(range(first, last + 1), axis=1, mode="wrap").any(axis=1))

    width = atari.SIZE[0]
    standing = np.column_stack([clear(x, x) for x in _LANE_XS])
    rightward = np.column_stack(
        [clear(*pair) for pair in zip(_LANE_XS, (*_LANE_XS[1:], _LANE_XS[0] + width), strict=True)]
    )
    return Lattice(_LANE_XS, _YS, rightward, standing[:-1] & standing[1:], width, (8, 12), _STEP_SIZE)


@cache
def board(number: int) -> Board:
    maze = Maze.of(_lattice(mspacbot_templates.load("atari").mazes[number]))
    on_path = set(maze.points)
    places = [Point(x, y) for y in _YS for x in _DOT_XS if (x, y) in on_path]
    is_pill = np.array([place in _PILLS for place in places])
    nodes = np.array([maze.node_at(*place) for place in places])
    return Board(maze, number, tuple(places), nodes, is_pill)
