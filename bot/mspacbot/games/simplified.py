"""Gallagher and Ryan's game, simulated: Pac-Man's own maze, dots, and one ghost."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from mspacbot.agents.gallagher import rules
from mspacbot.agents.gallagher.table import chance_table
from mspacbot.games.players import Player
from mspacbot.games.results import GameResult
from mspacbot.loop import Limits

# The paper leaves these open. A tick is the time in which she moves one cell.
CHASE = 0.9
GHOST_SPEED = 75 / 80  # as on Pac-Man's first level
LEVEL_TICKS = 1000
MOST_TICKS = 100_000
DOT_POINTS = 10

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
def layout() -> tuple[NDArray[np.int32], NDArray[np.int64], NDArray[np.bool_], tuple[int, int]]:
    """Each cell's neighbours, its (column, row) and whether it has a dot; and the two starting cells."""
    rows = [half + half[::-1] for half in _HALF.split()]
    cells = [(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark != "#"]
    number = {cell: index for index, cell in enumerate(cells)}
    moves = ((0, -1), (1, 0), (0, 1), (-1, 0))
    neighbours = [[number.get(((x + dx) % len(rows[0]), y + dy), -1) for dx, dy in moves] for x, y in cells]
    dots = [rows[y][x] == "." for x, y in cells]
    return (
        np.array(neighbours, np.int32),
        np.array(cells),
        np.array(dots),
        (number[_HER_START], number[_GHOST_START]),
    )


def play_game(player: Player, seed: int, limits: Limits) -> GameResult:
    """Frames, here, are ticks."""
    eaten, level, ticks, last_meal, fitness, died = rules.simulate(
        chance_table(player.params),
        player.params["p1"],
        seed % 2**32,
        *layout(),
        CHASE,
        GHOST_SPEED,
        LEVEL_TICKS,
        min(limits.frames or MOST_TICKS, MOST_TICKS),
        limits.stall or MOST_TICKS,
    )
    return GameResult(
        seed=seed,
        score=DOT_POINTS * eaten,
        level=level,
        frames=ticks,
        end="game_over" if died else "time_limit",
        step_ms={"p50": 0.0, "p99": 0.0},  # there is no picture and no key
        steps=last_meal,
        levels=round(fitness, 4),
    )
