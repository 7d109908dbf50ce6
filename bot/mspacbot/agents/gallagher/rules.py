"""The paper's rules, and the simulation of its game that calls them.

Directions are 0 to 3, clockwise from up; sides are the same, from her heading.
"""

import numpy as np
from numpy.typing import NDArray

from mspacbot.compiled import inner_kernel, kernel

FORWARD, RIGHT, BACK, LEFT = 0, 1, 2, 3
# The order of table.TURNS and table.GHOST_POSITIONS.
CORRIDOR, L_TURN, T_A, T_B, T_C, INTERSECTION = range(6)
FORWARD_RIGHT, BACK_RIGHT, BACK_LEFT, FORWARD_LEFT, EXPLORING = range(4, 9)

Table = NDArray[np.float64]


@kernel
def turn_type(forward: bool, right: bool, left: bool) -> int:
    """Return the kind of turn, from the open ways. The way back is always open; a dead end is a corridor."""
    if right and left:
        return INTERSECTION if forward else T_A
    if right or left:
        return (T_B if right else T_C) if forward else L_TURN
    return CORRIDOR


@kernel
def ghost_position(turn: int, sides_open: int, ahead: int, aside: int) -> int:
    """Return the ghost's position, given its offset in cells along her heading and to her right."""
    if turn in (CORRIDOR, L_TURN):  # one coordinate alone, as in the paper's section 3
        return BACK if ahead < 0 else FORWARD
    if turn == INTERSECTION and ahead and aside:
        if ahead > 0:
            return FORWARD_RIGHT if aside > 0 else FORWARD_LEFT
        return BACK_RIGHT if aside > 0 else BACK_LEFT
    # Table 1 has a row for each open side, so take the one that points most nearly at the ghost.
    reach = (ahead, aside, -ahead, -aside)
    best = BACK
    for side in (FORWARD, RIGHT, LEFT):
        if sides_open >> side & 1 and reach[side] > reach[best]:
            best = side
    return best


@inner_kernel
def chances(table: Table, p1: float, ways_open: int, heading: int, right: int, down: int, out: Table) -> bool:
    """Fill `out` with each direction's probability, and tell whether she is in retreat.

    `ways_open` has a bit for each direction; `right` and `down` are the ghost's offset in cells.
    """
    sides_open = (ways_open >> heading | ways_open << 4 - heading) & 15
    turn = turn_type(sides_open >> FORWARD & 1 > 0, sides_open >> RIGHT & 1 > 0, sides_open >> LEFT & 1 > 0)
    retreat = abs(right) + abs(down) <= p1
    offsets = (-down, right, down, -right)
    ghost = (
        ghost_position(turn, sides_open, offsets[heading], offsets[(heading + 1) % 4])
        if retreat
        else EXPLORING
    )
    total = 0.0
    for side in range(4):
        listed = FORWARD if turn == L_TURN and side != BACK else side
        out[(heading + side) % 4] = table[turn, ghost, listed] * (sides_open >> side & 1)
        total += out[(heading + side) % 4]
    for way in range(4):
        out[way] = out[way] / total if total else 1.0 * (way == heading ^ 2)
    return retreat


@inner_kernel
def pick(probabilities: Table, draw: float) -> int:
    """Return the direction on which a uniform `draw` falls."""
    chosen = 0
    for way in range(4):
        if probabilities[way] > 0:
            chosen = way
            draw -= probabilities[way]
            if draw < 0:
                break
    return chosen


@inner_kernel
def _ghost_turn(
    neighbours: NDArray[np.int32], cells: NDArray[np.int64], ghost: int, heading: int, her: int, chase: float
) -> int:
    """Return the ghost's way. It never turns back, and by the chance `chase` it heads straight for her."""
    chasing = np.random.random() < chase
    best, best_cost = heading ^ 2, np.inf
    for way in range(4):
        onward = neighbours[ghost, way]
        if onward >= 0 and way != heading ^ 2:
            squared = (cells[onward, 0] - cells[her, 0]) ** 2 + (cells[onward, 1] - cells[her, 1]) ** 2
            cost = float(squared) if chasing else np.random.random()
            if cost < best_cost:
                best, best_cost = way, cost
    return best


@kernel
def simulate(
    table: Table,
    p1: float,
    seed: int,
    neighbours: NDArray[np.int32],
    cells: NDArray[np.int64],
    all_dots: NDArray[np.bool_],
    starts: tuple[int, int],
    chase: float,
    ghost_speed: float,
    most_ticks: int,
    stall_ticks: int,
) -> tuple[int, list[int], int, int, bool]:
    """Play one game, and return the fields of `emulators.simplified.Outcome`.

    `cells` are a tick apart, and `p1` is in their unit.
    """
    np.random.seed(seed)
    dots, out = all_dots.copy(), np.empty(4)
    total = left = int(all_dots.sum())
    lives, ticks, eaten, last_meal, retreating, level_ticks = 3, 0, 0, 0, 0, [0]
    while lives and ticks < most_ticks and ticks - last_meal < stall_ticks:
        her, ghost = starts
        heading, ghost_heading, stride = LEFT, LEFT, 0.0
        while her != ghost and left and ticks < most_ticks and ticks - last_meal < stall_ticks:
            ticks += 1
            level_ticks[-1] += 1
            ways_open = 0
            for way in range(4):
                ways_open |= (neighbours[her, way] >= 0) << way
            retreating += chances(
                table,
                p1,
                ways_open,
                heading,
                cells[ghost, 0] - cells[her, 0],
                cells[ghost, 1] - cells[her, 1],
                out,
            )
            heading = pick(out, np.random.random())
            her = neighbours[her, heading]
            if dots[her]:
                dots[her] = False
                left, eaten, last_meal = left - 1, eaten + 1, ticks
            stride += ghost_speed
            while stride >= 1 and her != ghost:
                stride -= 1
                ghost_heading = _ghost_turn(neighbours, cells, ghost, ghost_heading, her, chase)
                ghost = neighbours[ghost, ghost_heading]
        if left:
            lives -= her == ghost
        else:
            dots, left = all_dots.copy(), total
            level_ticks.append(0)
    return eaten, level_ticks, last_meal, retreating, lives == 0
