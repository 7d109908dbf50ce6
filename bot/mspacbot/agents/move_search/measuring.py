"""Take the measures of a move, and of a route, from the states that they lead to."""

import numpy as np
from numpy.typing import NDArray

from mspacbot.agents.move_search.records import Search
from mspacbot.agents.searching import ROUTE_COLUMN, Steps
from mspacbot.compiled import inlined_kernel
from mspacbot.game.asking import is_in_tunnel
from mspacbot.game.sightings import node_of, slot_of
from mspacbot.game.state import FRUIT, HER, LEAVING, LEVEL_CHANGE, OUT, PLAYING, Record, Records
from mspacbot.maze.measures import COLUMN, FAR
from mspacbot.maze.tables import steps_onward
from mspacbot.model import FIRST_GHOST_POINTS

Row = NDArray[np.float64]

_DOOR_STEPS = 10  # A ghost that is leaving the pen counts as this far from its door.
_PACK_STEPS = 100  # A ghost that is further off, or in the pen, counts as this far.
_SURE_FRAMES = 60  # Prey that is left at a route's end counts fully only with this much time to spare.


@inlined_kernel
def measure_move(state: Record, search: Search, row: Row) -> None:
    """Write the measures of her place at the end of a move into `row`."""
    setup, options, tables = search.setups[0], search.options[0], search.tables
    maze = setup.mazes[state.figures.maze]
    her = node_of(state.movers[HER], setup, maze)
    away, closest, farthest, total = tables.distance[her], _PACK_STEPS, 0, 0
    for colour in range(FRUIT):
        ghost, pursuit, steps = state.movers[options.ghost_order[colour]], FAR, _PACK_STEPS
        if ghost.status == OUT:
            slot = slot_of(ghost, setup, maze)
            pursuit, steps = steps_onward(tables, slot, her), min(away[maze.slots[slot].node], steps)
        elif ghost.status == LEAVING:
            pursuit = away[maze.door] + _DOOR_STEPS
        closest = closest if ghost.blue else min(closest, steps, pursuit)
        row[COLUMN.red_pursuit + colour] = max(pursuit, ghost.blue * options.speed * state.edible_ticks / 2)
        farthest, total = max(farthest, steps), total + steps
    row[COLUMN.in_tunnel] = setup.arcade and is_in_tunnel(maze.points[her, 0], 0)
    row[COLUMN.closest_ghost], to_pill = closest, FAR
    for place in search.pills:
        if state.food[place]:
            to_pill = min(to_pill, away[maze.food_nodes[place]])
    row[COLUMN.farthest_ghost], row[COLUMN.pack], row[COLUMN.to_pill] = farthest, total / 4, to_pill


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
    """Return the steps that the rest of the tour takes. She may walk a first part of it backwards."""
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
    """Write the route's sums into `row`, plus what she can expect to win after its end."""
    setup, options, distance = search.setups[0], search.options[0], search.tables.distance
    maze, fruit = setup.mazes[state.figures.maze], state.movers[FRUIT]
    for index in range(len(route.sums)):
        row[ROUTE_COLUMN + index] = route.sums[index]
    row[COLUMN.route_dots] *= options.dot_worth
    row[COLUMN.corridor_dots] *= options.dot_worth
    if state.phase == LEVEL_CHANGE:
        row[COLUMN.tour_gain] += options.tour_steps
        row[COLUMN.fruit_points] -= setup.prize_points[state.prize] * (fruit.status == OUT)
    elif state.phase == PLAYING:
        her = node_of(state.movers[HER], setup, maze)
        row[COLUMN.tour_gain] += options.tour_steps - steps_to_finish(state, search.tour, distance, her)
        if state.edible_ticks:
            row[COLUMN.prey_points] += _prey_within_reach(state, search, her, frame)
        if fruit.status == OUT:
            frames = frame + distance[her, node_of(fruit, setup, maze)] / options.closing_speed
            points = setup.prize_points[state.prize]
            row[COLUMN.fruit_points] += points * np.exp(-options.prize_decay * frames)
