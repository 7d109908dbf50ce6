"""The records that the chance search works on."""

from mspacbot.compiled import record_type
from mspacbot.game.state import AIMS, MOST_FOOD
from mspacbot.maze.measures import OF_A_ROUTE

TICK = 6
"""The frames by which a route grows at a time. In so few, she cannot pass a ghost unnoticed."""
FRUIT_MODEL = 4
"""The fruit's row in the table of movement models, after the ghosts' rows."""
MOST_HYPOTHESES = 18
TRAIL_TICKS = 28
"""The ticks of a route that are kept for drawing."""
ROUTES_PER_BEAM = 2 * 4 * 2 * 3
"""Each of four directions has a beam, which may double. Each route may turn back, and fork three ways."""
ESCAPE_BEAM = 3

FOOD = record_type(
    node="i4",
    gap="i4",  # steps from the food before it, if that lies in the order of a tour
    pill="?",
    sought="?",  # she makes for it when it is the nearest
    reserve="f4",  # points forgone by eating it now
    exposure="f4",  # the length of its corridor, in hundreds of steps
)

# A hypothesis is one place where a ghost, or the fruit, may be.
HYPOTHESIS = record_type(
    slot="i4",
    walked="f4",  # steps beyond the slot; below 0, steps still to go inside the pen
    chance="f4",
    found="f4",  # the chance that she finds it, as prey, where it is expected
    closest="f4",  # the greatest membership of "close" so far
    model="i4",
    edible="?",
    aims=("f4", (AIMS,)),
)

ROUTE = record_type(
    way="i4",  # its first direction
    slot="i4",
    walked="f4",
    last_slot="i4",  # one tick ago
    turn="i4",  # the exit that it will take from this lane, or -1
    turning_slot="i4",  # where it might have turned back in the last tick, or -1
    overshoot="f4",  # steps that it has gone on from there
    took_pill="?",
    has_chosen="?",  # it has passed an intersection in the last tick
    target="i4",  # the nearest food, or -1 when that must be looked for again
    food_left="i4",
    edible_frames="f4",
    caught="f4",  # the ghosts that she has eaten since the last pill
    kept="?",
    alive="f4",  # the chance that no ghost has caught her
    room="f4",  # steps to the nearest likely ghost
    hypotheses="i4",
    measures=("f4", (len(OF_A_ROUTE),)),  # sums over its events, of which later ones count for less
    pill_tick="i2",  # at which it first takes a pill, or 0
    trail=("i2", (TRAIL_TICKS,)),  # its slot after each tick
    eaten=("u1", (MOST_FOOD,)),
)

SETUP = record_type(
    speed="f4",
    dot_steps="f4",  # lost in eating a dot
    run_steps="f4",  # dots this near each other lie in one run
    edible_speed="f4",
    trust="f4",  # in the ghosts' model; at 0, wherever a ghost may be counts as if it were there
    pill_frames="f4",  # the edible time that a pill will give
    fruit_points="f4",
    close_x1="f4",
    close_x2="f4",
    follower_steps="f4",
    undodged="f4",
    prey_doubt="f4",
    drift="f4",  # steps a frame
    danger_decay="f4",  # the rate, per frame, at which later events count for less
    food_decay="f4",
    prize_decay="f4",
    closing_speed="f4",  # at which she is expected to gain on prey beyond the horizon
    tour_steps="f4",  # to eat all the food in its order; 0 when it lies in no order
    back="i4",  # the way that she came, by which she would leave the food under her uneaten
    ticks="i4",
    escape_ticks="i4",  # for which the safest routes go on after the others
    escapes="?",  # some rule asks whether she is trapped
    beam="i4",
    close_power="i4",
    scales=("f4", (len(OF_A_ROUTE),)),  # from the sums of a route to its measures
)
