"""A maze's distances as plain arrays, for kernels. `lanes.py` says what lanes and slots are."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mspacbot.compiled import inlined_kernel
from mspacbot.maze.graph import Maze
from mspacbot.maze.lanes import lanes_of
from mspacbot.maze.measures import FAR


class Tables(NamedTuple):
    distance: NDArray[np.int16]
    neighbours: NDArray[np.int32]
    next_intersection: NDArray[np.int32]
    slots: NDArray[Any]
    leaving: NDArray[np.int32]
    arriving: NDArray[np.int32]
    first_visit: NDArray[np.int16]
    """[lane, node] gives the steps from the lane's start to the node, for a walk that never turns back."""
    later_visit: NDArray[np.int16]
    """This is like `first_visit`, but counts only the visits after the walk has left the lane."""


@cache
def tables_of(maze: Maze) -> Tables:
    lanes = lanes_of(maze)
    slots, starts = lanes.slots, np.unique(lanes.slots["start"])
    lane, offset = slots["lane"], np.arange(len(slots)) - slots["start"]
    between = np.full((len(starts), len(starts)), FAR, np.int32)  # The steps between the lanes' starts.
    for number, (start, end, exits, onward) in enumerate(slots[starts][["start", "end", "exits", "onward"]]):
        between[number, lane[onward[:exits]]] = end - start
    for middle in range(len(starts)):  # This is Floyd and Warshall's algorithm.
        np.minimum(between, between[:, middle, None] + between[middle], out=between)
    by_node = np.argsort(slots["node"], kind="stable")
    firsts = np.searchsorted(slots["node"][by_node], np.arange(len(maze.points)))
    later = np.minimum.reduceat((between[:, lane] + offset)[:, by_node], firsts, axis=1).clip(max=FAR)
    first = later.copy()
    np.minimum.at(first, (lane, slots["node"]), offset)
    return Tables(
        distance=maze.distance,
        neighbours=maze.neighbours,
        next_intersection=maze.next_intersection,
        slots=slots,
        leaving=np.array(lanes.leaving, np.int32),
        arriving=np.array(lanes.arriving, np.int32),
        first_visit=np.ascontiguousarray(first, np.int16),
        later_visit=np.ascontiguousarray(later, np.int16),
    )


@inlined_kernel
def steps_from_lane(tables: Tables, lane: int, offset: int, node: int) -> int:
    """Return the steps to a node from `offset` steps into a lane, for a walk that never turns back."""
    row, column = np.uint32(lane), np.uint32(node)  # An unsigned index spares numba the test for one below 0.
    steps = tables.first_visit[row, column]
    return int((steps if steps >= offset else tables.later_visit[row, column]) - offset)


@inlined_kernel
def steps_onward(tables: Tables, slot: int, node: int) -> int:
    """Return the steps from a slot to a node without turning back. The slot's own node gives 0."""
    return steps_from_lane(tables, tables.slots[slot].lane, slot - tables.slots[slot].start, node)
