"""The measures of a move, and of a route, taken from the states that they lead to."""

import numpy as np
from numpy.typing import NDArray

from mspacbot.agents.move_search.records import (
    CLOSEST_COLUMN,
    CORRIDOR_DOTS,
    FARTHEST_COLUMN,
    FRUIT_POINTS,
    PACK_COLUMN,
    PREY_POINTS,
    PURSUIT_COLUMN,
    ROUTE_COLUMN,
    ROUTE_DOTS,
    TO_PILL_COLUMN,
    TOUR_GAIN,
    Search,
)
from mspacbot.compiled import inlined_kernel
from mspacbot.game.sightings import node_of, slot_of
from mspacbot.game.state import FRUIT, HER, LEAVING, LEVEL_CHANGE, OUT, PLAYING, Record, Records
from mspacbot.maze.measures import FAR
from mspacbot.maze.tables import steps_onward
from mspacbot.model import FIRST_GHOST_POINTS

Row = NDArray[np.float64]
Steps = NDArray[np.int16]

_DOOR_STEPS = 10  # that she can count on before a ghost that is leaving the pen is at its door
_PACK_STEPS = 100  # a ghost that is further off, or in the pen, counts as this far
_SURE_FRAMES = 60  # prey that is still to be caught is sure only with this much time to spare


@inlined_kernel
def measure_move(state: Record, search: Search, row: Row) -> None:
    """Write where the ghosts and the pills are, for her, at the end of a move."""
    setup, options, tables = search.setups[0], search.options[0], search.tables
    maze = setup.mazes[state.figures.maze]
    her = node_of(state.movers[HER], setup, maze)
    away, closest, farthest, total = tables.distance[her], _PACK_STEPS, 0, 0
    for colour in range(FRUIT):
        ghost, pursuit, steps = state.movers[options.ghost_order[colour]], FAR, _PACK_STEPS
        if ghost.status == OUT:
            slot = slot_of(ghost, setup, maze)
            pursuit, steps = steps_onward(tables, slot, her), min(away[maze.slots[slot].node], steps)
            closest = closest if ghost.blue else min(closest, steps)
        elif ghost.status == LEAVING:
            pursuit = away[maze.door] + _DOOR_STEPS
        row[PURSUIT_COLUMN + colour] = max(pursuit, ghost.blue * options.speed * state.edible_ticks / 2)
        farthest, total = max(farthest, steps), total + steps
    row[CLOSEST_COLUMN], to_pill = closest, FAR
    for place in search.pills:
        if state.food[place]:
            to_pill = min(to_pill, away[maze.food_nodes[place]])
    row[FARTHEST_COLUMN], row[PACK_COLUMN], row[TO_PILL_COLUMN] = farthest, total / 4, to_pill


@inlined_kernel
def _prey_within_reach(state: Record, search: Search, her: int, frame: int) -> float:
    """Return the points for eating the blue ghosts, the nearest first, while the time lasts."""
    setup, options = search.setups[0], search.options[0]
    maze, taken, frames, points = setup.mazes[state.figures.maze], 0, 0.0, 0.0
    for count in range(state.ghosts_eaten, 4):
        nearest, least, there = -1, FAR, her
        for index in range(FRUIT):
            ghost = state.movers[index]
            if ghost.blue and ghost.status == OUT and not taken >> index & 1:
                node = node_of(ghost, setup, maze)
                if search.tables.distance[her, node] < least:
                    nearest, least, there = index, search.tables.distance[her, node], node
        frames += least / options.closing_speed
        if frames >= state.edible_ticks / 2:
            break
        sure = min((state.edible_ticks / 2 - frames) / _SURE_FRAMES, 1)
        points += sure * (FIRST_GHOST_POINTS << count) * np.exp(-options.prize_decay * (frame + frames))
        her, taken = there, taken | 1 << nearest
    return points


@inlined_kernel
def steps_to_finish(state: Record, tour: Records, distance: Steps, her: int) -> int:
    """Return the steps along the food in its order, of which she may take a first part backwards."""
    away, first, last, steps, entry = distance[her], -1, -1, 0, FAR
    for stop in tour:
        if state.food[stop.place]:
            if first < 0:
                first = stop.node
            else:
                gap = distance[np.uint32(last), np.uint32(stop.node)]
                steps += gap
                entry = min(
                    entry, away[np.uint32(last)] + distance[np.uint32(first), np.uint32(stop.node)] - gap
                )
            last = stop.node
    return int(steps + min(entry, away[last])) if last >= 0 else 0


@inlined_kernel
def measure_route(route: Record, state: Record, search: Search, frame: int, row: Row) -> None:
    """Write the route's sums, and add what it can expect beyond its end."""
    setup, options, distance = search.setups[0], search.options[0], search.tables.distance
    maze, fruit = setup.mazes[state.figures.maze], state.movers[FRUIT]
    for index in range(len(route.sums)):
        row[ROUTE_COLUMN + index] = route.sums[index]
    row[ROUTE_COLUMN + ROUTE_DOTS] *= options.dot_worth
    row[ROUTE_COLUMN + CORRIDOR_DOTS] *= options.dot_worth
    if state.phase == LEVEL_CHANGE:
        row[ROUTE_COLUMN + TOUR_GAIN] += options.tour_steps
        row[ROUTE_COLUMN + FRUIT_POINTS] -= setup.prize_points[state.prize] * (fruit.status == OUT)
    elif state.phase == PLAYING:
        her = node_of(state.movers[HER], setup, maze)
        row[ROUTE_COLUMN + TOUR_GAIN] += options.tour_steps - steps_to_finish(
            state, search.tour, distance, her
        )
        if state.edible_ticks:
            row[ROUTE_COLUMN + PREY_POINTS] += _prey_within_reach(state, search, her, frame)
        if fruit.status == OUT:
            frames = frame + distance[her, node_of(fruit, setup, maze)] / options.closing_speed
            points = setup.prize_points[state.prize]
            row[ROUTE_COLUMN + FRUIT_POINTS] += points * np.exp(-options.prize_decay * frames)
