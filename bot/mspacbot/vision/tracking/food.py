"""Track which dots and pills are left. The picture always overrules what was believed.

A set of places is a Python integer with one byte for each place, because an operation on an integer is much
quicker than one on a small array.
"""

from itertools import compress

import numpy as np
from numpy.typing import NDArray

from mspacbot.model import ABSENT, HIDDEN, PRESENT, Board, Nodes, Point

# A pill that is dark for this long, and in this many pictures, is gone.
_BLINK_FRAMES, _BLINK_PICTURES = 14, 7
_EATING_FRAMES = 4  # Food that she has eaten may still show for this long.
_MOST_HIDDEN_PLACES = 24  # Sprites may hide this many places of a full maze.
_DOT_REACH_STEPS = 4
_IS_PRESENT, _IS_HIDDEN = (bytes(value == state for value in range(256)) for state in (PRESENT, HIDDEN))


def _places(flags: bytes) -> int:
    return int.from_bytes(flags, "little")


class _Pill:
    """A pill blinks, so one picture does not tell whether it is there."""

    def __init__(self, place: int) -> None:
        self.place, self.bit = place, 1 << 8 * place
        self.dark_frames = self.dark_pictures = 0
        self.eaten_at = -_BLINK_FRAMES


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
        # The place of the dot that she stood on, and the time.
        self._under_her: tuple[int, int] | None = None
        self._last_states = b""
        self.dots: tuple[Point, ...] = ()
        self.pills: tuple[Point, ...] = ()
        self.dot_nodes: Nodes = board.food_nodes[:0]
        self.pill_nodes: Nodes = board.food_nodes[:0]
        self.left = 0

    def update(self, seen: NDArray[np.uint8], elapsed: int, her_node: int) -> None:
        clock = self._clock = self._clock + elapsed
        states, present = seen.tobytes(), self._present
        if states != self._last_states:
            self._last_states = states
            lit = _places(states.translate(_IS_PRESENT))
            present = lit & self._all_dots | present & (
                _places(states.translate(_IS_HIDDEN)) | self._all_pills
            )
            if clock == elapsed and len(states) - lit.bit_count() < _MOST_HIDDEN_PLACES:
                present |= self._all_pills  # A full maze has all its pills, even if they are dark just now.
        for pill in self._pills:
            state = states[pill.place]
            if state == PRESENT:
                pill.dark_frames = pill.dark_pictures = 0
                present = (
                    present | pill.bit if clock - pill.eaten_at > _EATING_FRAMES else present & ~pill.bit
                )
            elif state == ABSENT and present & pill.bit:
                pill.dark_frames += elapsed
                pill.dark_pictures += 1
                if pill.dark_frames >= _BLINK_FRAMES and pill.dark_pictures >= _BLINK_PICTURES:
                    present ^= pill.bit
        # Without this, she could hover for ever over an eaten dot that she herself hides.
        if self._under_her and clock - self._under_her[1] >= _EATING_FRAMES:
            if states[self._under_her[0]] == HIDDEN:
                present &= ~(1 << 8 * self._under_her[0])
            self._under_her = None
        if not self._under_her and her_node in self._dot_at:
            self._under_her = self._dot_at[her_node], clock
        self._present = present
        if present != self._listed:
            self._update_lists()

    def eat_near(self, node: int, *, pill: bool) -> bool:
        """Remove the one dot or pill near her, if there is just one. Return whether there was.

        She hides what she has eaten for several frames, so the score shows a meal before the picture does.
        """
        reach, kind = (self._pill_reach, self._all_pills) if pill else (_DOT_REACH_STEPS, self._all_dots)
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
        self._update_lists()

    def _within(self, node: int, steps: int) -> int:
        return _places((self._board.maze.distance[node].take(self._board.food_nodes) <= steps).tobytes())

    def _update_lists(self) -> None:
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
