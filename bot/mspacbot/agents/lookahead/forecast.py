"""Where the ghosts and the fruit may go, as she walks one route."""

import numpy as np

from mspacbot.agents.lookahead.records import (
    FRUIT_MODEL,
    MOST_HYPOTHESES,
    TICK,
    Floats,
    Record,
    Records,
    Steps,
)
from mspacbot.compiled import inner_kernel, kernel
from mspacbot.game.atari_turns import CHASING, ghost_speed, weigh_exits
from mspacbot.game.state import AIMS

FORK_STEPS = 90  # a ghost further from her takes only its likeliest exit
DOUBT_FRAMES = 80  # prey beyond the horizon is sure only with this much time to spare
LEAST_CHANCE = 0.003


@inner_kernel
def _weigh_at_random(end: Record, aims: Floats, odds: Floats) -> None:
    for choice in range(end.exits):
        for aim in range(AIMS):
            odds[choice, aim] = aims[aim] / end.exits


@inner_kernel
def _her_slot_then(route: Record, frames_ago: float) -> int:
    ticks = min(int(frames_ago / TICK + 0.5), len(route.past_slots))
    slot: int = route.past_slots[ticks - 1] if ticks else route.slot
    return slot


@inner_kernel
def _partner(route: Record, hypotheses: Records, ghost_model: Record) -> int:
    """The likeliest slot of the ghost with which this one works, or -1."""
    slot, chance = -1, 0.0
    for index in range(route.hypotheses if ghost_model.partner >= 0 else 0):
        if hypotheses[index].model == ghost_model.partner and hypotheses[index].chance > chance:
            slot, chance = hypotheses[index].slot, hypotheses[index].chance
    return slot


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
    other_odds: Floats,
) -> None:
    for index in range(route.hypotheses):
        hypothesis = hypotheses[index]
        blue = hypothesis.edible and route.fright > 0
        speed = ghost_speed(models[hypothesis.model], slots[hypothesis.slot], route.food_left)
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
        prey = hypothesis.model == FRUIT_MODEL or (hypothesis.edible and route.fright > DOUBT_FRAMES)
        ghost_model = models[hypothesis.model]
        divide = not prey and away[slots[end].node] < FORK_STEPS
        if hypothesis.edible and route.fright > 0 and ghost_model.random_when_edible:
            _weigh_at_random(slots[end], hypothesis.aims, odds)
        else:
            her, partner = route.slot, _partner(route, hypotheses, ghost_model)
            frames_ago = ghost_model.foresight_frames + hypothesis.walked / ghost_model.speed
            if ghost_model.foresight_frames:
                her = _her_slot_then(route, frames_ago - TICK / 2)
            else:
                her = max(her - int(frames_ago * setup.speed - route.walked), slots[her].start)
            weigh_exits(slots, end, hypothesis.aims, ghost_model, her, partner, corners, frame, odds)
            if ghost_model.foresight_frames and divide:
                # A few frames either way can change which way she faces, and so its aim.
                her = _her_slot_then(route, frames_ago + TICK / 2)
                weigh_exits(
                    slots, end, hypothesis.aims, ghost_model, her, partner, corners, frame, other_odds
                )
                for choice in range(slots[end].exits):
                    for aim in range(AIMS):
                        odds[choice, aim] = (odds[choice, aim] + other_odds[choice, aim]) / 2
        likeliest = _fork(route, hypotheses, index, slots, odds, divide)
        if prey:
            hypothesis.found *= 1 - setup.prey_doubt * (1 - likeliest)


@inner_kernel
def frighten(route: Record, hypotheses: Records, slots: Records, models: Records, setup: Record) -> None:
    route.took_pill, route.fright, route.caught = False, setup.fright, 0
    for index in range(route.hypotheses):
        hypothesis = hypotheses[index]
        if hypothesis.model != FRUIT_MODEL:
            hypothesis.edible, hypothesis.found = True, 1
            if hypothesis.walked >= 0:
                hypothesis.slot, hypothesis.walked = slots[hypothesis.slot].opposite, 0
            for aim in range(0 if models[hypothesis.model].random_when_edible else AIMS):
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

    Each keeps its column, and a copy takes the next free one.
    """
    route, setup = starts[0], setups[0]
    odds, other_odds = np.empty((3, AIMS), np.float32), np.empty((3, AIMS), np.float32)
    for tick in range(1, len(hypotheses)):
        own, past = hypotheses[tick], route.past_slots
        for index in range(route.hypotheses):
            own[index] = hypotheses[tick - 1, index]
        past[2], past[1], past[0], route.slot = past[1], past[0], route.slot, chosen[0].trail[tick - 1]
        away = distance[slots[route.slot].node]
        move_hypotheses(route, own, slots, away, models, setup, corners, tick * TICK, odds, other_odds)
        route.fright -= TICK
        if tick == chosen[0].pill_tick:
            frighten(route, own, slots, models, setup)
