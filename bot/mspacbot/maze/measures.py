"""The measures that a rule may name. Each is a number for one way that she could go."""

from typing import NamedTuple

FAR = 30_000
"""The distance to something that is not there."""


class Measure(NamedTuple):
    name: str
    unit: str
    least: float
    most: float
    """The range within which a term is of use. A value may lie beyond it."""
    meaning: str


# `measuring.py` works these out. Distances set out that way and never turn back, unless they say otherwise.
BY_WAY = (
    Measure("ghost", "steps", 0, 160, "To the nearest dangerous ghost"),
    Measure("second_ghost", "steps", 0, 200, "To the second nearest"),
    Measure("oncoming", "steps", 0, 160, "To the nearest dangerous ghost that is coming towards her"),
    Measure("prey", "steps", 0, 300, "To the nearest edible ghost"),
    Measure("prey_ahead", "steps", 0, 240, "The same, if no other way to it is shorter"),
    Measure(
        "prey_slack",
        "frames",
        -200,
        400,
        "Edible time that would be left once she had caught the nearest prey. Without prey it is -30,000",
    ),
    Measure("food", "steps", 0, 300, "To the nearest dot or pill"),
    Measure("dot", "steps", 0, 300, "To the nearest dot"),
    Measure("pill", "steps", 0, 300, "To the nearest pill"),
    Measure("pill_ahead", "steps", 0, 300, "To the nearest pill of all, if no other way to it is shorter"),
    Measure("fruit", "steps", 0, 300, "To the fruit"),
    Measure("meal", "0 or 1", 0, 1, "1 if it is a shortest way to the next meal, which pill_detour chooses"),
    Measure("lead", "steps", -40, 80, "By which she beats every ghost to the next intersection"),
    *(
        Measure(
            f"{length}_escape_lead",
            "steps",
            -40,
            60,
            f"Her least lead over the ghosts on the safest route through the next {count} intersections",
        )
        for length, count in (("short", "two"), ("middle", "three"), ("long", "five"))
    ),
    Measure("room", "steps", 0, 120, "How far she can go before a ghost could cut her off"),
    Measure("pill_lead", "steps", -60, 60, "By which she beats every ghost to the nearest pill"),
    Measure("back", "0 or 1", 0, 1, "1 if that way is a reversal"),
)
FOR_ALL_WAYS = (
    Measure("nearest_ghost", "steps", 0, 160, "To the nearest dangerous ghost, by any way"),
    Measure(
        "spread", "steps", 0, 200, "Mean distance to the four ghosts: small when they are bunched near her"
    ),
    Measure("edible_time", "frames", 0, 500, "Until the ghosts recover"),
    Measure("pill_time", "frames", 0, 600, "The edible time that a pill gives on this level"),
    Measure("dots_left", "dots", 0, 250, "Still in the maze"),
    Measure("pills_left", "pills", 0, 4, "Still in the maze"),
    Measure("lives", "lives", 0, 5, "Spare lives"),
    Measure("hunger", "frames", 0, 3000, "Since her last meal, while no ghost is edible"),
)
GHOST_COLOURS = ("red", "pink", "cyan", "orange")
BY_COLOUR = tuple(
    Measure(f"{colour}_ghost", "steps", 0, 160, f"To the {colour} ghost, while it is dangerous")
    for colour in GHOST_COLOURS
)
PLAIN = (*BY_WAY, *FOR_ALL_WAYS, *BY_COLOUR)
EACH_GHOST = Measure(
    "each_ghost",
    "steps",
    0,
    160,
    "To one dangerous ghost, if no other way to it is shorter. The rule is tried for each, and the votes add",
)

# The look-ahead search works these out for its best route that way. Later events count for less.
OF_A_ROUTE = (
    Measure("risk", "chance", 0, 1, "That a ghost comes close"),
    Measure("trapped", "chance", 0, 1, "That even the safest route is caught"),
    Measure("route_dots", "dots", 0, 100, "Eaten. The last few count for more"),
    Measure("corridor_dots", "dots", 0, 100, "Dots eaten, by the length of their corridor in 100 steps"),
    Measure("prey_points", "points", 0, 10_000, "From ghosts eaten, or left within reach"),
    Measure("fruit_points", "points", -25_000, 25_000, "From the fruit; below 0 if the level ends first"),
    Measure("pill_cost", "points", 0, 10_000, "Forgone by eating a pill that is worth sparing"),
    Measure("tour_gain", "steps", -2000, 2000, "Saved on the walk that eats all the food"),
    Measure(
        "herd",
        "ghosts",
        0,
        4,
        "Near her at its end or its pill. One counts less with distance, up to 70 steps",
    ),
)
# The search that steps the game works these out after every move of a route, and sums the votes on them.
OF_A_MOVE = (
    *(
        Measure(f"{name}_pursuit", "steps", 0, 100, f"That {name} needs to reach her without turning back")
        for name in GHOST_COLOURS
    ),
    Measure("closest_ghost", "steps", 0, 100, "To the closest dangerous ghost, whichever way it faces"),
    Measure(
        "farthest_ghost", "steps", 0, 100, "To the farthest ghost. One that is not in the maze counts as 100"
    ),
    Measure("pack", "steps", 0, 100, "The mean of the same over the four ghosts"),
    Measure("to_pill", "steps", 0, 200, "To the nearest pill"),
    Measure("takes_pill", "0 or 1", 0, 1, "1 if she eats a pill in this move"),
    Measure("turns_back", "0 or 1", 0, 1, "1 if this move's key is the opposite of the one before"),
)
OF_THE_SEARCH = (
    *OF_A_ROUTE,
    Measure("undoing", "0 or 1", 0, 1, "1 if that way reverses her last decision"),
    Measure("foreseen", "share", 0, 1, "Of the ghosts' latest turns, those that went as forecast"),
    Measure("sparing", "degree", 0, 1, "The product of the FOR SEARCH terms of pill_time and hunger"),
    *OF_A_MOVE,
)

MEASURES = {each.name: each for each in (*PLAIN, EACH_GHOST, *OF_THE_SEARCH)}
RENAMED = {"lead2": "short_escape_lead", "lead3": "middle_escape_lead", "lead5": "long_escape_lead"}
"""Stored rule files, runs and recordings may hold these earlier names, also in their parameters."""
MEASURES |= {old: MEASURES[new] for old, new in RENAMED.items()}
PLAIN_COLUMNS = (*(each.name for each in PLAIN), *(f"{EACH_GHOST.name}_{number}" for number in range(1, 5)))
COLUMNS = (*PLAIN_COLUMNS, *(each.name for each in OF_THE_SEARCH))
"""Of a table of measures, which has a row for each direction."""


def columns_of(measure: str) -> range:
    """One column, or four for a measure of each ghost."""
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

SETTINGS = {
    each.name: each
    for each in (
        Setting(
            "recovery_frames", 12, 0, 200, 12, "An edible ghost counts as dangerous this long before it is"
        ),
        Setting(
            "pill_detour",
            30,
            -200,
            200,
            20,
            "Taken off a pill's distance while two ghosts threaten; else added",
        ),
        Setting("ticks", 28, 1, 100, 3, "How far the search looks, in units of 6 frames"),
        Setting("escape_ticks", 8, 0, 100, 3, "How much further it follows the safest routes"),
        Setting(
            "beam", 4, 1, 30, 3, "Routes that it keeps for each way; the move search keeps twice this in all"
        ),
        Setting("calm_steps", 16, 0, 100, 4, "With no ghost this near, a decision may stand for 8 frames"),
        Setting("danger_half_life", 64.9, 10, 1000, 12, "Frames after which a risk counts half"),
        Setting("food_half_life", 116, 10, 1000, 25, "The same of a dot"),
        Setting("prize_half_life", 544, 10, 5000, 110, "The same of prey and fruit"),
        Setting(
            "closing_speed", 0.639, 0.1, 1.5, 0.08, "Steps a frame that she gains on prey beyond the horizon"
        ),
        Setting("endgame_dots", 20.5, 0, 300, 8, "With this many dots left, each counts double"),
        Setting("reserve", 1670, 0, 5000, 300, "The pill_cost of a pill that is wholly worth sparing"),
        Setting("follower_steps", 0, 0, 10, 0.5, "A ghost behind her counts as this much further off"),
        Setting(
            "undodged",
            1,
            0.01,
            1,
            0.08,
            "Multiplies a ghost's unlikely ways at each of her choices",
        ),
        Setting("prey_doubt", 0, 0, 1, 0.08, "The share of prey's unforeseen turns by which it gets away"),
        Setting(
            "worlds", 4, 1, 8, 1, "In how many worlds a route is played: the expected one, and perturbed ones"
        ),
        Setting("doubted_frames", 96, 0, 600, 16, "For how long the perturbed worlds are played"),
        Setting(
            "world_weight", 0.4, 0, 2, 0.08, "What a perturbed world counts for, beside the expected one"
        ),
        Setting("late_frames", 3, 0, 12, 1, "By which she or the ghosts are late in a perturbed world"),
        Setting(
            "turn_doubt",
            40,
            0,
            200,
            8,
            "Tiles by which perturbed ghosts miss their targets, times 1 - foreseen",
        ),
        Setting("drift", 0, 0, 10, 0.5, "A ghost counts as this many steps nearer for each 100 frames ahead"),
    )
}
