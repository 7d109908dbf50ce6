"""A small fuzzy engine: rules speak for directions, and the direction with the greatest sum wins."""

from collections.abc import Iterable
from typing import NamedTuple

from mspacbot.model import Decision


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
    """Describes, for plots, the ramp between the parameters `prefix`_x1 and `prefix`_x2."""

    rule: str
    prefix: str
    measure: str
    rising: bool = False


class Inference:
    """The votes for one decision."""

    def __init__(self, rules: Iterable[str]) -> None:
        self._strengths = {rule: [0.0, 0.0, 0.0, 0.0] for rule in rules}

    def add(self, rule: str, directions: Iterable[int], strength: float) -> None:
        """Fire a rule whose firings add up, such as one tried for each ghost."""
        votes = self._strengths[rule]
        for direction in directions:
            votes[direction] += strength

    def either(self, rule: str, directions: Iterable[int], strength: float) -> None:
        """Fire a rule whose firings are alternatives: fuzzy OR."""
        votes = self._strengths[rule]
        for direction in directions:
            votes[direction] = max(votes[direction], strength)

    def decide(self, exits: list[int], heading: int) -> Decision:
        """On a tie she keeps going, and turning back comes last."""
        totals = [sum(votes) for votes in zip(*self._strengths.values(), strict=True)]
        best = max(exits, key=lambda way: (round(totals[way], 9), way == heading, way != heading ^ 2))
        return Decision(best, self._strengths)
