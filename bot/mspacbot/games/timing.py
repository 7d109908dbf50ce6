"""How quick the bot is, found by watching a game."""

from collections import Counter

from mspacbot.loop import Step
from mspacbot.model import Phase

_BINS_A_MILLISECOND = 100


class Timing:
    def __init__(self) -> None:
        self._latencies: Counter[int] = Counter()
        self._pictures, self._seconds, self._last_time = 0, 0.0, 0.0

    def see(self, step: Step) -> None:
        frame, before = step.frame, step.before
        self._latencies[round(step.latency * 1000 * _BINS_A_MILLISECOND)] += 1
        if before and before.phase is step.world.phase is Phase.PLAYING and not frame.trouble:
            self._pictures += frame.fresh
            self._seconds += frame.time - self._last_time
        self._last_time = frame.time

    @property
    def fps(self) -> float | None:
        """Different pictures seen in a second of play."""
        return round(self._pictures / self._seconds, 1) if self._seconds else None

    def latency_ms(self, quantile: float) -> float:
        left = quantile * self._latencies.total()
        for latency in sorted(self._latencies):
            left -= self._latencies[latency]
            if left <= 0:
                return latency / _BINS_A_MILLISECOND
        return 0.0
