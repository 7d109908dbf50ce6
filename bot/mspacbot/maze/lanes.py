"""A maze as lanes. A lane is a corridor from one junction to the next, walked in one direction.

A slot is one node of one lane. The slots of all lanes lie end to end in one array, so that a step along a
lane adds 1 to an index.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mspacbot.compiled import record_type
from mspacbot.maze.graph import NOWHERE, Maze, reverse

SLOT = record_type(
    node="i4",
    lane="i4",
    way="i4",  # The direction in which the lane leaves its first junction.
    start="i4",  # The lane's first slot. It stands on a junction, as does the last, which is `end`.
    end="i4",
    opposite="i4",  # The slot of the same node in the opposite lane.
    exits="i4",
    onward=("i4", (3,)),  # The first slots of the lanes that follow without a reversal.
    x="f4",  # The position, in steps.
    y="f4",
    facing="i4",
)


class Lanes(NamedTuple):
    slots: NDArray[Any]
    leaving: list[list[int]]
    """[node][direction] gives the slot of a sprite that leaves the node that way, or NOWHERE."""
    arriving: list[list[int]]
    """[node][direction] gives the slot of a sprite that came to the node in that direction, or NOWHERE."""

    def places(self, node: int, heading: int) -> list[int]:
        """Return the slot of a sprite, or all the slots that leave the node if its heading is unknown."""
        for table in (self.arriving, self.leaving) if heading != NOWHERE else ():
            if table[node][heading] != NOWHERE:
                return [table[node][heading]]
        return [slot for slot in self.leaving[node] if slot != NOWHERE]


@cache
def lanes_of(maze: Maze) -> Lanes:
    leaving, arriving = ([[NOWHERE] * 4 for _ in maze.points] for _ in range(2))
    lanes = []
    count = 0
    for junction, exits in enumerate(maze.exits):
        for first_way in exits if len(exits) != 2 else ():
            nodes, ways, way = [junction], [first_way], first_way
            while len(nodes) == 1 or len(maze.exits[nodes[-1]]) == 2:
                if len(nodes) > 1:
                    way = next(out for out in maze.exits[nodes[-1]] if out != reverse(way))
                leaving[nodes[-1]][way] = count + len(nodes) - 1
                nodes.append(maze.beside[nodes[-1]][way])
                ways.append(way)
                arriving[nodes[-1]][way] = count + len(nodes) - 1
            lanes.append((count, nodes, ways))
            count += len(nodes)

    slots = np.zeros(count, SLOT)
    for number, (start, nodes, ways) in enumerate(lanes):
        lane, back = slots[start : start + len(nodes)], leaving[nodes[-1]][reverse(ways[-1])]
        onward = [slot for slot in leaving[nodes[-1]] if slot not in (NOWHERE, back)] or [back]
        lane["node"], lane["way"], lane["exits"] = nodes, ways[0], len(onward)
        lane["start"], lane["end"] = start, start + len(nodes) - 1
        lane["opposite"] = back + np.arange(len(nodes))[::-1]
        lane["onward"][:, : len(onward)] = onward
        lane["x"], lane["y"] = (np.array([maze.points[node] for node in nodes]) / maze.step_size).T
        lane["facing"], lane["lane"] = ways, number
    return Lanes(slots, leaving, arriving)
