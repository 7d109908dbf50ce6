"""Gallagher and Ryan's game, simulated: Pac-Man's own maze, dots, and one ghost."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mspacbot.agents.gallagher import rules
from mspacbot.agents.gallagher.table import chance_table
from mspacbot.agents.parameters import Params
from mspacbot.emulators.simplified_settings import SimplifiedSettings

MOST_TICKS = 100_000
DOTS, DOT_POINTS = 244, 10

# The left half of the maze: "." is a dot, and "-" a corridor without one.
_HALF = """
##############
#............#
#.####.#####.#
#.####.#####.#
#.####.#####.#
#.............
#.####.##.####
#.####.##.####
#......##....#
######.#####-#
######.#####-#
######.##-----
######.##-####
######.##-####
------.---####
######.##-####
######.##-####
######.##-----
######.##-####
######.##-####
#............#
#.####.#####.#
#.####.#####.#
#...##.......-
###.##.##.####
###.##.##.####
#......##....#
#.##########.#
#.##########.#
#.............
##############
"""
_HER_START, _GHOST_START = (13, 23), (13, 11)


@cache
def layout(
    ticks_per_cell: int = 1,
) -> tuple[NDArray[np.int32], NDArray[np.int64], NDArray[np.bool_], tuple[int, int]]:
    """Return each place's neighbours, its (x, y) and whether it has a dot, and the two starting places.

    Places lie one tick apart along the corridors.
    """
    rows, scale = [half + half[::-1] for half in _HALF.split()], ticks_per_cell
    width = len(rows[0])
    cells = ((x, y, mark) for y, row in enumerate(rows) for x, mark in enumerate(row))
    marks = {(x * scale, y * scale): mark for x, y, mark in cells if mark != "#"}
    between = [
        (x + dx * step, y + dy * step)
        for x, y in marks
        for dx, dy in ((1, 0), (0, 1))
        if ((x + dx * scale) % (width * scale), y + dy * scale) in marks
        for step in range(1, scale)
    ]
    places = [*marks, *between]
    number = {place: index for index, place in enumerate(places)}
    moves = ((0, -1), (1, 0), (0, 1), (-1, 0))
    neighbours = [
        [number.get(((x + dx) % (width * scale), y + dy), -1) for dx, dy in moves] for x, y in places
    ]
    her, ghost = (number[x * scale, y * scale] for x, y in (_HER_START, _GHOST_START))
    dots = [marks.get(place) == "." for place in places]
    return np.array(neighbours, np.int32), np.array(places), np.array(dots), (her, ghost)


class Outcome(NamedTuple):
    eaten: int
    ticks_by_level: list[int]
    last_meal: int
    ticks_in_retreat: int
    died: bool


def simulate(
    params: Params, seed: int, game: SimplifiedSettings, frames: int | None = None, stall: int | None = None
) -> Outcome:
    scale = game.ticks_per_cell
    outcome = rules.simulate(
        chance_table(params),
        params["p1"] * game.distance_unit * scale,
        seed % 2**32,
        *layout(scale),
        game.chase,
        game.ghost_speed,
        min(frames or MOST_TICKS, MOST_TICKS),
        (stall or MOST_TICKS) * scale,  # the same way to walk without a dot, however short a tick
    )
    return Outcome(*outcome)


def equation_1(outcome: Outcome, level_ticks: int) -> float:
    *cleared, last = (min(ticks / level_ticks, 1.0) for ticks in outcome.ticks_by_level)
    return sum(1 + time for time in cleared) + (outcome.eaten % DOTS / DOTS + last)
