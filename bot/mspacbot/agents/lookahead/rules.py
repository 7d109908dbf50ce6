"""The rules, a row each, and the other parameters. docs/lookahead.md says where the defaults come from."""

from collections.abc import Callable
from typing import NamedTuple

from mspacbot.agents.parameters import Parameter
from mspacbot.fuzzy.votes import Membership

_POINTS = 1000  # that make a strength of 1


class Stakes(NamedTuple):
    """What things are worth at this moment."""

    life: float
    dot: float
    """As a multiple of Graze's weight."""
    graze: float
    fruit: float


class RouteRule(NamedTuple):
    """Its vote for a direction is its weight, times its scale, times its measure of the routes that way.

    The search adds to the measure at the index that `measure_of` gives. A weight of 0 switches it off.
    """

    name: str
    weight: Parameter
    scale: Callable[[Stakes], float]


ROUTE_RULES = (
    RouteRule("Avoid", Parameter("avoid", 10, 0, 200, step=5), lambda stakes: -stakes.life),
    RouteRule("Escape", Parameter("escape", 16, 0, 200, step=4), lambda stakes: -stakes.life),
    RouteRule("Graze", Parameter("graze", 0.04, 0, 1, step=0.01), lambda stakes: stakes.dot),
    RouteRule("Tidy", Parameter("tidy", 0.5, 0, 5, step=0.2), lambda stakes: stakes.graze * stakes.dot),
    RouteRule(
        "Corridor", Parameter("corridor", 1.5, 0, 5, step=0.2), lambda stakes: stakes.graze * stakes.dot
    ),
    RouteRule("Hunt", Parameter("hunt", 3.6, 0, 10, step=0.4), lambda stakes: 1 / _POINTS),
    RouteRule("Fruit", Parameter("fruit", 0.599, 0, 5, step=0.2), lambda stakes: stakes.fruit / _POINTS),
    RouteRule("Spare", Parameter("spare", 2.6, 0, 10, step=0.3), lambda stakes: -1 / _POINTS),
    RouteRule("Tour", Parameter("tour", 1, 0, 5, step=0.1), lambda stakes: 1),
)
# These two need no search.
LURE, COMMIT = "Lure", "Commit"
RULES = (*(rule.name for rule in ROUTE_RULES), LURE, COMMIT)


def measure_of(rule: str) -> int:
    return RULES.index(rule)


MEMBERSHIPS = (
    Membership("Avoid", "close", "steps to a ghost", power=3),
    Membership("Avoid", "trust", "share of turns foreseen", rising=True),
    Membership("Spare", "long_fright", "frames that a pill gives", rising=True),
    Membership("Spare", "patience", "frames since her last meal"),
)

PARAMETERS = (
    *(rule.weight for rule in ROUTE_RULES),
    Parameter("lure", 0.0512, 0, 2, step=0.04),
    Parameter("commit", 0.06, 0, 1, step=0.004),
    Parameter("boldness", 0, 0, 10, step=0.4),
    Parameter("detour", 2.5, 0, 10, step=0.4),
    Parameter("reserve", 1670, 0, 3000, step=200),
    Parameter("close_x1", 2.74, 0, 40, step=0.7),
    Parameter("close_x2", 15.8, 0, 40, step=2),
    Parameter("long_fright_x1", 81.9, 0, 600, step=20),
    Parameter("long_fright_x2", 529, 0, 600, step=40),
    Parameter("patience_x1", 214, 0, 3000, step=60),
    Parameter("patience_x2", 881, 0, 3000, step=150),
    Parameter("trust_x1", 0.487, 0, 1, step=0.02),
    Parameter("trust_x2", 0.529, 0, 1, step=0.02),
    Parameter("danger_half_life", 64.9, 10, 1000, step=12),
    Parameter("food_half_life", 116, 10, 1000, step=15),
    Parameter("prize_half_life", 544, 10, 5000, step=80),
    Parameter("endgame_dots", 20.5, 0, 300, step=8),
    Parameter("closing_speed", 0.639, 0.1, 1, step=0.04),
    Parameter("recovery_frames", 8.59, 0, 50, step=3),
    Parameter("calm_steps", 16, 0, 100, step=4, held=True),
    Parameter("ticks", 28, 1, 100, step=3),
    Parameter("escape_ticks", 8, 0, 100, step=3),
    Parameter("beam", 4, 1, 30, step=3),
)

PRESETS: dict[str, dict[str, float]] = {
    "tuned": {},
    "bold": {"boldness": 1},
    "untuned": {
        "avoid": 18,
        "escape": 0,
        "graze": 0.04,
        "tidy": 0.7,
        "corridor": 0.3,
        "hunt": 2,
        "fruit": 1,
        "spare": 2,
        "tour": 0,
        "lure": 0.1,
        "commit": 0.01,
        "boldness": 0,
        "detour": 1,
        "reserve": 1500,
        "close_x1": 5,
        "close_x2": 16,
        "long_fright_x1": 60,
        "long_fright_x2": 400,
        "patience_x1": 200,
        "patience_x2": 900,
        "trust_x1": 0.48,
        "trust_x2": 0.58,
        "danger_half_life": 70,
        "food_half_life": 100,
        "prize_half_life": 500,
        "endgame_dots": 30,
        "closing_speed": 0.55,
        "recovery_frames": 12,
        "ticks": 46,
        "beam": 10,
    },
}
