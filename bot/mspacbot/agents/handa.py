"""Handa's agent as a class, for subclasses that add votes in Python. Its rules are in handa.rules."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import ClassVar

from mspacbot.agents.parameters import Parameter, Params
from mspacbot.agents.rule_agent import RuleAgent
from mspacbot.agents.rule_parameters import parameter_space
from mspacbot.fuzzy.parser import read_rules
from mspacbot.fuzzy.votes import Membership

RULES = read_rules(Path(__file__).with_name("handa.rules"))


class Handa(RuleAgent):
    """A subclass adds a rule by adding to the votes that `decide` returns."""

    parameters: ClassVar[Sequence[Parameter]] = list(parameter_space(RULES).parameters)
    memberships: ClassVar[Sequence[Membership]] = [
        Membership("Avoid", "avoid", "steps to a ghost"),
        Membership("Chase", "chase", "steps to an edible ghost"),
        Membership("Go-Through", "go_through", "her lead at the intersection, in steps", rising=True),
    ]
    presets: ClassVar[Mapping[str, Mapping[str, float]]] = {
        "hand": {},
        # docs/results.md gives the run that found it.
        "evolved": {
            "avoid_x1": 0.5886553659037399,
            "avoid_x2": 61.45543261050814,
            "chase_x1": 5.6555757753739675,
            "chase_x2": 20.089502201196293,
            "go_through_x1": 0.0,
            "go_through_x2": 8.75729627174316,
        },
        # This is almost blind to ghosts, so evolution has much to gain from it.
        "poor": {
            "avoid_x1": 0,
            "avoid_x2": 2,
            "chase_x1": 0,
            "chase_x2": 2,
            "go_through_x1": 60,
            "go_through_x2": 80,
        },
    }

    def __init__(self, params: Params, seed: int) -> None:
        super().__init__(RULES, params)
