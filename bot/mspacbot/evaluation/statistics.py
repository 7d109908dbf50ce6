"""Means with intervals."""

import math
import statistics
from collections.abc import Sequence

import msgspec
import numpy as np

_PRIOR_GAMES = 8  # The sequential test is then quickest for a lead of a third of a deviation.


def _leaves_out_0(interval: tuple[float, float] | None) -> bool:
    return interval is not None and not interval[0] <= 0 <= interval[1]


class Summary(msgspec.Struct, frozen=True):
    mean: float
    median: float
    best: float
    ci95: tuple[float, float] | None
    """Student's t interval for the mean, or None if there is only one value."""

    @property
    def differs_from_0(self) -> bool:
        return _leaves_out_0(self.ci95)


def _student_quantile(degrees: int) -> float:
    """Return the 97.5% quantile of Student's t distribution.

    It integrates over the angle in t = sqrt(degrees) * tan(angle), whose density is a power of its cosine.
    """
    angles = np.linspace(0, math.atan(13 / math.sqrt(degrees)), 20_001)  # t is at most 12.71
    scale = math.exp(math.lgamma((degrees + 1) / 2) - math.lgamma(degrees / 2)) / math.sqrt(math.pi)
    density = scale * np.cos((angles[1:] + angles[:-1]) / 2) ** (degrees - 1)
    return math.sqrt(degrees) * math.tan(np.interp(0.475, np.cumsum(density) * angles[1], angles[1:]))


def summarise(values: Sequence[float]) -> Summary:
    mean, count, interval = statistics.fmean(values), len(values), None
    if count > 1:
        reach = float(_student_quantile(count - 1) * statistics.stdev(values) / count**0.5)
        interval = round(mean - reach, 4), round(mean + reach, 4)
    return Summary(round(mean, 4), statistics.median(values), max(values), interval)


class SequentialTest:
    """Lai's confidence sequence for a mean, from a mixture of sequential t-tests.

    It holds the true mean after every game at once with 95%, so one may stop as soon as it leaves out 0.
    """

    def __init__(self, values: Sequence[float] = ()) -> None:
        self._count, self._mean, self._squares = 0, 0.0, 0.0
        for value in values:
            self.add(value)

    def add(self, value: float) -> None:
        """Welford's update, which takes the same time however many values came before."""
        self._count, deviation = self._count + 1, value - self._mean
        self._mean += deviation / self._count
        self._squares += deviation * (value - self._mean)

    @property
    def ci95(self) -> tuple[float, float] | None:
        weight = self._count + _PRIOR_GAMES
        bound = (0.05**2 * _PRIOR_GAMES / weight) ** (1 / self._count)
        if weight * bound <= _PRIOR_GAMES:
            return None
        reach = math.sqrt(
            self._squares / self._count * weight * (1 - bound) / (weight * bound - _PRIOR_GAMES)
        )
        return round(self._mean - reach, 4), round(self._mean + reach, 4)

    @property
    def is_sure(self) -> bool:
        return _leaves_out_0(self.ci95)


def summarise_gain(before: Sequence[float], after: Sequence[float], sequential: bool = False) -> Summary:
    """Summarise the differences between games that shared a seed.

    With `sequential`, the interval stays valid although play stopped as soon as it left out 0.
    """
    gains = [new - old for old, new in zip(before, after, strict=True)]
    summary = summarise(gains)
    return msgspec.structs.replace(summary, ci95=SequentialTest(gains).ci95) if sequential else summary
