"""The movers' places as a table of numbers, through which a World becomes a state and a state a World."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mspacbot.compiled import inlined_kernel, inner_kernel
from mspacbot.game.setup import level_row
from mspacbot.game.state import (
    ENTERING,
    EYES,
    FRUIT,
    GONE,
    HER,
    LEAVING,
    OUT,
    WAITING,
    Record,
)
from mspacbot.maze import NOWHERE
from mspacbot.model import Nodes, World

Sightings = NDArray[np.float64]
"""A row for each of a state's movers, with the columns below."""
STATUS, X, Y, NODE, HEADING, BLUE, BEYOND, SPEED, LOOK = range(9)
_NOBODY = (GONE, 0, 0, -1, NOWHERE, 0, 0, 0, NOWHERE)
_PEN_DEPTH = 16  # pixels below its door, at which an Atari ghost in the pen is shown


def no_sightings() -> Sightings:
    return np.array([_NOBODY] * (HER + 1), np.float64)


def sightings_in(world: World, ghost_names: Sequence[str]) -> Sightings:
    """Return a World's table. A ghost in the pen counts as WAITING, since no picture shows it leaving."""
    rows: list[tuple[float, ...]] = [_NOBODY] * (HER + 1)
    for each in world.ghosts:
        status = (ENTERING if each.in_pen else EYES) if each.eaten else WAITING if each.in_pen else OUT
        index = ghost_names.index(each.name)
        rows[index] = status, *each[:4], each.edible, each.beyond, each.speed, each.eyes
    for index, actor in ((FRUIT, world.fruit), (HER, world.pacman)):
        if actor:
            rows[index] = OUT, *actor, 0, 0, 0, NOWHERE
    return np.array(rows, np.float64)


@inlined_kernel
def node_of(mover: Record, setup: Record, maze: Record) -> int:
    """Return the node of a mover that is in the maze, even while she is cutting a corner."""
    if not setup.arcade:
        return int(maze.slots[mover.slot].node)
    if mover.heading & 1:
        return int(maze.node_at[mover.y & ~7 | 4, mover.x])
    return int(maze.node_at[mover.y, mover.x & ~7 | 3])


@inlined_kernel
def heading_of(mover: Record, setup: Record, maze: Record) -> int:
    return int(mover.heading + 0 if setup.arcade else maze.slots[mover.slot].facing)


@inlined_kernel
def slot_of(mover: Record, setup: Record, maze: Record) -> int:
    """Return the slot of a mover that is in the maze."""
    if not setup.arcade:
        return int(mover.slot)
    node = node_of(mover, setup, maze)
    slot = maze.arriving[node, mover.heading]
    return int(slot if slot >= 0 else maze.leaving[node, mover.heading])


@inner_kernel
def sight_movers(state: Record, setup: Record, rows: Sightings) -> None:
    """Fill the table with what a faultless tracker would believe."""
    maze, level = setup.mazes[state.figures.maze], level_row(state.level)
    for index in range(HER + 1):
        mover, row = state.movers[index], rows[index]
        in_pen = mover.status in (LEAVING, WAITING, ENTERING)
        row[STATUS], row[BLUE] = mover.status, mover.blue and mover.status < EYES
        row[BEYOND], row[LOOK] = 0, NOWHERE
        if mover.status == GONE:
            row[NODE] = -1
        elif setup.arcade:
            row[X], row[Y], row[HEADING] = mover.x + 0.5, mover.y - 0.5, mover.heading
            row[NODE] = maze.door if in_pen else node_of(mover, setup, maze)
            row[LOOK] = mover.turn if index < FRUIT and mover.status == OUT and not mover.blue else NOWHERE
        else:
            slot = maze.slots[mover.slot]
            row[X], row[Y] = maze.points[slot.node, 0], maze.points[slot.node, 1] + _PEN_DEPTH * in_pen
            if index < FRUIT and mover.came_by >= 0 and mover.slot - slot.start <= state.unseen_steps:
                row[BEYOND], slot = mover.slot - slot.start, maze.slots[mover.came_by]
            row[NODE], row[HEADING] = slot.node, slot.facing
        if in_pen:
            row[HEADING] = NOWHERE
        if index < FRUIT:
            row[SPEED] = setup.edible_speeds[level] if mover.blue else setup.models[level, index].speed


@inner_kernel
def list_food(state: Record, maze: Record, dots: Nodes, pills: Nodes) -> tuple[int, int]:
    """Write the nodes of the dots and of the pills that are left, and return how many there are of each."""
    dot_count = pill_count = 0
    for place in range(maze.food_count):
        if not maze.is_pill[place]:
            dots[dot_count] = maze.food_nodes[place]
            dot_count += state.food[place]
        elif state.food[place]:
            pills[pill_count] = maze.food_nodes[place]
            pill_count += 1
    return dot_count, pill_count


@inlined_kernel
def edible_frames_of(state: Record) -> int:
    """Return the edible time as a World has it, which is 0 once she has eaten every blue ghost."""
    for index in range(FRUIT):
        if state.movers[index].blue and state.movers[index].status < EYES:
            return int(state.edible_ticks + 1) // 2
    return 0
