"""The arcade's four mazes as graphs, with their places for food."""

from functools import cache

import numpy as np

from mspacbot.editions.arcade import facts
from mspacbot.maze import Lattice, Maze
from mspacbot.model import Board, Point
from mspacbot_calibration.arcade import SIZE
from mspacbot_templates.arcade import COLUMNS, PLANS, ROWS, TILE, Mask

TILE_CENTRE = (TILE - 1) / 2
LAP = SIZE[0] + 4 * TILE  # The width of a lap of the maze. A tunnel goes on for two tiles beyond each edge.


def _lattice(corridors: Mask) -> Lattice:
    xs, ys = (tuple((np.arange(count) * TILE + TILE_CENTRE).tolist()) for count in (COLUMNS, ROWS))
    rightward, downward = corridors & np.roll(corridors, -1, axis=1), corridors[:-1] & corridors[1:]
    step = (facts.STEP_PIXELS, facts.STEP_PIXELS)
    return Lattice(xs, ys, rightward, downward, LAP, (TILE, TILE), step)


@cache
def board(number: int) -> Board:
    plan = PLANS[number]
    maze = Maze.of(_lattice(plan.corridors))
    places = tuple(Point(*place) for place in (np.argwhere(plan.food)[:, ::-1] * TILE + TILE_CENTRE).tolist())
    return Board(
        maze, number, places, np.array([maze.node_at(*place) for place in places]), plan.pills[plan.food]
    )
