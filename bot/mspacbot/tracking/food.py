"""Which dots and power pills are left. The picture always overrules what was believed."""

import numpy as np
from numpy.typing import NDArray

from mspacbot.model import ABSENT, HIDDEN, PRESENT, Board, Nodes, Point

_LONGEST_BLINK, _LEAST_LOOKS = 14, 7  # frames, and pictures among them, that prove a pill gone
_SWALLOW = 4  # frames
_FRESH_GAPS = 24  # places of a full maze that sprites may hide


class FoodTracker:
    def __init__(self, board: Board, pill_reach: int) -> None:
        self._board, self._pill_reach = board, pill_reach
        self._present = np.zeros(len(board.food), bool)
        self._pills: list[int] = np.flatnonzero(board.is_pill).tolist()
        self._dark = dict.fromkeys(self._pills, (0, 0))
        self._eaten_at = dict.fromkeys(self._pills, -_LONGEST_BLINK)
        nodes = board.food_nodes.tolist()
        self._place_at = {node: place for place, node in enumerate(nodes) if place not in self._pills}
        self._trodden: tuple[int, int] | None = None  # a dot's place, and when she stood on it
        self._clock = 0
        self._listed = self._last_look = b""
        self.dots: tuple[Point, ...] = ()
        self.pills: tuple[Point, ...] = ()
        self.dot_nodes: Nodes = board.food_nodes[:0]
        self.pill_nodes: Nodes = board.food_nodes[:0]

    def update(self, seen: NDArray[np.uint8], elapsed: int, her_node: int) -> None:
        self._clock += elapsed
        before, looks_like = self._present.tobytes(), seen.tobytes()
        if looks_like != self._last_look:
            self._last_look = looks_like
            np.putmask(self._present, seen != HIDDEN, seen == PRESENT)
        # A fresh maze has its pills, blinking or not.
        fresh = self._clock == elapsed and np.count_nonzero(~self._present) < _FRESH_GAPS
        for pill in self._pills:
            believed = fresh or bool(before[pill])
            if looks_like[pill] == PRESENT:
                self._dark[pill] = (0, 0)
                believed = self._clock - self._eaten_at[pill] > 4
            elif looks_like[pill] == ABSENT and believed:
                frames, looks = self._dark[pill] = self._dark[pill][0] + elapsed, self._dark[pill][1] + 1
                believed = frames < _LONGEST_BLINK or looks < _LEAST_LOOKS
            self._present[pill] = believed
        self._tread(her_node, looks_like)
        self._list()

    def _tread(self, her_node: int, looks_like: bytes) -> None:
        """Without this, she could hover for ever over an eaten dot that she herself hides."""
        if self._trodden and self._clock - self._trodden[1] >= _SWALLOW:
            if looks_like[self._trodden[0]] == HIDDEN:
                self._present[self._trodden[0]] = False
            self._trodden = None
        if not self._trodden and her_node in self._place_at:
            self._trodden = self._place_at[her_node], self._clock

    def eat_near(self, node: int, *, pill: bool) -> bool:
        """She hides what she has eaten for several frames, so the score is the first to tell."""
        steps = self._board.maze.distance[node][self._board.food_nodes]
        near = np.flatnonzero(
            (steps <= (self._pill_reach if pill else 4)) & self._present & (self._board.is_pill == pill)
        )
        if len(near) != 1:
            return False
        self._present[near[0]] = False
        if pill:
            self._eaten_at[int(near[0])] = self._clock
        return True

    def eat_dots_within(self, node: int, steps: int) -> None:
        under_her = self._board.maze.distance[node][self._board.food_nodes] <= steps
        self._present[under_her & ~self._board.is_pill] = False
        self._list()

    def _list(self) -> None:
        if (state := self._present.tobytes()) != self._listed:
            self._listed, board = state, self._board
            dots, pills = (
                np.flatnonzero(self._present & ~board.is_pill),
                np.flatnonzero(self._present & board.is_pill),
            )
            self.dots, self.pills = (
                tuple([board.food[i] for i in places.tolist()]) for places in (dots, pills)
            )
            self.dot_nodes, self.pill_nodes = board.food_nodes[dots], board.food_nodes[pills]
