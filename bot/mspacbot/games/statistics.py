"""Means with intervals."""

import statistics
from collections.abc import Sequence

import msgspec


class Summary(msgspec.Struct, frozen=True):
    mean: float
    median: float
    best: float
    ci95: tuple[float, float] | None
    """Student's t interval for the mean. One value tells no spread, and has none."""


def summarise(values: Sequence[float]) -> Summary:
    from scipy.special import stdtrit  # slow to import

    mean, count, interval = statistics.fmean(values), len(values), None
    if count > 1:
        reach = float(stdtrit(count - 1, 0.975) * statistics.stdev(values) / count**0.5)
        interval = round(mean - reach, 4), round(mean + reach, 4)
    return Summary(round(mean, 4), statistics.median(values), max(values), interval)


def summarise_gain(before: Sequence[float], after: Sequence[float]) -> Summary:
    """Of the differences between games that shared a seed."""
    return summarise([new - old for old, new in zip(before, after, strict=True)])
