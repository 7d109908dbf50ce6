"""Find a short order in which to eat the remaining food, and improve it as she moves."""

import numpy as np

from mspacbot.agents.searching import Indices, Steps
from mspacbot.compiled import inner_kernel, kernel
from mspacbot.maze import Maze

_LONGEST_RUN = 6  # Or-opt moves at most this many stops in one piece.
_FIRST_TRIES, _TRIES = 20, 1  # random restarts, for a new level and for each later improvement
_STRAY_STEPS = 12  # The tour is improved again once she is this far from where it was planned.


@inner_kernel
def _reverse(order: Indices, first: int, last: int) -> None:
    while first < last:
        order[first], order[last] = order[last], order[first]
        first, last = first + 1, last - 1


@inner_kernel
def _move_run(order: Indices, first: int, last: int, apart: Steps) -> bool:
    """Put these stops, either way round, into the first gap where they cost less than they do now."""
    before, head, tail, after = order[first - 1], order[first], order[last], order[last + 1]
    saved = apart[before, head] + apart[tail, after] - apart[before, after]
    for gap in range(len(order) - 1 if saved > 0 else 0):
        left, right = order[gap], order[gap + 1]
        onwards = apart[head, left] + apart[tail, right]
        backwards = apart[tail, left] + apart[head, right]
        if min(onwards, backwards) - apart[left, right] < saved and (gap < first - 1 or gap > last):
            if onwards <= backwards:
                _reverse(order, first, last)
            if gap < first:
                _reverse(order, gap + 1, first - 1)
            else:
                _reverse(order, last + 1, gap)
            _reverse(order, min(first, gap + 1), max(last, gap))
            return True
    return False


@inner_kernel
def _shorten(order: Indices, apart: Steps) -> None:
    """Apply 2-opt and Or-opt until neither gains. The first and the last of `order` stay in place."""
    gained = True
    while gained:
        gained = False
        for first in range(1, len(order) - 1):
            for last in range(first, len(order) - 1):
                before, head, tail, after = order[first - 1], order[first], order[last], order[last + 1]
                if apart[before, tail] + apart[head, after] < apart[before, head] + apart[tail, after]:
                    _reverse(order, first, last)
                    gained = True
                elif last - first < _LONGEST_RUN:
                    gained |= _move_run(order, first, last, apart)


@inner_kernel
def _length(order: Indices, apart: Steps) -> int:
    steps = 0
    for stop in range(len(order) - 1):
        steps += apart[order[stop], order[stop + 1]]
    return steps


@kernel
def _shorter_order(path: Indices, distance: Steps, cuts: Indices) -> Indices:
    """Return a short order for the nodes of `path` after its first, as indices among them.

    Each row of `cuts` is three places in the order, between which two parts are swapped for a fresh try.
    """
    # One more place lies next to all, since a tour may end anywhere.
    apart = np.zeros((len(path) + 1, len(path) + 1), np.int16)
    for one in range(len(path)):
        for another in range(len(path)):
            apart[one, another] = distance[path[one], path[another]]
    order = np.arange(len(path) + 1)
    _shorten(order, apart)
    for first, middle, end in cuts:
        other = order.copy()
        _reverse(other, first, middle - 1)
        _reverse(other, middle, end - 1)
        _reverse(other, first, end - 1)
        _shorten(other, apart)
        if _length(other, apart) <= _length(order, apart):
            order = other
    return order[1:-1] - 1


class Tour:
    def __init__(self, maze: Maze) -> None:
        self._maze = maze
        self._rank = np.zeros(len(maze.points), np.int64)
        self._planned_for = -1, 0
        self._rng = np.random.default_rng(0)
        self._reorder(np.zeros(1, np.int64), 0)  # This compiles it now, and not in mid-game.

    def _reorder(self, path: Indices, tries: int) -> Indices:
        cuts = np.sort(self._rng.integers(1, len(path) + 1, (tries, 3)))
        return _shorter_order(path, self._maze.distance, cuts)

    def plan(self, her: int, nodes: Indices) -> tuple[Indices, Steps]:
        """Return the order as indices into `nodes`, and the steps to each stop from the one before."""
        order = np.argsort(self._rank[nodes], kind="stable")
        place, meals = self._planned_for
        if len(nodes) > meals or self._maze.distance[her, place] > _STRAY_STEPS:
            tries = _FIRST_TRIES if place < 0 else _TRIES
            order = order[self._reorder(np.append(her, nodes[order]), tries)]
            self._rank[nodes[order]] = np.arange(len(nodes))
            self._planned_for = her, len(nodes)
        path = np.append(her, nodes[order])
        return order, self._maze.distance[path[:-1], path[1:]]
