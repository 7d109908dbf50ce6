"""A rule base as the search varies it."""

import math

import msgspec

from mspacbot.maze.measures import BY_COLOUR, BY_WAY, EACH_GHOST, MEASURES, Measure

MOST_RULES, MOST_CONDITIONS, MOST_TERMS = 15, 3, 4
YES_OR_NO = "0 or 1"


class Ramp(msgspec.Struct, frozen=True, array_like=True, order=True):
    """A condition: the measure is high if `rising`, and otherwise low."""

    measure: str
    rising: bool
    x1: float
    x2: float
    bounds: tuple[float, ...] = ()
    """The range of a measure of the user's own."""

    @property
    def scale(self) -> Measure:
        return (
            Measure(self.measure, "own", self.bounds[0], self.bounds[1], "")
            if self.bounds
            else MEASURES[self.measure]
        )

    @property
    def differs_by_way(self) -> bool:
        return bool(self.bounds) or self.scale in (*BY_WAY, *BY_COLOUR, EACH_GHOST)

    @property
    def opposite(self) -> "Ramp":
        return msgspec.structs.replace(self, rising=not self.rising)

    @property
    def digits(self) -> int:
        """The decimals to which its ends are rounded. Built-in measures have whole numbers."""
        return max(2 - math.ceil(math.log10(self.bounds[1] - self.bounds[0])), 0) if self.bounds else 0

    def between(self, x1: float, x2: float) -> "Ramp":
        """Return it with these ends: in order, rounded, and within the measure's range."""
        _, _, least, most, _ = self.scale
        digits = self.digits
        low, high = sorted(min(max(round(x, digits) or 0, least), most) for x in (x1, x2))
        low = min(low, round(most - 10**-digits, digits))
        return msgspec.structs.replace(self, x1=low, x2=max(high, round(low + 10**-digits, digits)))


class Gene(msgspec.Struct, frozen=True, array_like=True):
    """A rule: all its ramps hold. With a weight below 0 it shuns."""

    weight: float
    ramps: tuple[Ramp, ...]


Genome = tuple[Gene, ...]
