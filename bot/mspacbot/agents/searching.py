"""What the chance search and the move search have in common."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from mspacbot.agents.situation import Situation
from mspacbot.fuzzy.engine import Engine, degree_of
from mspacbot.fuzzy.rules import Term
from mspacbot.maze import Maze
from mspacbot.maze.measures import COLUMN

Indices = NDArray[np.int64]
Steps = NDArray[np.int16]

RISK, TRAPPED, ROUTE_DOTS, CORRIDOR_DOTS, PREY_POINTS, FRUIT_POINTS, PILL_COST, TOUR_GAIN, HERD = range(9)
"""The places of a route's sums, in the order of OF_A_ROUTE."""
ROUTE_COLUMN: int = COLUMN.risk
"""The column of the first of them in a table of measures."""
HERD_STEPS = 70  # A ghost that is further off adds nothing to the measure `herd`.

# A search reads these terms itself. A rule file replaces one by marking a term of that measure FOR SEARCH.
CLOSE = Term(measure="ghost", name="close", xs=(2.74, 15.8), degrees=(1, 0), power=3, fixed=True)
TRUSTED = Term(measure="foreseen", name="trusted", xs=(0.487, 0.529), degrees=(0, 1), fixed=True)
LONG = Term(measure="pill_time", name="long", xs=(81.9, 529), degrees=(0, 1), fixed=True)
_BEARABLE = Term(measure="hunger", name="bearable", xs=(214, 881), degrees=(1, 0), fixed=True)


def search_term(engine: Engine, usual: Term) -> Term:
    return engine.base.search_terms.get(usual.measure, usual)


def search_degree(engine: Engine, usual: Term, value: float) -> float:
    return float(degree_of(search_term(engine, usual), engine.params, value))


def sparing_of(engine: Engine, situation: Situation) -> float:
    """Return the degree to which a pill is worth sparing: its time is long, and she is not yet hungry."""
    is_long = search_degree(engine, LONG, situation.edition.edible_frames(situation.world.level))
    return is_long and is_long * search_degree(engine, _BEARABLE, situation.hunger)


def points_along(maze: Maze, nodes: Iterable[int]) -> list[tuple[float, float]]:
    """Return the points of the shortest paths from each node to the next, for drawing."""
    return [maze.points[node] for one, other in pairwise(nodes) for node in maze.path(one, other)]
