"""Turn a maze's plan into a graph, places for food, and lanes for sprites."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from mspacbot.editions.arcade import facts
from mspacbot.maze import Lattice, Maze
from mspacbot.model import Board, Point
from mspacbot_calibration.arcade import SIZE
from mspacbot_templates.arcade import COLUMNS, PLANS, ROWS, TILE, Mask

_CENTRE = (TILE - 1) / 2
LAP = SIZE[0] + 4 * TILE  # a tunnel goes on for two tiles beyond each edge


@dataclass(frozen=True, eq=False)
class Layout:
    board: Board
    food_tiles: NDArray[np.int64]
    """The column and row of each place."""
    food: Mask
    """The pixels that dots and pills may light."""
    lanes: Mask
    """Where a sprite may stand: the pixel just up and left of its centre."""


def _lattice(corridors: Mask) -> Lattice:
    xs, ys = (tuple((np.arange(count) * TILE + _CENTRE).tolist()) for count in (COLUMNS, ROWS))
    rightward, downward = corridors & np.roll(corridors, -1, axis=1), corridors[:-1] & corridors[1:]
    step = (facts.STEP_PIXELS, facts.STEP_PIXELS)
    return Lattice(xs, ys, rightward, downward, LAP, (TILE, TILE), step)


def _lanes(maze: Maze) -> Mask:
    lanes = np.zeros(SIZE[::-1], bool)
    for (x, y), (_, right, below, _) in zip(maze.points, maze.beside, strict=True):
        lanes[int(y), int(x) : int(x) + 1 + (right >= 0)] = True
        lanes[int(y) : int(y) + 1 + (below >= 0), int(x) : int(x) + 1] = True
    lanes[:, 0] = lanes[:, 1] = lanes[:, 2] = lanes[:, 3]
    door_x, door_y = map(int, facts.PEN_DOOR)
    lanes[door_y:144, door_x] = lanes[135:144, door_x - 16 : door_x + 17] = True
    return lanes


@cache
def layout_of(outline: int) -> Layout:
    plan = PLANS[outline]
    maze, tiles = Maze.of(_lattice(plan.corridors)), np.argwhere(plan.food)[:, ::-1].copy()
    places = tuple(Point(*place) for place in (tiles * TILE + _CENTRE).tolist())
    nodes = np.array([maze.node_at(*place) for place in places])
    from_centre = np.hypot(*(np.indices((TILE, TILE)) - _CENTRE))
    food = np.kron(plan.food, from_centre < 1) | np.kron(plan.pills, from_centre < 4.4)
    return Layout(Board(maze, outline, places, nodes, plan.pills[plan.food]), tiles, food, _lanes(maze))
