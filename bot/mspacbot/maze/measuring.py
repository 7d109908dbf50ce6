"""Take the plain measures of each open way. The real game and the simulator share this code."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mspacbot.compiled import inlined_kernel, inner_kernel, kernel, record_type
from mspacbot.maze.measures import COLUMNS, FAR, MEASURES
from mspacbot.maze.tables import Tables, steps_from_lane, steps_onward

Record = Any
Row = NDArray[np.float64]
Nodes = NDArray[np.int64]

ABSENT, DANGEROUS, EDIBLE, IN_PEN = range(4)

POSITION = record_type(
    node="i4",
    heading="i4",
    head_start="i4",  # steps that she has yet to walk to that node
    fruit="i4",  # its node, or -1
    lives="i4",
    edible_frames="f8",
    pill_frames="f8",
    hunger="f8",
    speed="f8",  # in steps a frame
    recovery_frames="f8",
    pill_detour="f8",
)
GHOST = record_type(
    node="i4",
    heading="i4",
    state="i4",
    beyond="f8",  # steps that it has gone on from an intersection, by an exit that has not been seen
    speed="f8",
    colour="i4",  # its place in GHOST_COLOURS
    # The rest is working space.
    lane="i4",  # -1 if its heading is unknown
    offset="i4",  # from the start of its lane
    opposite="i4",  # the slot of one who faces it, or -1
    slowness="f8",  # her steps for one of its own
    wait="f8",  # her steps before it can start
    to_her="i4",
    harmless="f8",  # her steps before it can catch her
)
SEARCH_ROOM = 128
"""The rows that `measure_ways` needs in its stack."""

(GHOST_STEPS, SECOND_GHOST, ONCOMING, PREY, PREY_AHEAD, PREY_SLACK, FOOD, DOT, PILL, PILL_AHEAD) = range(10)
FRUIT, MEAL, LEAD, LEAD2, LEAD3, LEAD5, ROOM, PILL_LEAD, BACK, NEAREST_GHOST, SPREAD = range(10, 21)
EDIBLE_TIME, PILL_TIME, DOTS_LEFT, PILLS_LEFT, LIVES, HUNGER, RED_GHOST = range(21, 28)
EACH_GHOST = RED_GHOST + 4
assert COLUMNS[EACH_GHOST] == "each_ghost_1", "a new plain measure needs its column here"

_MOST_LEAD, _LEAST_LEAD = MEASURES["short_escape_lead"].most, MEASURES["short_escape_lead"].least
_MOST_SPREAD, _MOST_ROOM = MEASURES["spread"].most, MEASURES["room"].most
_FOLLOWING = 3  # steps; her head start may make a follower's way seem this much shorter
_SAFE_LEAD = 10  # a ghost that is nearer at an intersection may touch her
_PEN_STEPS = 20  # that she can count on before a ghost in the pen is at its door
_CLOSING = 0.7  # the share of her speed at which she gains on prey that wanders


@inlined_kernel
def _is_threat(ghost: Record, position: Record) -> bool:
    recovering = position.edible_frames <= position.recovery_frames
    return bool(ghost.state == DANGEROUS or (ghost.state == EDIBLE and recovering))


@inlined_kernel
def _prepare(ghost: Record, position: Record, tables: Tables) -> None:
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
    """By how many steps she is at a node, `steps` from now, before any ghost can catch her there."""
    lead = _MOST_LEAD
    for ghost in ghosts:
        if ghost.state != ABSENT:
            its_steps = _ghosts_steps(ghost, tables, node)
            if its_steps < ghost.to_her + steps - _FOLLOWING:  # one that must follow her cannot cut her off
                lead = min(lead, max(ghost.wait + ghost.slowness * its_steps, ghost.harmless) - steps)
    return lead


@inlined_kernel
def _head_on(slot: int, before: float, ghosts: Record, slots: Record) -> int:
    """Steps from her, `before` this slot, to a ghost that is coming at her in its lane.

    Such a ghost shows in no lead, as it is going away from the lane's end.
    """
    least, end = FAR, slots[slot].end
    for ghost in ghosts:
        if slot <= ghost.opposite <= end and ghost.harmless < before + ghost.opposite - slot:
            least = min(least, int(before) + ghost.opposite - slot)
    return least


@inlined_kernel
def _room(first: int, start: float, ghosts: Record, tables: Tables, stack: Row) -> float:
    """A depth-first search for the longest route on which she is first at every intersection."""
    slots, room = tables.slots, 0.0
    stack[0, 0], stack[0, 1], size = first, start, 1
    while size and room < _MOST_ROOM:
        size -= 1
        slot, before = int(stack[size, 0]), stack[size, 1]
        gap = _head_on(slot, before, ghosts, slots)
        if gap < FAR:
            room = max(room, before, gap / 2)
            continue
        end = slots[slots[slot].end]
        steps = before + end.end - slot
        lead = _lead_at(end.node, steps, ghosts, tables) - _SAFE_LEAD
        room = max(room, before, steps + min(lead, 0) / 2)  # one that is there first meets her half way
        for choice in range(end.exits if lead > 0 and size + 3 <= len(stack) else 0):
            stack[size, 0], stack[size, 1] = end.onward[choice], steps
            size += 1
    return min(room, _MOST_ROOM)


@inlined_kernel
def _route_leads(
    first: int, start: float, ghosts: Record, tables: Tables, stack: Row, deepest: int, row: Row
) -> None:
    """A depth-first search for the routes whose least lead at an intersection is greatest."""
    slots = tables.slots
    row[LEAD2] = row[LEAD3] = row[LEAD5] = _LEAST_LEAD
    bound = LEAD5 if deepest == 5 else LEAD3 if deepest == 3 else LEAD2
    stack[0, 0], stack[0, 1], stack[0, 2], stack[0, 3] = first, start, _MOST_LEAD, 1
    size = 1
    while size:
        size -= 1
        slot, steps, lead, depth = int(stack[size, 0]), stack[size, 1], stack[size, 2], stack[size, 3]
        if lead <= row[bound] or _head_on(slot, steps, ghosts, slots) < FAR:
            continue
        end = slots[slots[slot].end]
        steps += end.end - slot
        lead = min(lead, _lead_at(end.node, steps, ghosts, tables))
        if depth in (2, 3, 5):
            column = LEAD5 if depth == 5 else LEAD3 if depth == 3 else LEAD2
            row[column] = max(row[column], lead)
        for choice in range(end.exits if depth < deepest else 0):
            stack[size, 0], stack[size, 1] = end.onward[choice], steps
            stack[size, 2], stack[size, 3] = lead, depth + 1
            size += 1


@inlined_kernel
def _nearest_onward(tables: Tables, slot: int, nodes: Nodes) -> tuple[int, int]:
    """The nearest of the nodes, and the steps to it. One under her is eaten whichever way she goes."""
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
    """Handa's priority of pills: one counts as nearer while two ghosts are out and none is edible."""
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
    for column in range(PREY_SLACK):
        row[column] = FAR
    row[LEAD] = FAR if crossing >= 0 else 0
    for column in range(RED_GHOST, EACH_GHOST + 4):
        row[column] = FAR
    for index in range(4):
        ghost = ghosts[index]
        if ghost.state in (ABSENT, IN_PEN):
            continue
        steps, shortest = steps_onward(tables, slot, ghost.node), distance[here, ghost.node]
        is_ahead = distance[beside, ghost.node] < shortest
        if not _is_threat(ghost, position):
            row[PREY] = min(row[PREY], steps)
            if is_ahead:
                row[PREY_AHEAD] = min(row[PREY_AHEAD], shortest)
            continue
        row[SECOND_GHOST] = min(row[SECOND_GHOST], max(row[GHOST_STEPS], steps))
        row[GHOST_STEPS], row[RED_GHOST + ghost.colour] = min(row[GHOST_STEPS], steps), steps
        if is_ahead:
            row[EACH_GHOST + index] = shortest
            if ghost.to_her <= shortest:
                row[ONCOMING] = min(row[ONCOMING], shortest)
        # One that must follow her to the intersection cannot cut her off.
        if crossing >= 0 and distance[crossing, ghost.node] < shortest + to_crossing:
            row[LEAD] = min(row[LEAD], distance[crossing, ghost.node] - to_crossing)
    row[PREY_SLACK] = max(position.edible_frames - row[PREY] / (_CLOSING * position.speed), -FAR)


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
        _prepare(ghost, position, tables)
        ghost.to_her = _ghosts_steps(ghost, tables, here)
        spread += min(away[ghost.node] if ghost.state in (DANGEROUS, EDIBLE) else FAR, _MOST_SPREAD) / 4
        if _is_threat(ghost, position):
            nearest_ghost = min(nearest_ghost, away[ghost.node])
    meal = _next_meal(position, ghosts, away, dots, pills) if wanted[MEAL] else -1
    nearest_pill = _nearest(away, pills)
    deepest = 5 if wanted[LEAD5] else 3 if wanted[LEAD3] else 2 if wanted[LEAD2] else 0
    for way in range(4):
        slot, row = tables.leaving[here, way], measures[way]
        if slot < 0:
            continue
        onward = tables.distance[tables.neighbours[here, way]]
        row[BACK] = position.heading >= 0 and way == position.heading ^ 2
        start = -position.head_start if row[BACK] else position.head_start
        _measure_ghosts(position, ghosts, tables, way, row)
        pill, row[PILL] = _nearest_onward(tables, slot, pills)
        if wanted[DOT] or wanted[FOOD]:
            row[DOT] = _nearest_onward(tables, slot, dots)[1]
            row[FOOD] = min(row[DOT], row[PILL])
        is_ahead = nearest_pill >= 0 and onward[nearest_pill] < away[nearest_pill]
        row[PILL_AHEAD] = away[nearest_pill] if is_ahead else FAR
        row[FRUIT] = steps_onward(tables, slot, position.fruit) if position.fruit >= 0 else FAR
        row[MEAL] = way == position.heading if meal == here else meal >= 0 and onward[meal] < away[meal]
        if deepest:
            _route_leads(slot, start, ghosts, tables, stack, deepest, row)
        if wanted[ROOM]:
            row[ROOM] = _room(slot, start, ghosts, tables, stack)
        if wanted[PILL_LEAD]:
            row[PILL_LEAD] = _lead_at(pill, start + row[PILL], ghosts, tables) if pill >= 0 else -FAR
        row[NEAREST_GHOST], row[SPREAD], row[HUNGER] = nearest_ghost, spread, position.hunger
        row[EDIBLE_TIME], row[PILL_TIME] = position.edible_frames, position.pill_frames
        row[DOTS_LEFT], row[PILLS_LEFT], row[LIVES] = len(dots), len(pills), position.lives


@kernel
def measure_all(
    positions: Record, ghosts: Record, dots: Nodes, pills: Nodes, tables: Tables, columns: int
) -> Row:
    """Return a table of every plain measure, with a row for each direction."""
    measures, wanted, stack = np.zeros((4, columns)), np.ones(columns, np.bool_), np.empty((SEARCH_ROOM, 4))
    measure_ways(positions[0], ghosts, dots, pills, tables, wanted, stack, measures)
    return measures
