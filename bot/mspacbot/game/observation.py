"""The game as a vector of fixed size, with every figure from -1 to 1. docs/python.md has the layout."""

import numpy as np
from numpy.typing import NDArray

from mspacbot.compiled import inner_kernel
from mspacbot.editions.edition import Edition
from mspacbot.game.arcade_ghosts import across, down
from mspacbot.game.sightings import BLUE, HEADING, NODE, STATUS, Sightings, X, Y, sightings_in
from mspacbot.game.state import FRUIT, GONE, HER, OUT
from mspacbot.maze.tables import Tables, steps_onward, tables_of
from mspacbot.model import Nodes, World

Observation = NDArray[np.float32]

SIZE = 64
_GHOSTS, _FRUIT, _PILLS, _WAYS, _GAME = 5, 33, 36, 48, 60  # where each part begins
_FAR_STEPS = 200


@inner_kernel
def observe(
    rows: Sightings,
    dots: Nodes,
    pills: Nodes,
    points: NDArray[np.float32],
    tables: Tables,
    counts: tuple[int, ...],
    figures: Observation,
) -> None:
    """Fill `figures`. `counts` are the picture's width and height, and the edible frames, lives and level."""
    width, height, edible_frames, lives, level = counts
    for index in range(SIZE):
        figures[index] = 0
    for index in range(HER + 1):
        row, first = rows[index], 0 if index == HER else _FRUIT if index == FRUIT else _GHOSTS + 7 * index
        if row[STATUS] != GONE:
            figures[first], figures[first + 1], figures[first + 2] = 1, row[X] / width, row[Y] / height
            if index != FRUIT and row[HEADING] >= 0:
                figures[first + 3], figures[first + 4] = across(int(row[HEADING])), down(int(row[HEADING]))
            if index < FRUIT:
                figures[first + 5], figures[first + 6] = row[BLUE], row[STATUS] == OUT and not row[BLUE]
    for index in range(min(len(pills), 4)):
        first, (x, y) = _PILLS + 3 * index, points[pills[index]]
        figures[first], figures[first + 1], figures[first + 2] = 1, x / width, y / height
    for way in range(4):
        slot = tables.leaving[int(rows[HER, NODE]), way] if rows[HER, STATUS] != GONE else -1
        food = ghost = _FAR_STEPS
        if slot >= 0:
            for nodes in (dots, pills):
                for node in nodes:
                    food = min(food, steps_onward(tables, slot, node))
            for index in range(FRUIT):
                if figures[_GHOSTS + 7 * index + 6]:
                    ghost = min(ghost, steps_onward(tables, slot, int(rows[index, NODE])))
        first = _WAYS + 3 * way
        figures[first] = slot >= 0
        figures[first + 1], figures[first + 2] = food / _FAR_STEPS, ghost / _FAR_STEPS
    figures[_GAME], figures[_GAME + 1] = len(dots) / 250, edible_frames / 500
    figures[_GAME + 2], figures[_GAME + 3] = lives / 5, level / 20
    for index in range(SIZE):
        figures[index] = min(figures[index], 1)


def observation_of(world: World, edition: Edition) -> Observation:
    maze, figures = world.maze or edition.board(0).maze, np.empty(SIZE, np.float32)
    rows, counts = sightings_in(world, edition.ghost_names), (world.edible_frames, world.lives, world.level)
    food = world.dot_nodes, world.pill_nodes
    observe(rows, *food, maze.coordinates, tables_of(maze), edition.size + counts, figures)
    return figures
