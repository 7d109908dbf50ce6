"""Means with intervals."""

import math
import statistics
from collections.abc import Sequence

import msgspec
import numpy as np


class Summary(msgspec.Struct, frozen=True):
    mean: float
    median: float
    best: float
    ci95: tuple[float, float] | None
    """Student's t interval for the mean. One value tells no spread, and has none."""


def _student_quantile(degrees: int) -> float:
    """At 97.5%. With t = sqrt(degrees) * tan(angle), the density is a power of the angle's cosine."""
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


def summarise_gain(before: Sequence[float], after: Sequence[float]) -> Summary:
    """Of the differences between games that shared a seed."""
    return summarise([new - old for old, new in zip(before, after, strict=True)])
