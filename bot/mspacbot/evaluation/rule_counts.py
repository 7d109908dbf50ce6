"""How often each rule fires, and how often it changes the decision."""

from collections import Counter

import msgspec

from mspacbot.fuzzy.engine import TIE
from mspacbot.model import Decision


class RuleCounts(msgspec.Struct):
    decisions: int = 0
    fired: Counter[str] = msgspec.field(default_factory=Counter)
    decisive: Counter[str] = msgspec.field(default_factory=Counter)
    """The decisions in which another way would have had the greatest sum without the rule."""


def _best(sums: list[float]) -> int:
    least = max(sums) - TIE
    return next(index for index, each in enumerate(sums) if each >= least)


class RuleCounter:
    def __init__(self) -> None:
        self.counts = RuleCounts()
        self._last: object = None

    def see(self, decision: Decision) -> None:
        if decision.strengths is self._last:  # A decision that stands for several frames counts once.
            return
        counts, self._last = self.counts, decision.strengths
        ways = [way.direction for way in decision.ways]
        totals = [sum(each, 0.0) for each in zip(*decision.strengths.values(), strict=True)] or [0.0] * 4
        winner = _best([totals[way] for way in ways])
        counts.decisions += 1
        for rule, votes in decision.strengths.items():
            counts.fired[rule] += (fired := any(votes))
            counts.decisive[rule] += fired and _best([totals[way] - votes[way] for way in ways]) != winner


def shares(games: list[RuleCounts]) -> dict[str, dict[str, float]]:
    """Return, for each rule, the shares of all decisions in which it `fired` and was `decisive`."""
    decisions = sum(game.decisions for game in games)
    return {
        rule: {
            "fired": round(sum(game.fired[rule] for game in games) / decisions, 4),
            "decisive": round(sum(game.decisive[rule] for game in games) / decisions, 4),
        }
        for rule in dict.fromkeys(rule for game in games for rule in game.fired)
    }
