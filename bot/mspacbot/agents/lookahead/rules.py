"""The rules' names, and the parameters of their weights and membership functions."""

from mspacbot.agents.fuzzy import Membership
from mspacbot.agents.parameters import Parameter, ParameterSpace

SEARCHED = AVOID, GRAZE, TIDY, CORRIDOR, HUNT, FRUIT, SPARE = (
    "Avoid",
    "Graze",
    "Tidy",
    "Corridor",
    "Hunt",
    "Fruit",
    "Spare",
)
"""The rules that judge routes, in the order of the search's measures."""
LURE, COMMIT = "Lure", "Commit"
RULES = (*SEARCHED, LURE, COMMIT)

MEMBERSHIPS = (
    Membership(AVOID, "close", "steps to a ghost"),
    Membership(AVOID, "trust", "share of turns foreseen", rising=True),
    Membership(SPARE, "long_fright", "frames that a pill gives", rising=True),
    Membership(SPARE, "patience", "frames since her last meal"),
)

SPACE = ParameterSpace(
    (
        # A weight of 0 switches its rule off.
        Parameter("avoid", 18, 0, 200, step=5),
        Parameter("graze", 0.04, 0, 1, step=0.01),
        Parameter("tidy", 0.7, 0, 5, step=0.2),
        Parameter("corridor", 0.3, 0, 5, step=0.2),
        Parameter("hunt", 2, 0, 10, step=0.4),
        Parameter("fruit", 1, 0, 5, step=0.2),
        Parameter("spare", 2, 0, 10, step=0.3),
        Parameter("lure", 0.1, 0, 2, step=0.04),
        Parameter("commit", 0.01, 0, 1, step=0.004),
        Parameter("reserve", 1500, 0, 3000, step=200),
        Parameter("close_x1", 5, 0, 40, step=0.7),
        Parameter("close_x2", 16, 0, 40, step=2),
        Parameter("long_fright_x1", 60, 0, 600, step=20),
        Parameter("long_fright_x2", 400, 0, 600, step=40),
        Parameter("patience_x1", 200, 0, 3000, step=60),
        Parameter("patience_x2", 900, 0, 3000, step=150),
        Parameter("trust_x1", 0.48, 0, 1, step=0.02),
        Parameter("trust_x2", 0.58, 0, 1, step=0.02),
        Parameter("danger_half_life", 70, 10, 1000, step=12),
        Parameter("food_half_life", 100, 10, 1000, step=15),
        Parameter("prize_half_life", 500, 10, 5000, step=80),
        Parameter("endgame_dots", 30, 0, 300, step=8),
        Parameter("closing_speed", 0.55, 0.1, 1, step=0.04),
        Parameter("recovery_frames", 12, 0, 50, step=3),
        Parameter("ticks", 46, 1, 100, step=3),
        Parameter("beam", 10, 1, 30, step=3),
    ),
    ordered=tuple((f"{each.prefix}_x1", f"{each.prefix}_x2") for each in MEMBERSHIPS),
)
