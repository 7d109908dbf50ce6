"""Work out the plain measures, which are those that need no search, for each open way.

The real game and the simulator share this code. `measure_ways` is the place to add a measure.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mspacbot.compiled import inlined_kernel, inner_kernel, kernel, record_type
from mspacbot.maze.measures import COLUMN, FAR, MEASURES
from mspacbot.maze.tables import Tables, steps_from_lane, steps_onward

Record = Any
Row = NDArray[np.float64]
Nodes = NDArray[np.int64]

ABSENT, DANGEROUS, EDIBLE, IN_PEN = range(4)

POSITION = record_type(
    node="i4",
    heading="i4",
    head_start="i4",  # The steps that she has yet to walk to that node.
    fruit="i4",  # The fruit's node, or -1.
    lives="i4",
    edible_frames="f8",
    pill_frames="f8",
    hunger="f8",
    speed="f8",  # Her speed, in steps a frame.
    recovery_frames="f8",
    pill_detour="f8",
)
GHOST = record_type(
    node="i4",
    heading="i4",
    state="i4",
    beyond="f8",  # The steps that it has gone on from an intersection, by an exit that has not been seen.
    speed="f8",
    colour="i4",  # Its index in GHOST_COLOURS.
    # `measure_ways` fills in the rest. `lanes.py` says what lanes and slots are.
    lane="i4",  # This is -1 if its heading is unknown.
    offset="i4",  # The steps from the start of its lane.
    opposite="i4",  # Its slot in the opposite lane, or -1.
    slowness="f8",  # The steps that she makes while it makes one.
    wait="f8",  # The steps that she makes before it can start.
    to_her="i4",
    harmless="f8",  # The steps that she makes before it can be dangerous.
)
SEARCH_ROOM = 128
"""The rows that `measure_ways` needs in its stack."""

_SHORT, _MIDDLE, _LONG = COLUMN.short_escape_lead, COLUMN.middle_escape_lead, COLUMN.long_escape_lead
_MOST_LEAD, _LEAST_LEAD = MEASURES["short_escape_lead"].most, MEASURES["short_escape_lead"].least
_MOST_SPREAD, _MOST_ROOM = MEASURES["spread"].most, MEASURES["room"].most
# She is asked about a corner up to this many steps early, so a ghost behind her can seem to have a shortcut.
_FOLLOWER_TOLERANCE = 3
_SAFE_LEAD = 10  # A ghost that is fewer steps from an intersection may touch her there.
_PEN_STEPS = 20  # She makes at least this many steps before a ghost in the pen is at its door.
_CLOSING_SHARE = 0.7  # She gains on wandering prey at this share of her speed.


@inlined_kernel
def _is_threat(ghost: Record, position: Record) -> bool:
    recovering = position.edible_frames <= position.recovery_frames
    return bool(ghost.state == DANGEROUS or (ghost.state == EDIBLE and recovering))


@inlined_kernel
def _fill_working_fields(ghost: Record, position: Record, tables: Tables) -> None:
    ghost.lane, ghost.opposite, ghost.slowness, ghost.harmless = -1, -1, 1.0, 0.0
    ghost.wait = _PEN_STEPS if ghost.state == IN_PEN else -ghost.beyond
    if ghost.state == DANGEROUS:
        ghost.slowness = position.speed / max(ghost.speed, 0.6 * position.speed)
    if ghost.state == EDIBLE:
        ghost.harmless = (position.edible_frames - position.recovery_frames) * position.speed
    if ghost.heading >= 0 and ghost.state in (DANGEROUS, EDIBLE):
        slot = tables.arriving[ghost.node, ghost.heading]
        slot = slot if slot >= 0 else tables.leaving[ghost.node, ghost.heading]
        if slot >= 0:
            ghost.lane, ghost.opposite = tables.slots[slot].lane, tables.slots[slot].opposite
            ghost.offset = slot - tables.slots[slot].start


@inlined_kernel
def _ghosts_steps(ghost: Record, tables: Tables, node: int) -> int:
    if ghost.lane < 0:
        return int(tables.distance[ghost.node, node])
    return steps_from_lane(tables, ghost.lane, ghost.offset, node)


@inlined_kernel
def _lead_at(node: int, steps: float, ghosts: Record, tables: Tables) -> float:
    """Return her lead in steps over the first ghost that could catch her at a node `steps` away."""
    lead = _MOST_LEAD
    for ghost in ghosts:
        if ghost.state != ABSENT:
            its_steps = _ghosts_steps(ghost, tables, node)
            # A ghost that must follow her cannot cut her off.
            if its_steps < ghost.to_her + steps - _FOLLOWER_TOLERANCE:
                lead = min(lead, max(ghost.wait + ghost.slowness * its_steps, ghost.harmless) - steps)
    return lead


@inlined_kernel
def _steps_to_oncoming(slot: int, before: float, ghosts: Record, slots: Record) -> int:
    """Return the steps to a ghost that comes at her in this slot's lane. She is `before` steps from the slot.

    Her lead at the lane's end would overlook such a ghost, because it is going away from that end.
    """
    least, end = FAR, slots[slot].end
    for ghost in ghosts:
        if slot <= ghost.opposite <= end and ghost.harmless < before + ghost.opposite - slot:
            least = min(least, int(before) + ghost.opposite - slot)
    return least


@inlined_kernel
def _room(first: int, start: float, ghosts: Record, tables: Tables, stack: Row) -> float:
    """Return the length of the longest route on which she reaches every intersection before the ghosts."""
    slots, room = tables.slots, 0.0
    stack[0, 0], stack[0, 1], size = first, start, 1
    while size and room < _MOST_ROOM:
        size -= 1
        slot, before = int(stack[size, 0]), stack[size, 1]
        gap = _steps_to_oncoming(slot, before, ghosts, slots)
        if gap < FAR:
            room = max(room, before, gap / 2)
            continue
        end = slots[slots[slot].end]
        steps = before + end.end - slot
        lead = _lead_at(end.node, steps, ghosts, tables) - _SAFE_LEAD
        room = max(room, before, steps + min(lead, 0) / 2)  # A ghost that is there first meets her half way.
        for choice in range(end.exits if lead > 0 and size + 3 <= len(stack) else 0):
            stack[size, 0], stack[size, 1] = end.onward[choice], steps
            size += 1
    return min(room, _MOST_ROOM)


@inlined_kernel
def _route_leads(
    first: int, start: float, ghosts: Record, tables: Tables, stack: Row, deepest: int, row: Row
) -> None:
    """Set the escape leads, by a depth-first search for the routes whose least lead is greatest."""
    slots = tables.slots
    row[_SHORT] = row[_MIDDLE] = row[_LONG] = _LEAST_LEAD
    bound = _LONG if deepest == 5 else _MIDDLE if deepest == 3 else _SHORT
    stack[0, 0], stack[0, 1], stack[0, 2], stack[0, 3] = first, start, _MOST_LEAD, 1
    size = 1
    while size:
        size -= 1
        slot, steps, lead, depth = int(stack[size, 0]), stack[size, 1], stack[size, 2], stack[size, 3]
        if lead <= row[bound] or _steps_to_oncoming(slot, steps, ghosts, slots) < FAR:
            continue
        end = slots[slots[slot].end]
        steps += end.end - slot
        lead = min(lead, _lead_at(end.node, steps, ghosts, tables))
        if depth in (2, 3, 5):
            column = _LONG if depth == 5 else _MIDDLE if depth == 3 else _SHORT
            row[column] = max(row[column], lead)
        for choice in range(end.exits if depth < deepest else 0):
            stack[size, 0], stack[size, 1] = end.onward[choice], steps
            stack[size, 2], stack[size, 3] = lead, depth + 1
            size += 1


@inlined_kernel
def _nearest_onward(tables: Tables, slot: int, nodes: Nodes) -> tuple[int, int]:
    """Return the nearest of the nodes and the steps to it. One under her counts only on her next visit."""
    lane, offset = tables.slots[slot].lane, slot - tables.slots[slot].start
    first, nearest, least = tables.first_visit[lane], -1, FAR + offset
    for node in nodes:
        steps = first[node]
        if steps < least:
            if steps <= offset:
                steps = tables.later_visit[lane, node]
            if steps < least:
                nearest, least = node, steps
    return nearest, least - offset


@inlined_kernel
def _nearest(away: NDArray[np.int16], nodes: Nodes) -> int:
    nearest = -1
    for node in nodes:
        if nearest < 0 or away[node] < away[nearest]:
            nearest = node
    return nearest


@inlined_kernel
def _next_meal(position: Record, ghosts: Record, away: NDArray[np.int16], dots: Nodes, pills: Nodes) -> int:
    """Return the node of her next meal. As in Handa's agent, pills come first while two ghosts threaten."""
    threats = prey = 0
    for ghost in ghosts:
        threats += _is_threat(ghost, position)
        prey += ghost.state == EDIBLE and not _is_threat(ghost, position)
    handicap = -position.pill_detour if threats >= 2 and not prey else position.pill_detour
    dot, pill = _nearest(away, dots), _nearest(away, pills)
    return pill if pill >= 0 and (dot < 0 or away[pill] + handicap < away[dot]) else dot


@inlined_kernel
def _measure_ghosts(position: Record, ghosts: Record, tables: Tables, way: int, row: Row) -> None:
    here, distance = position.node, tables.distance
    slot, beside = tables.leaving[here, way], tables.neighbours[here, way]
    crossing, to_crossing = tables.next_intersection[here, way, 0], tables.next_intersection[here, way, 1]
    row[COLUMN.ghost] = row[COLUMN.second_ghost] = row[COLUMN.oncoming] = FAR
    row[COLUMN.prey] = row[COLUMN.prey_ahead] = FAR
    row[COLUMN.lead] = FAR if crossing >= 0 else 0
    for index in range(4):
        row[COLUMN.red_ghost + index] = row[COLUMN.each_ghost_1 + index] = FAR
    for index in range(4):
        ghost = ghosts[index]
        if ghost.state in (ABSENT, IN_PEN):
            continue
        steps, shortest = steps_onward(tables, slot, ghost.node), distance[here, ghost.node]
        is_ahead = distance[beside, ghost.node] < shortest
        if not _is_threat(ghost, position):
            row[COLUMN.prey] = min(row[COLUMN.prey], steps)
            if is_ahead:
                row[COLUMN.prey_ahead] = min(row[COLUMN.prey_ahead], shortest)
            continue
        row[COLUMN.second_ghost] = min(row[COLUMN.second_ghost], max(row[COLUMN.ghost], steps))
        row[COLUMN.ghost], row[COLUMN.red_ghost + ghost.colour] = min(row[COLUMN.ghost], steps), steps
        if is_ahead:
            row[COLUMN.each_ghost_1 + index] = shortest
            if ghost.to_her <= shortest:
                row[COLUMN.oncoming] = min(row[COLUMN.oncoming], shortest)
        # A ghost that must follow her to the intersection cannot cut her off.
        if crossing >= 0 and distance[crossing, ghost.node] < shortest + to_crossing:
            row[COLUMN.lead] = min(row[COLUMN.lead], distance[crossing, ghost.node] - to_crossing)
    row[COLUMN.prey_slack] = max(
        position.edible_frames - row[COLUMN.prey] / (_CLOSING_SHARE * position.speed), -FAR
    )


@inner_kernel
def measure_ways(
    position: Record,
    ghosts: Record,
    dots: Nodes,
    pills: Nodes,
    tables: Tables,
    wanted: NDArray[np.bool_],
    stack: Row,
    measures: Row,
) -> None:
    """Fill the row of `measures` for each open way. The slow columns are left alone unless `wanted`."""
    here = position.node
    away, nearest_ghost, spread = tables.distance[here], FAR, 0.0
    for ghost in ghosts:
        _fill_working_fields(ghost, position, tables)
        ghost.to_her = _ghosts_steps(ghost, tables, here)
        spread += min(away[ghost.node] if ghost.state in (DANGEROUS, EDIBLE) else FAR, _MOST_SPREAD) / 4
        if _is_threat(ghost, position):
            nearest_ghost = min(nearest_ghost, away[ghost.node])
    meal = _next_meal(position, ghosts, away, dots, pills) if wanted[COLUMN.meal] else -1
    nearest_pill = _nearest(away, pills)
    deepest = 5 if wanted[_LONG] else 3 if wanted[_MIDDLE] else 2 if wanted[_SHORT] else 0
    for way in range(4):
        slot, row = tables.leaving[here, way], measures[way]
        if slot < 0:
            continue
        onward = tables.distance[tables.neighbours[here, way]]
        row[COLUMN.back] = position.heading >= 0 and way == position.heading ^ 2
        start = -position.head_start if row[COLUMN.back] else position.head_start
        _measure_ghosts(position, ghosts, tables, way, row)
        pill, row[COLUMN.pill] = _nearest_onward(tables, slot, pills)
        row[COLUMN.dot] = row[COLUMN.food] = FAR
        if wanted[COLUMN.dot] or wanted[COLUMN.food]:
            row[COLUMN.dot] = _nearest_onward(tables, slot, dots)[1]
            row[COLUMN.food] = min(row[COLUMN.dot], row[COLUMN.pill])
        is_ahead = nearest_pill >= 0 and onward[nearest_pill] < away[nearest_pill]
        row[COLUMN.pill_ahead] = away[nearest_pill] if is_ahead else FAR
        row[COLUMN.fruit] = steps_onward(tables, slot, position.fruit) if position.fruit >= 0 else FAR
        row[COLUMN.meal] = (
            way == position.heading if meal == here else meal >= 0 and onward[meal] < away[meal]
        )
        if deepest:
            _route_leads(slot, start, ghosts, tables, stack, deepest, row)
        if wanted[COLUMN.room]:
            row[COLUMN.room] = _room(slot, start, ghosts, tables, stack)
        if wanted[COLUMN.pill_lead]:
            row[COLUMN.pill_lead] = (
                _lead_at(pill, start + row[COLUMN.pill], ghosts, tables) if pill >= 0 else -FAR
            )
        row[COLUMN.nearest_ghost], row[COLUMN.spread], row[COLUMN.hunger] = (
            nearest_ghost,
            spread,
            position.hunger,
        )
        row[COLUMN.edible_time], row[COLUMN.pill_time] = position.edible_frames, position.pill_frames
        row[COLUMN.dots_left], row[COLUMN.pills_left], row[COLUMN.lives] = (
            len(dots),
            len(pills),
            position.lives,
        )


@kernel
def measure_all(
    positions: Record, ghosts: Record, dots: Nodes, pills: Nodes, tables: Tables, columns: int
) -> Row:
    """Return a table of every plain measure, with a row for each direction."""
    measures, wanted, stack = np.zeros((4, columns)), np.ones(columns, np.bool_), np.empty((SEARCH_ROOM, 4))
    measure_ways(positions[0], ghosts, dots, pills, tables, wanted, stack, measures)
    return measures
