"""The votes of one decision, and ramps for agents that are written in Python."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mspacbot.fuzzy.engine import TIE
from mspacbot.model import Planner, Stick, Workings


class Ramp(NamedTuple):
    """A membership function that is level outside x1..x2 and straight between."""

    x1: float
    x2: float

    def falling(self, x: float) -> float:
        """1 up to x1, and 0 from x2 on."""
        if x <= self.x1:
            return 1.0
        return 0.0 if x >= self.x2 else (self.x2 - x) / (self.x2 - self.x1)

    def rising(self, x: float) -> float:
        return 1.0 - self.falling(x)


class Membership(NamedTuple):
    """Declares the ramp between the parameters `prefix`_x1 and `prefix`_x2: kept in order, and plotted."""

    rule: str
    prefix: str
    measure: str
    rising: bool = False

    @property
    def ends(self) -> tuple[str, str]:
        return f"{self.prefix}_x1", f"{self.prefix}_x2"


class Votes:
    """The votes for one decision. `rules` are listed, in that order, even while they are silent."""

    def __init__(self, rules: Iterable[str] = ()) -> None:
        self.strengths = {rule: [0.0, 0.0, 0.0, 0.0] for rule in rules}
        """For each rule, its votes for up, right, down and left."""
        self.choice: Stick | None = None
        """If set, it wins whatever the sums: for an agent that draws lots, or keeps to a decision."""
        self.planner: Planner | None = None
        self.workings: Workings | None = None

    def add(self, rule: str, ways: Stick | Iterable[Stick], strength: float) -> None:
        """Fire a rule whose firings add up, such as one tried for each ghost. Below 0 is against."""
        votes = self._row(rule, strength)
        for way in (ways,) if isinstance(ways, Stick) else ways:
            votes[_direction(way)] += float(strength)

    def either(self, rule: str, ways: Stick | Iterable[Stick], strength: float) -> None:
        """Fire a rule whose firings are alternatives: fuzzy OR."""
        votes = self._row(rule, strength)
        for way in (ways,) if isinstance(ways, Stick) else ways:
            votes[_direction(way)] = max(votes[_direction(way)], float(strength))

    def _row(self, rule: str, strength: float) -> list[float]:
        if not math.isfinite(strength):
            raise ValueError(f"The rule {rule!r} votes with {strength}; a strength must be a finite number.")
        self.choice = None
        return self.strengths.get(rule) or self.strengths.setdefault(str(rule), [0.0, 0.0, 0.0, 0.0])

    def winner(self, ways: Sequence[Stick]) -> Stick:
        """The first of `ways` that has the greatest sum."""
        if self.choice is not None:
            return self.choice
        best, most, rows = ways[0], -math.inf, self.strengths.values()
        for way in ways:
            total, direction = 0.0, way.direction
            for votes in rows:
                total += votes[direction]
            if total > most + TIE:
                best, most = way, total
        return best


def _direction(way: Stick) -> int:
    if type(way) is not Stick or way.direction < 0:
        raise TypeError(f"A vote is for Stick.UP, RIGHT, DOWN or LEFT, and not for {way!r:.40}.")
    return way.direction
