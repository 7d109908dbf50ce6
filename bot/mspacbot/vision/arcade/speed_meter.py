"""Time sprites along straight stretches, and compare that with the speed that was expected."""

import math
from typing import NamedTuple

import numpy as np

from mspacbot.model import DOT_POINTS

_JITTER = 1  # Her chewing moves her sprite's centre by this many pixels.
_LONGEST_STOP = 3  # A stop of more frames is not for a dot, but at a wall or a pill.
_TRIMMED = 3  # This many frames at each end of a stretch are left out, as they may hold a turn or a stop.
_MOST_PIXELS = 4  # A move of more pixels a frame is a jump of the track.
_SHORTEST, _LONGEST = 6, 64  # These limit the pixels of a stretch.
_FADING = 0.98  # Each new stretch multiplies the weight of the older ones by this.
_TIMING_ERROR = 0.7  # The timing of one stretch errs by about this many pixels.
_TOLERANCE = 0.015
# The fit must differ by this many standard errors to replace the table, and later to be followed.
_ERRORS_TO_LEAVE, _ERRORS_TO_FOLLOW = 3, 0.3
_DOT_PRIOR = 25.0  # This is the weight of the table's cost of a dot, as a sum of squared counts of dots.


class Sighting(NamedTuple):
    x: float
    y: float
    frame: int
    score: int = 0


class Stretch(NamedTuple):
    pixels: float
    frames: int
    dots: int


def _gap(one: Sighting, other: Sighting) -> float:
    return abs(one.x - other.x) + abs(one.y - other.y)


class StretchTimer:
    """Cuts one sprite's path into stretches along which it went straight on."""

    def __init__(self) -> None:
        self._path: list[Sighting] = []
        self._furthest = Sighting(0, 0, 0)

    def see(self, now: Sighting, elapsed: int) -> Stretch | None:
        """Add a sighting, and return a stretch if one has ended."""
        if self._path and self._goes_on(now, elapsed):
            self._path.append(now)
            if _gap(self._path[0], now) > _gap(self._path[0], self._furthest):
                self._furthest = now
            return None
        path, end, self._path, self._furthest = self._path, self._furthest.frame, [now], now
        inner = [
            index
            for index, each in enumerate(path)
            if path[0].frame + _TRIMMED <= each.frame <= end - _TRIMMED
        ]
        if not inner or (pixels := _gap(path[first := inner[0]], path[last := inner[-1]])) < _SHORTEST:
            return None
        points = path[last - 1].score - path[first - 1].score  # A dot stops her just after its points show.
        return Stretch(pixels, path[last].frame - path[first].frame, points // DOT_POINTS)

    def _goes_on(self, now: Sighting, elapsed: int) -> bool:
        first, last, furthest = self._path[0], self._path[-1], self._furthest
        return (
            (now.x == first.x or now.y == first.y)
            and _gap(first, furthest) - _JITTER <= _gap(first, now) <= _LONGEST
            and now.frame - furthest.frame <= elapsed + _LONGEST_STOP
            and _gap(last, now) <= _MOST_PIXELS * (now.frame - last.frame)
            and now.score - last.score in range(0, DOT_POINTS * (elapsed + 1), DOT_POINTS)
        )


class SpeedMeter:
    """Fits, by least squares: frames = the table's frames / `factor` + dots * `dot_frames`.

    It keeps to the table until it is sure that the game has another speed.
    """

    def __init__(self, dot_frames: float = 0) -> None:
        self.factor, self.dot_frames = 1.0, dot_frames
        self.forget()

    def forget(self) -> None:
        """Keep the values, but let the next stretches overrule them."""
        self._gram, self._moments = np.zeros((2, 2)), np.zeros(2)
        self._usual_dot_frames = self.dot_frames

    def add(self, stretch: Stretch, expected: float) -> bool:
        """Add a stretch, and return whether the values changed. `expected` is the table's pixels a frame."""
        row = np.array([stretch.pixels / expected, stretch.dots])
        self._gram = _FADING * self._gram + np.outer(row, row)
        self._moments = _FADING * self._moments + row * stretch.frames
        # While she eats all the way, her speed and a dot's cost are hard to tell apart.
        prior = np.array([0, _DOT_PRIOR])
        covariance = np.linalg.inv(self._gram + np.diag(prior))
        slowness, dot_frames = (covariance @ (self._moments + prior * self._usual_dot_frames)).tolist()
        timed = 1 / max(slowness, 1 / _MOST_PIXELS)
        error = _TIMING_ERROR / expected * math.sqrt(covariance[0, 0])
        if abs(timed / self.factor - 1) <= _TOLERANCE + error * (
            _ERRORS_TO_LEAVE if self.factor == 1 else _ERRORS_TO_FOLLOW
        ):
            return False
        self.factor, self.dot_frames = 1.0 if abs(timed - 1) <= _TOLERANCE else timed, max(dot_frames, 0)
        return True
