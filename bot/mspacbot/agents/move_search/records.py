"""The records that the move search works on."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mspacbot.compiled import record_type
from mspacbot.fuzzy.engine import Program
from mspacbot.game.state import Records
from mspacbot.maze.measures import OF_A_ROUTE
from mspacbot.maze.tables import Tables

MOVE_FRAMES = 8
"""A move is one key, held for this long."""
MOST_MOVES = 80

ROUTE = record_type(
    keys=("i1", (MOST_MOVES,)),
    sums=("f4", (len(OF_A_ROUTE),)),  # the measures of the route, in which later events count for less
    move_votes="f4",  # the sum of the votes on its moves so far
    value="f4",
    follows_plan="?",
    position="i4",  # The beam keeps only one of the routes that end in the same position.
)

TOUR_STOP = record_type(place="i4", node="i4")

OPTIONS = record_type(
    moves="i4",
    beam="i4",
    kept="i4",  # the number of routes that were kept after the last move
    doubted_moves="i4",  # the number of moves for which the perturbed worlds are played
    world_weight="f4",  # the weight of each perturbed world; the expected one has 1
    late_frames="i4",
    first_frames="i4",  # the frames that are left of the move under way
    held="i4",  # the key that is down
    danger_decay="f4",  # the rate, per frame, at which later events count for less
    food_decay="f4",
    prize_decay="f4",
    closing_speed="f4",  # the steps a frame that she is expected to gain on prey and fruit
    pill_cost="f4",
    dot_worth="f4",  # what one dot adds to route_dots
    tour_steps="f4",  # the steps that the whole tour takes
    speed="f4",  # her speed, in steps a frame
    ghost_order=("i4", (4,)),  # the rows of red, pink, cyan and orange among the movers
)


class Search(NamedTuple):
    """All that stays the same throughout one search."""

    setups: Records
    tables: Tables
    options: Records
    tour: Records
    """The food that is left, in the order of a short walk that eats it all."""
    pills: NDArray[np.int64]
    """The pills' places among the food."""
    route_rules: Program
    move_rules: Program
    measures: NDArray[np.float64]
    """A row for each first key, which holds the plain measures of that way."""
    route_votes: NDArray[np.float64]
    move_votes: NDArray[np.float64]


class Workspace(NamedTuple):
    """The first three arrays have two rows, one for the routes before a move and one for those after it."""

    routes: Records
    worlds: Records
    orders: NDArray[np.int64]
    seen: NDArray[np.int64]
    """For each position, the last move after which a route that was kept stood there."""


class Found(NamedTuple):
    """What a search gives for each first key."""

    routes: Records
    votes: NDArray[np.float64]
    """The votes of the route rules, and then those of the move rules."""
    measures: NDArray[np.float64]
    """The measures of a move are taken from the move that got the strongest vote."""
    trails: NDArray[np.int64]
    """Each mover's node after each move, or -1. She has none for a key that was not tried."""
