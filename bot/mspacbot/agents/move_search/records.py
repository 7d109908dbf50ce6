"""The records that the search works on."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mspacbot.compiled import record_type
from mspacbot.fuzzy.engine import Program
from mspacbot.game.state import Records
from mspacbot.maze.measures import COLUMNS, OF_A_MOVE, OF_A_ROUTE
from mspacbot.maze.tables import Tables

MOVE_FRAMES = 8
"""A move is one key, held for this long."""
MOST_MOVES = 80

RISK, TRAPPED, ROUTE_DOTS, CORRIDOR_DOTS, PREY_POINTS, FRUIT_POINTS, PILL_COST, TOUR_GAIN, HERD = range(9)
"""The places of a route's measures, in the order of OF_A_ROUTE."""
ROUTE_COLUMN = COLUMNS.index(OF_A_ROUTE[0].name)
(
    PURSUIT_COLUMN,
    CLOSEST_COLUMN,
    FARTHEST_COLUMN,
    PACK_COLUMN,
    TO_PILL_COLUMN,
    TAKES_PILL_COLUMN,
    TURNS_BACK_COLUMN,
) = (COLUMNS.index(each.name) for each in (OF_A_MOVE[0], *OF_A_MOVE[4:]))

ROUTE = record_type(
    keys=("i1", (MOST_MOVES,)),
    sums=("f4", (len(OF_A_ROUTE),)),  # of its events, of which later ones count for less
    move_votes="f4",  # the sum of the votes on its moves so far
    value="f4",
    follows_plan="?",
    place="i4",  # routes that have come to the same place count as alike
)

TOUR_STOP = record_type(place="i4", node="i4")

OPTIONS = record_type(
    moves="i4",
    beam="i4",
    doubted_moves="i4",  # for which the perturbed worlds are played
    world_weight="f4",  # of each perturbed world, where the expected one has 1
    late_frames="i4",
    target_error="f4",
    first_frames="i4",  # that are left of the move under way
    held="i4",  # the key that is down
    danger_decay="f4",  # by frame
    food_decay="f4",
    prize_decay="f4",
    closing_speed="f4",  # at which she is expected to gain on prey and fruit, in steps a frame
    pill_cost="f4",
    dot_worth="f4",  # in route_dots
    tour_steps="f4",  # to eat all the food in the tour's order
    speed="f4",  # hers, in steps a frame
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
    """Their places among the food."""
    route_rules: Program
    move_rules: Program
    measures: NDArray[np.float64]
    """A row for each first key, which holds the plain measures of that way."""
    route_votes: NDArray[np.float64]
    move_votes: NDArray[np.float64]


class Room(NamedTuple):
    """The search's working space. The first three have two rows, for one move and for the next."""

    routes: Records
    worlds: Records
    orders: NDArray[np.int64]
    seen: NDArray[np.int64]
    """For each place, the last move after which a route that was kept stood there."""


class Found(NamedTuple):
    """What a search gives for each first key."""

    routes: Records
    votes: NDArray[np.float64]
    """Of the route rules, and then of the move rules."""
    measures: NDArray[np.float64]
    """Those of a move are from the move on which the rules spoke most strongly."""
    trails: NDArray[np.int64]
    """Each mover's node after each move, or -1. She has none for a key that was not tried."""
