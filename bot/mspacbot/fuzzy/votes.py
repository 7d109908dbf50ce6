"""The votes of one decision, and ramps for agents that are written in Python."""

import math
import operator
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from mspacbot.fuzzy.engine import TIE
from mspacbot.fuzzy.terms import Term, degree_of
from mspacbot.model import Planner, Stick, Workings


class Ramp(NamedTuple):
    """A membership function that is level outside x1..x2 and straight between."""

    x1: float
    x2: float

    def falling(self, x: float) -> float:
        """Return 1 up to x1, 0 from x2 on, and a straight line between them."""
        term = Term(measure="", name="", xs=(self.x1, max(self)), degrees=(1, 0), fixed=True)
        return float(degree_of(term, {}, x))

    def rising(self, x: float) -> float:
        return 1.0 - self.falling(x)


class Membership(NamedTuple):
    """Declares two parameters as the ends of a ramp, so that they are kept in order and plotted."""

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
        """If this is set, it wins whatever the sums are. An agent that draws lots may set it."""
        self.planner: Planner | None = None
        self.workings: Workings | None = None

    def add(self, rule: str, ways: Stick | Iterable[Stick], strength: float) -> None:
        """Add `strength` to the rule's vote for these ways. A strength below 0 is a vote against."""
        self._fire(rule, ways, strength, operator.add)

    def either(self, rule: str, ways: Stick | Iterable[Stick], strength: float) -> None:
        """Raise the rule's vote for these ways to `strength`, if that is greater. This is fuzzy OR."""
        self._fire(rule, ways, strength, max)

    def _fire(
        self, rule: str, ways: Stick | Iterable[Stick], strength: float, join: Callable[[float, float], float]
    ) -> None:
        if not math.isfinite(strength):
            raise ValueError(f"The rule {rule!r} votes with {strength}; a strength must be a finite number.")
        self.choice = None
        votes = self.strengths.setdefault(str(rule), [0.0, 0.0, 0.0, 0.0])
        for way in (ways,) if isinstance(ways, Stick) else ways:
            if type(way) is not Stick or way.direction < 0:
                raise TypeError(f"A vote is for Stick.UP, RIGHT, DOWN or LEFT, and not for {way!r:.40}.")
            votes[way.direction] = join(votes[way.direction], float(strength))

    def winner(self, ways: Sequence[Stick]) -> Stick:
        """Return the first of `ways` that has the greatest sum."""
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
