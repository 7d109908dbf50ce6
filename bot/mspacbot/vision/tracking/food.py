"""Which dots and power pills are left. The picture always overrules what was believed.

Sets of places are Python integers, a byte to each place, since one operation on them costs a
fraction of one on a small array.
"""

from itertools import compress

import numpy as np
from numpy.typing import NDArray

from mspacbot.model import ABSENT, HIDDEN, PRESENT, Board, Nodes, Point

_LONGEST_BLINK, _LEAST_LOOKS = 14, 7  # frames, and pictures among them, that prove a pill gone
_SWALLOW = 4  # frames
_FRESH_GAPS = 24  # places of a full maze that sprites may hide
_DOT_REACH = 4  # steps
_IS_PRESENT, _IS_HIDDEN = (bytes(value == state for value in range(256)) for state in (PRESENT, HIDDEN))


def _places(flags: bytes) -> int:
    return int.from_bytes(flags, "little")


class _Pill:
    """It blinks, so that one look does not tell whether it is there."""

    def __init__(self, place: int) -> None:
        self.place, self.bit = place, 1 << 8 * place
        self.dark_frames = self.dark_looks = 0
        self.eaten_at = -_LONGEST_BLINK


class FoodTracker:
    def __init__(self, board: Board, pill_reach: int) -> None:
        self._board, self._pill_reach = board, pill_reach
        self._pills = [_Pill(place) for place in np.flatnonzero(board.is_pill).tolist()]
        self._all_pills, self._all_dots = (
            _places(board.is_pill.tobytes()),
            _places((~board.is_pill).tobytes()),
        )
        nodes = enumerate(board.food_nodes.tolist())
        self._dot_at = {node: place for place, node in nodes if not board.is_pill[place]}
        self._present = self._listed = self._clock = 0
        self._trodden: tuple[int, int] | None = None  # a dot's place, and when she stood on it
        self._last_look = b""
        self.dots: tuple[Point, ...] = ()
        self.pills: tuple[Point, ...] = ()
        self.dot_nodes: Nodes = board.food_nodes[:0]
        self.pill_nodes: Nodes = board.food_nodes[:0]
        self.left = 0

    def update(self, seen: NDArray[np.uint8], elapsed: int, her_node: int) -> None:
        clock = self._clock = self._clock + elapsed
        look, present = seen.tobytes(), self._present
        if look != self._last_look:
            self._last_look = look
            lit = _places(look.translate(_IS_PRESENT))
            present = lit & self._all_dots | present & (_places(look.translate(_IS_HIDDEN)) | self._all_pills)
            if clock == elapsed and len(look) - lit.bit_count() < _FRESH_GAPS:
                present |= self._all_pills  # a fresh maze has its pills, blinking or not
        for pill in self._pills:
            state = look[pill.place]
            if state == PRESENT:
                pill.dark_frames = pill.dark_looks = 0
                present = present | pill.bit if clock - pill.eaten_at > _SWALLOW else present & ~pill.bit
            elif state == ABSENT and present & pill.bit:
                pill.dark_frames += elapsed
                pill.dark_looks += 1
                if pill.dark_frames >= _LONGEST_BLINK and pill.dark_looks >= _LEAST_LOOKS:
                    present ^= pill.bit
        # Without this, she could hover for ever over an eaten dot that she herself hides.
        if self._trodden and clock - self._trodden[1] >= _SWALLOW:
            if look[self._trodden[0]] == HIDDEN:
                present &= ~(1 << 8 * self._trodden[0])
            self._trodden = None
        if not self._trodden and her_node in self._dot_at:
            self._trodden = self._dot_at[her_node], clock
        self._present = present
        if present != self._listed:
            self._list()

    def eat_near(self, node: int, *, pill: bool) -> bool:
        """She hides what she has eaten for several frames, so the score is the first to tell."""
        reach, kind = (self._pill_reach, self._all_pills) if pill else (_DOT_REACH, self._all_dots)
        near = self._within(node, reach) & self._present & kind
        if near.bit_count() != 1:
            return False
        self._present ^= near
        for each in self._pills:
            if each.bit == near:
                each.eaten_at = self._clock
        return True

    def eat_dots_within(self, node: int, steps: int) -> None:
        self._present &= ~(self._within(node, steps) & self._all_dots)
        self._list()

    def _within(self, node: int, steps: int) -> int:
        return _places((self._board.maze.distance[node].take(self._board.food_nodes) <= steps).tobytes())

    def _list(self) -> None:
        changed, self._listed = self._present ^ self._listed, self._present
        if changed & self._all_dots:
            self.dots, self.dot_nodes = self._select(self._present & self._all_dots)
        if changed & self._all_pills:
            self.pills, self.pill_nodes = self._select(self._present & self._all_pills)
        self.left = len(self.dots) + len(self.pills)

    def _select(self, places: int) -> tuple[tuple[Point, ...], Nodes]:
        board = self._board
        flags = places.to_bytes(len(board.food), "little")
        return tuple(compress(board.food, flags)), board.food_nodes[np.frombuffer(flags, bool)]
