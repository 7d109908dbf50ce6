"""Where in the picture a maze's food and sprites may be."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from mspacbot.editions.arcade import facts
from mspacbot.editions.arcade.mazes import TILE_CENTRE, board
from mspacbot.maze import Maze
from mspacbot.model import Board
from mspacbot_calibration.arcade import SIZE
from mspacbot_templates.arcade import PLANS, TILE, Mask


@dataclass(frozen=True, eq=False)
class Layout:
    board: Board
    food_tiles: NDArray[np.int64]
    """The column and row of each place."""
    food: Mask
    """The pixels that dots and pills may light."""
    positions: Mask
    """Where a sprite may stand, given as the pixel just above and left of its centre."""


def _positions(maze: Maze) -> Mask:
    positions = np.zeros(SIZE[::-1], bool)
    for (x, y), (_, right, below, _) in zip(maze.points, maze.beside, strict=True):
        positions[int(y), int(x) : int(x) + 1 + (right >= 0)] = True
        positions[int(y) : int(y) + 1 + (below >= 0), int(x) : int(x) + 1] = True
    positions[:, 0] = positions[:, 1] = positions[:, 2] = positions[:, 3]
    door_x, door_y = map(int, facts.PEN_DOOR)
    positions[door_y:144, door_x] = positions[135:144, door_x - 16 : door_x + 17] = True
    return positions


@cache
def layout_of(outline: int) -> Layout:
    plan = PLANS[outline]
    tiles = np.argwhere(plan.food)[:, ::-1].copy()
    from_centre = np.hypot(*(np.indices((TILE, TILE)) - TILE_CENTRE))
    food = np.kron(plan.food, from_centre < 1) | np.kron(plan.pills, from_centre < 4.4)
    return Layout(board(outline), tiles, food, _positions(board(outline).maze))
