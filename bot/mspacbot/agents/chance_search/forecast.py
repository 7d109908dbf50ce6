"""Forecast where the ghosts and the fruit may go, as she walks one route."""

import numpy as np

from mspacbot.agents.chance_search.records import FRUIT_MODEL, MOST_HYPOTHESES, TICK
from mspacbot.agents.searching import Steps
from mspacbot.compiled import inner_kernel, kernel
from mspacbot.game.atari_turns import CHASING, Floats, ghost_speed, weigh_exits
from mspacbot.game.state import AIMS, Record, Records

FORK_STEPS = 90  # A ghost that is further from her takes only its likeliest exit.
DOUBT_FRAMES = 80  # Prey that is left at a route's end counts fully only with this much time to spare.
LEAST_CHANCE = 0.003


@inner_kernel
def _total(values: Floats) -> float:
    total = 0.0
    for value in values:
        total += value
    return total


@inner_kernel
def _enter(hypothesis: Record, slot: int, odds: Floats) -> None:
    hypothesis.slot = slot
    total = _total(odds)
    for aim in range(AIMS):
        hypothesis.aims[aim] = odds[aim] / total


@inner_kernel
def _fork(
    route: Record, hypotheses: Records, index: int, slots: Records, odds: Floats, divide: bool
) -> float:
    """Send a hypothesis down its likeliest exit, and with `divide`, copies of it down the others.

    Returns the chance of that exit.
    """
    hypothesis = hypotheses[index]
    end, chance = slots[hypothesis.slot], hypothesis.chance
    best = 0
    for choice in range(1, end.exits):
        if _total(odds[choice]) > _total(odds[best]):
            best = choice
    for choice in range(end.exits if divide else 0):
        share = chance * _total(odds[choice])
        if choice != best and share > LEAST_CHANCE and route.hypotheses < MOST_HYPOTHESES:
            hypotheses[route.hypotheses] = hypothesis
            hypotheses[route.hypotheses].chance = share
            _enter(hypotheses[route.hypotheses], end.onward[choice], odds[choice])
            route.hypotheses += 1
            hypothesis.chance -= share
    _enter(hypothesis, end.onward[best], odds[best])
    return _total(odds[best])


@inner_kernel
def move_hypotheses(
    route: Record,
    hypotheses: Records,
    slots: Records,
    away: Steps,
    models: Records,
    setup: Record,
    corners: Records,
    frame: int,
    odds: Floats,
) -> None:
    for index in range(route.hypotheses):
        hypothesis = hypotheses[index]
        blue = hypothesis.edible and route.edible_frames > 0
        speed = ghost_speed(models[hypothesis.model], slots[hypothesis.slot])
        hypothesis.walked += TICK * (min(setup.edible_speed, speed) if blue else speed)
    index = 0
    while index < route.hypotheses:
        hypothesis = hypotheses[index]
        end = slots[hypothesis.slot].end
        steps = max(min(int(hypothesis.walked), end - hypothesis.slot), 0)
        hypothesis.slot += steps
        hypothesis.walked -= steps
        if hypothesis.walked < 1:
            index += 1
            continue
        # She can follow prey whichever way it turns, so one guess will do for it.
        prey = hypothesis.model == FRUIT_MODEL or (hypothesis.edible and route.edible_frames > DOUBT_FRAMES)
        ghost_model = models[hypothesis.model]
        divide = not prey and away[slots[end].node] < FORK_STEPS
        frames_ago = hypothesis.walked / ghost_model.speed
        her = max(route.slot - int(frames_ago * setup.speed - route.walked), slots[route.slot].start)
        weigh_exits(slots, end, hypothesis.aims, ghost_model, her, corners, frame, odds)
        likeliest = _fork(route, hypotheses, index, slots, odds, divide)
        if prey:
            hypothesis.found *= 1 - setup.prey_doubt * (1 - likeliest)


@inner_kernel
def frighten(route: Record, hypotheses: Records, slots: Records, setup: Record) -> None:
    route.took_pill, route.edible_frames, route.caught = False, setup.pill_frames, 0
    for index in range(route.hypotheses):
        hypothesis = hypotheses[index]
        if hypothesis.model != FRUIT_MODEL:
            hypothesis.edible, hypothesis.found = True, 1
            if hypothesis.walked >= 0:
                hypothesis.slot, hypothesis.walked = slots[hypothesis.slot].opposite, 0
            for aim in range(AIMS):
                hypothesis.aims[aim] = 0.25 if aim < CHASING else 0


@kernel
def forecast_paths(
    starts: Records,
    chosen: Records,
    hypotheses: Records,
    slots: Records,
    distance: Steps,
    models: Records,
    corners: Records,
    setups: Records,
) -> None:
    """Advance row 0 of `hypotheses` along the chosen route, filling one row for each tick.

    Each hypothesis keeps its column, and a new one takes the next free column.
    """
    route, setup = starts[0], setups[0]
    odds = np.empty((3, AIMS), np.float32)
    for tick in range(1, len(hypotheses)):
        own = hypotheses[tick]
        for index in range(route.hypotheses):
            own[index] = hypotheses[tick - 1, index]
        route.slot = chosen[0].trail[tick - 1]
        away = distance[slots[route.slot].node]
        move_hypotheses(route, own, slots, away, models, setup, corners, tick * TICK, odds)
        route.edible_frames -= TICK
        if tick == chosen[0].pill_tick:
            frighten(route, own, slots, setup)
