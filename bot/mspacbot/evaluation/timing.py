"""Measure how quick the bot is, by watching a game."""

from collections import Counter, deque

from mspacbot.loop import Step
from mspacbot.model import Phase

_BINS_A_MILLISECOND = 100
_LATEST_STEPS = 180


class PictureRate:
    """Counts the different pictures that the bot sees in a second of play, leaving out pauses."""

    def __init__(self) -> None:
        self._totals = deque([(0, 0.0)], maxlen=_LATEST_STEPS)  # pictures and seconds
        self._played_at: float | None = None

    def see(self, step: Step) -> None:
        frame, playing = step.frame, step.world.phase is Phase.PLAYING and not step.frame.trouble
        if playing and self._played_at is not None:
            pictures, seconds = self._totals[-1]
            self._totals.append((pictures + frame.fresh, seconds + frame.time - self._played_at))
        self._played_at = frame.time if playing else None

    def _since(self, pictures: int, seconds: float) -> float | None:
        pictures, seconds = self._totals[-1][0] - pictures, self._totals[-1][1] - seconds
        return round(pictures / seconds, 1) if seconds > 0 else None

    @property
    def overall(self) -> float | None:
        return self._since(0, 0)

    @property
    def latest(self) -> float | None:
        return self._since(*self._totals[0])


class Timing:
    def __init__(self) -> None:
        self._latencies: Counter[int] = Counter()
        self.rate = PictureRate()

    def see(self, step: Step) -> None:
        self._latencies[round(step.latency * 1000 * _BINS_A_MILLISECOND)] += 1
        self.rate.see(step)

    def latency_ms(self, quantile: float) -> float:
        left = quantile * self._latencies.total()
        for latency in sorted(self._latencies):
            left -= self._latencies[latency]
            if left <= 0:
                return latency / _BINS_A_MILLISECOND
        return 0.0
