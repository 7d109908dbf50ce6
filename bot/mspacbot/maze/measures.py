"""The measures that a rule may name. Each is a number for one way that she could go.

docs/development.md says how to add one.
"""

from collections import namedtuple
from typing import Any, NamedTuple

FAR = 30_000
"""The distance to something that is not there."""


class Measure(NamedTuple):
    name: str
    unit: str
    least: float
    most: float
    """The range within which a term is of use. A value may lie beyond it."""
    meaning: str


# `measuring.py` works these out. A distance is that of a walk which sets out that way and never turns back,
# unless its meaning says otherwise. Prey means an edible ghost.
BY_WAY = (
    Measure("ghost", "steps", 0, 160, "Distance to the nearest dangerous ghost"),
    Measure("second_ghost", "steps", 0, 200, "Distance to the second nearest dangerous ghost"),
    Measure("oncoming", "steps", 0, 160, "Distance to the nearest dangerous ghost that comes towards her"),
    Measure("prey", "steps", 0, 300, "Distance to the nearest edible ghost"),
    Measure("prey_ahead", "steps", 0, 240, "As prey, but only if this way begins a shortest path to it"),
    Measure(
        "prey_slack",
        "frames",
        -200,
        400,
        "Edible time left after she has caught the nearest edible ghost, or -30,000 if there is none",
    ),
    Measure("food", "steps", 0, 300, "Distance to the nearest dot or pill"),
    Measure("dot", "steps", 0, 300, "Distance to the nearest dot"),
    Measure("pill", "steps", 0, 300, "Distance to the nearest pill"),
    Measure(
        "pill_ahead",
        "steps",
        0,
        300,
        "Distance to the closest pill, if this way begins a shortest path to it",
    ),
    Measure("fruit", "steps", 0, 300, "Distance to the fruit"),
    Measure(
        "meal",
        "0 or 1",
        0,
        1,
        "1 if this way begins a shortest path to the nearest dot or pill (see pill_detour)",
    ),
    Measure(
        "lead",
        "steps",
        -40,
        80,
        "Her lead over the ghosts in the race to the next intersection; below 0 if one wins",
    ),
    *(
        Measure(
            f"{length}_escape_lead",
            "steps",
            -40,
            60,
            f"Her smallest lead at any of the next {count} intersections, if she takes the safest route",
        )
        for length, count in (("short", "two"), ("middle", "three"), ("long", "five"))
    ),
    Measure("room", "steps", 0, 120, "How far she can go before a ghost could cut her off"),
    Measure("pill_lead", "steps", -60, 60, "Her lead over every ghost at the nearest pill"),
    Measure("back", "0 or 1", 0, 1, "1 if that way is a reversal"),
)
FOR_ALL_WAYS = (
    Measure("nearest_ghost", "steps", 0, 160, "Distance to the nearest dangerous ghost in any direction"),
    Measure("spread", "steps", 0, 200, "Mean distance to the four ghosts, small when they bunch near her"),
    Measure("edible_time", "frames", 0, 500, "Time until the edible ghosts recover"),
    Measure("pill_time", "frames", 0, 600, "The edible time that a pill gives on this level"),
    Measure("dots_left", "dots", 0, 250, "Dots still in the maze"),
    Measure("pills_left", "pills", 0, 4, "Pills still in the maze"),
    Measure("lives", "lives", 0, 5, "Spare lives"),
    Measure("hunger", "frames", 0, 3000, "Time since her last dot or pill. It is 0 while a ghost is edible"),
)
GHOST_COLOURS = ("red", "pink", "cyan", "orange")
BY_COLOUR = tuple(
    Measure(f"{colour}_ghost", "steps", 0, 160, f"Distance to the {colour} ghost, while it is dangerous")
    for colour in GHOST_COLOURS
)
PLAIN = (*BY_WAY, *FOR_ALL_WAYS, *BY_COLOUR)
EACH_GHOST = Measure(
    "each_ghost",
    "steps",
    0,
    160,
    "Distance to a dangerous ghost, if this way begins a shortest path to it. Each ghost gets a vote",
)

# Both searches work these out for their best route that way. Later events count for less.
OF_A_ROUTE = (
    Measure("risk", "chance", 0, 1, "The chance that a ghost comes close to her on the route"),
    Measure("trapped", "chance", 0, 1, "The chance that she is caught even on the safest route"),
    Measure("route_dots", "dots", 0, 100, "Dots eaten on the route. A level's last few count for more"),
    Measure("corridor_dots", "dots", 0, 100, "Dots eaten, where one in a corridor of 100 steps counts as 1"),
    Measure("prey_points", "points", 0, 10_000, "Points for the ghosts that she eats, or can then reach"),
    Measure(
        "fruit_points", "points", -25_000, 25_000, "Points for the fruit; below 0 if the level ends first"
    ),
    Measure("pill_cost", "points", 0, 10_000, "Points forgone by eating a pill that is worth sparing"),
    Measure("tour_gain", "steps", -2000, 2000, "How much the route shortens the walk that eats all the food"),
    Measure(
        "herd",
        "ghosts",
        0,
        4,
        "Ghosts within 70 steps of the route's end or pill, weighted by nearness",
    ),
)
# The move search works these out after every move of a route, and sums the votes on them.
OF_A_MOVE = (
    *(
        Measure(
            f"{name}_pursuit", "steps", 0, 100, f"Steps that {name} needs to reach her without turning back"
        )
        for name in GHOST_COLOURS
    ),
    Measure("closest_ghost", "steps", 0, 100, "As nearest_ghost, but after each move of a route"),
    Measure(
        "farthest_ghost", "steps", 0, 100, "Distance to the farthest ghost, or 100 if one is not in the maze"
    ),
    Measure(
        "pack", "steps", 0, 100, "Mean distance to the four ghosts, with 100 for one that is not in the maze"
    ),
    Measure("to_pill", "steps", 0, 200, "Distance to the nearest pill"),
    Measure("in_tunnel", "0 or 1", 0, 1, "1 if she ends this move beyond the arcade's screen, even partly"),
    Measure("takes_pill", "0 or 1", 0, 1, "1 if she eats a pill in this move"),
    Measure("turns_back", "0 or 1", 0, 1, "1 if this move's key is the opposite of the one before"),
)
OF_THE_SEARCH = (
    *OF_A_ROUTE,
    Measure("undoing", "0 or 1", 0, 1, "1 if that way reverses her last decision"),
    Measure("foreseen", "share", 0, 1, "The share of the ghosts' latest turns that went as forecast"),
    Measure(
        "sparing", "degree", 0, 1, "How far a pill is worth keeping: pill_time is long, and hunger is low"
    ),
    *OF_A_MOVE,
)

MEASURES = {each.name: each for each in (*PLAIN, EACH_GHOST, *OF_THE_SEARCH)}
RENAMED = {"lead2": "short_escape_lead", "lead3": "middle_escape_lead", "lead5": "long_escape_lead"}
"""Stored rule files, runs and recordings may hold these earlier names, also in their parameters."""
MEASURES |= {old: MEASURES[new] for old, new in RENAMED.items()}
PLAIN_COLUMNS = (*(each.name for each in PLAIN), *(f"{EACH_GHOST.name}_{number}" for number in range(1, 5)))
COLUMNS = (*PLAIN_COLUMNS, *(each.name for each in OF_THE_SEARCH))
"""The columns of a table of measures, which has a row for each direction."""
_Columns = namedtuple("_Columns", COLUMNS)  # type: ignore[misc]
COLUMN: Any = _Columns._make(range(len(COLUMNS)))
"""The index of each column by its name, in a form that kernels can read: `row[COLUMN.ghost]`."""


def columns_of(measure: str) -> range:
    """Return the measure's column, or the four columns of `each_ghost`."""
    if measure == EACH_GHOST.name:
        return range(len(PLAIN), len(PLAIN) + 4)
    column = COLUMNS.index(MEASURES[measure].name)
    return range(column, column + 1)


class Setting(NamedTuple):
    """A parameter of how measures are taken, which a rule file may set with PARAM."""

    name: str
    default: float
    least: float
    most: float
    step: float
    meaning: str


PLAIN_SETTINGS = ("recovery_frames", "pill_detour")
"""The settings of the plain measures. The others belong to the search."""

_SETTINGS = (
    Setting("recovery_frames", 12, 0, 200, 12, "A ghost counts as dangerous this long before it recovers"),
    Setting(
        "pill_detour",
        30,
        -200,
        200,
        20,
        "A pill seems this much nearer if two ghosts threaten, and otherwise this much further",
    ),
    Setting("ticks", 28, 1, 100, 3, "How far the search looks ahead, in units of 6 frames"),
    Setting("escape_ticks", 8, 0, 100, 3, "How much further the search follows the safest routes"),
    Setting("beam", 4, 1, 30, 3, "Routes kept for each way. The move search keeps twice this in all"),
    Setting("calm_steps", 16, 0, 100, 4, "With no ghost this near, a decision may stand for 8 frames"),
    Setting("danger_half_life", 64.9, 10, 1000, 12, "A risk counts half if it is this many frames ahead"),
    Setting("food_half_life", 116, 10, 1000, 25, "A dot counts half if it is this many frames ahead"),
    Setting("prize_half_life", 544, 10, 5000, 110, "Prey and fruit count half this many frames ahead"),
    Setting("closing_speed", 0.639, 0.1, 1.5, 0.08, "Steps a frame that she gains on prey after a route"),
    Setting("endgame_dots", 20.5, 0, 300, 8, "With this many dots left, each dot counts double"),
    Setting(
        "reserve", 1670, 0, 5000, 300, "What eating a pill adds to pill_cost when the measure sparing is 1"
    ),
    Setting("follower_steps", 0, 0, 10, 0.5, "A ghost behind her counts as this much further off"),
    Setting(
        "undodged",
        1,
        0.01,
        1,
        0.08,
        "How much an unlikely ghost position still counts once she has passed an intersection "
        "where she could avoid it",
    ),
    Setting("prey_doubt", 0, 0, 1, 0.08, "How often an edible ghost escapes by an unforeseen turn"),
    Setting("worlds", 4, 1, 8, 1, "How many copies of the game try a route. All but one are perturbed"),
    Setting("doubted_frames", 96, 0, 600, 16, "For how many frames the perturbed copies are played"),
    Setting("world_weight", 0.4, 0, 2, 0.08, "The weight of a perturbed copy. The expected one has 1"),
    Setting("late_frames", 3, 0, 12, 1, "By how many frames she or the ghosts are late in a perturbed copy"),
    Setting("drift", 0, 0, 10, 0.5, "A ghost counts as this many steps nearer for each 100 frames ahead"),
)
SETTINGS = {each.name: each for each in _SETTINGS}
