"""Breadth-first search. A graph is a table of each node's neighbours, with -1 for a wall."""

import numpy as np
from numpy.typing import NDArray

from mspacbot.compiled import kernel

UNREACHABLE = 30_000


@kernel
def distances_from(neighbours: NDArray[np.int32], sources: NDArray[np.int64]) -> NDArray[np.int16]:
    """Return the steps from every node to the nearest of `sources`."""
    distance = np.full(len(neighbours), UNREACHABLE, np.int16)
    queue = np.empty(len(neighbours) + len(sources), np.int32)
    head = tail = 0
    for source in sources:
        distance[source] = 0
        queue[tail] = source
        tail += 1
    while head < tail:
        node = queue[head]
        head += 1
        for direction in range(4):
            beside = neighbours[node, direction]
            if beside >= 0 and distance[beside] == UNREACHABLE:
                distance[beside] = distance[node] + 1
                queue[tail] = beside
                tail += 1
    return distance


@kernel
def distances_setting_out(neighbours: NDArray[np.int32], node: int, direction: int) -> NDArray[np.int16]:
    one_way = neighbours.copy()
    for other in range(4):
        if other != direction:
            one_way[node, other] = -1
    return distances_from(one_way, np.array([node]))


@kernel
def all_distances(neighbours: NDArray[np.int32]) -> NDArray[np.int16]:
    table = np.empty((len(neighbours), len(neighbours)), np.int16)
    for node in range(len(neighbours)):
        table[node] = distances_from(neighbours, np.array([node]))
    return table


@kernel
def follow_corridors(neighbours: NDArray[np.int32], goals: NDArray[np.bool_]) -> NDArray[np.int32]:
    """Return the first goal along the corridor, and the steps to it, for each node and direction.

    Bends are followed. Both figures are -1 at a wall, and where a dead end or a loop comes first.
    """
    found = np.full((len(neighbours), 4, 2), -1, np.int32)
    for start in range(len(neighbours)):
        for first in range(4):
            node, heading, steps = neighbours[start, first], first, 1
            while node >= 0 and not goals[node] and steps <= len(neighbours):
                if neighbours[node, heading] < 0:
                    heading = (heading + (1 if neighbours[node, (heading + 1) % 4] >= 0 else 3)) % 4
                node = neighbours[node, heading]
                steps += 1
            if node >= 0 and goals[node]:
                found[start, first, 0], found[start, first, 1] = node, steps
    return found


@kernel
def nearest_point(points: NDArray[np.float64], x: float, y: float, width: int) -> int:
    """Return the index of the point nearest to (x, y), on a screen whose sides join."""
    best, best_gap = 0, np.inf
    for index in range(len(points)):
        across = abs(points[index, 0] - x)
        gap = min(across, width - across) ** 2 + (points[index, 1] - y) ** 2
        if gap < best_gap:
            best, best_gap = index, gap
    return best
