"""Measure how late the keys arrive."""

from collections import deque

import numpy as np

from mspacbot.maze import NOWHERE, reverse
from mspacbot.model import Phase, World
from mspacbot.options import MAX_DELAY

_MEMORY = 0.95  # The meter keeps this share of its votes at each reversal.


class DelayMeter:
    """Times her reversals, the one move that the game allows anywhere and at once.

    A reversal gives a vote to the age of every recent press of that key. The true delay gets one
    each time, while the other presses scatter theirs.
    """

    def __init__(self, reaction_frames: float) -> None:
        self._reaction_frames = reaction_frames
        self._votes = np.zeros(MAX_DELAY + 6)
        self._presses: deque[tuple[int, int]] = deque(maxlen=16)
        self._clock = self._reversals = 0
        self._heading = self._key = NOWHERE
        self._delay: float | None = None

    @property
    def delay(self) -> float | None:
        """The frames by which keys come later than in lock step, or None until two reversals are timed."""
        if self._delay is None and self._reversals >= 2:
            peak = int(np.convolve(self._votes, (1, 2, 1), "same").argmax())
            near = np.arange(max(peak - 2, 0), min(peak + 3, len(self._votes)))
            self._delay = max(float(np.average(near, weights=self._votes[near])) - self._reaction_frames, 0.0)
        return self._delay

    def see(self, world: World, elapsed: int) -> None:
        self._clock += elapsed
        before = self._heading
        self._heading = world.pacman.heading if world.pacman and world.phase is Phase.PLAYING else NOWHERE
        if world.frozen_frames:
            self._presses.clear()
        if self._heading == NOWHERE or self._heading != reverse(before):
            return
        ages = [self._clock - when for when, key in self._presses if key == self._heading]
        if ages := [age for age in ages if 1 < age < len(self._votes)]:
            self._votes *= _MEMORY
            # If she reverses at a steady rate, several ages fit, and the youngest should win.
            self._votes[ages] += [0.97**age for age in ages]
            self._reversals, self._delay = self._reversals + 1, None

    def press(self, direction: int) -> None:
        if direction != self._key:
            self._key = direction
            self._presses.append((self._clock, direction))
