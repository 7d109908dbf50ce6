"""The degree of a value in a term whose numbers have been laid out in an array."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mspacbot.compiled import inlined_kernel, inner_kernel

Floats = NDArray[np.float64]

POINTS, GAUSSIAN, BELL, SIGMOID, SIGMOID_PRODUCT, SIGMOID_DIFFERENCE, SIGMOID_EXCESS = range(7)
COSINE, SPLINE, CONCAVE, SPIKE = range(7, 11)


def smooth_degree(curve: int, a: float, b: float, c: float, d: float, x: Any) -> Any:
    """Return the degree on any curve but POINTS. No branch depends on `x`, so it may be an array."""
    if curve == GAUSSIAN:  # It rises to `a` with the deviation `b`, and falls from `c` with `d`.
        return np.exp(-((np.minimum(x - a, 0.0) / b) ** 2 + (np.maximum(x - c, 0.0) / d) ** 2) / 2)
    if curve == BELL:
        return 1 / (1 + np.abs((x - a) / b) ** (2 * c))
    if curve == COSINE:
        return (1 + np.cos(math.pi * np.minimum(np.abs((x - a) / b), 1.0))) / 2
    if curve == CONCAVE:
        return 1 / (1 + np.maximum((a - x) / b, 0.0))
    if curve == SPIKE:
        return np.exp(-np.abs(10 * (x - a) / b))
    if curve == SPLINE:  # It rises from `a` over the width `b`, and falls to `c` over `d`.
        up = np.minimum(np.maximum((x - a) / b, 0.0), 1.0)
        down = np.minimum(np.maximum((c - x) / d, 0.0), 1.0)
        up = 2 * np.minimum(up, 0.5) ** 2 + (0.5 - 2 * np.minimum(1 - up, 0.5) ** 2)
        return up * (2 * np.minimum(down, 0.5) ** 2 + (0.5 - 2 * np.minimum(1 - down, 0.5) ** 2))
    first = 1 / (1 + np.exp(-b * (x - a)))
    if curve == SIGMOID:
        return first
    second = 1 / (1 + np.exp(-d * (x - c)))
    if curve == SIGMOID_PRODUCT:
        return first * second
    return np.abs(first - second) if curve == SIGMOID_DIFFERENCE else np.maximum(first - second, 0.0)


_smooth_degree = inner_kernel(smooth_degree)


@inlined_kernel
def degree_on_points(numbers: Floats, first: int, last: int, x: float) -> float:
    """Return the degree of `x`. Each point is three numbers: its x, its degree, and the slope after it."""
    if x < numbers[np.uint32(first)]:
        return float(numbers[np.uint32(first + 1)])
    while x < numbers[np.uint32(last)]:  # An unsigned index spares numba the test for one below 0.
        last -= 3
    at = np.uint32(last)
    return float(numbers[np.uint32(at + 1)] + numbers[np.uint32(at + 2)] * (x - numbers[at]))


@inner_kernel
def degree_on_curve(numbers: Floats, curve: int, first: int, last: int, x: float) -> float:
    """Return the degree of `x`. A smooth curve is the four numbers of `smooth_degree` and a height."""
    if curve == POINTS:
        return degree_on_points(numbers, first, last, x)
    a, b, c, d = numbers[first], numbers[first + 1], numbers[first + 2], numbers[first + 3]
    return float(numbers[first + 4] * _smooth_degree(curve, a, b, c, d, x))
