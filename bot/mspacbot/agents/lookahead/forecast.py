"""Where the ghosts and the fruit may go, as she walks one route."""

import numpy as np

from mspacbot.agents.lookahead.records import (
    AIMS,
    CHASING,
    FRUIT_MODEL,
    MOST_HYPOTHESES,
    ROAMING,
    TICK,
    Floats,
    Record,
    Records,
    Steps,
)
from mspacbot.compiled import inner_kernel, kernel
from mspacbot.maze import DOWN, RIGHT, UP

FORK_STEPS = 90  # a ghost further from her takes only its likeliest exit
DOUBT_FRAMES = 80  # prey beyond the horizon is sure only with this much time to spare
_LEAST_ROAM = 1 / 9  # of the most
LEAST_CHANCE = 0.003


@inner_kernel
def _chase_target(
    slots: Records, end: Record, model: Record, her: int, partner: int, corners: Records
) -> tuple[float, float]:
    """The place for which a hunting ghost makes."""
    x, y, facing = slots[her].x, slots[her].y, slots[her].facing
    if (x - end.x) ** 2 + (y - end.y) ** 2 < model.retreat_radius**2:
        return corners[3].x, corners[3].y
    x += model.aim_ahead if facing == RIGHT else 0 if facing == DOWN else -model.aim_ahead
    y += model.aim_ahead if facing == DOWN else -model.aim_ahead if facing == UP else 0
    if partner >= 0:
        return 2 * x - slots[partner].x, 2 * y - slots[partner].y
    return x, y


@inner_kernel
def _roams_beyond(steps: float, model: Record) -> float:
    """The chance that a ghost still roams, this far from its corner."""
    return float(min(max(1 - steps / model.roam_steps, 0) / (1 - _LEAST_ROAM), 1))


@inner_kernel
def _roams_through(slots: Records, lane: Record, model: Record, corners: Records) -> float:
    """The chance that a ghost that roamed into this lane still roams at its end."""
    start, roamed = slots[lane.start], np.inf
    for index in range(4):
        roamed = min(roamed, abs(corners[index].x - start.x) + abs(corners[index].y - start.y))
    onward = _roams_beyond(roamed + lane.end - lane.start, model)
    return onward / _roams_beyond(roamed, model) if onward else 0.0


@inner_kernel
def _steps_from_corner(corner: Record, lane: Record) -> int:
    """To the end of the lane; -1 if the corner is not in it."""
    for way in range(4):
        if lane.start < corner.slots[way] <= lane.end:
            return int(lane.end - corner.slots[way])
    return -1


@inner_kernel
def weigh_exits(
    slots: Records,
    slot: int,
    aims: Floats,
    model: Record,
    her: int,
    partner: int,
    corners: Records,
    frame: int,
    odds: Floats,
) -> None:
    """Set `odds[exit, aim]` to the chance that a ghost has that aim and takes that exit of its lane.

    It first may change its aim, and then takes the exit that points most nearly at it.
    """
    end = slots[slots[slot].end]
    scale = min((end.end - end.start) / model.chance_steps, 1) if model.chance_steps else 1
    leave_chance, new_corner_chance = model.leave_chase_chance * scale, model.new_corner_chance * scale
    wandering = 1 - aims[CHASING]
    roaming = ended = 0.0
    if aims[ROAMING]:
        roaming = aims[ROAMING] * (1 - new_corner_chance) * _roams_through(slots, end, model, corners)
        ended = aims[ROAMING] * (1 - new_corner_chance) - roaming
    hunting = aims[CHASING] * (1 - leave_chance) + ended
    for aim in range(CHASING + 1):
        if aim == CHASING:
            x, y = _chase_target(slots, end, model, her, partner, corners)
            across, down, chance = x - end.x, y - end.y, hunting
        else:
            across, down = corners[aim].x - end.x, corners[aim].y - end.y
            chance = aims[aim] * (1 - new_corner_chance)
            steps = _steps_from_corner(corners[aim], end) if model.roam_steps else -1
            if steps >= 0:
                roaming += chance * _roams_beyond(steps, model)
                hunting += chance * (1 - _roams_beyond(steps, model))
                chance = 0
            hunting += chance * model.start_chase_chance
            chance *= 1 - model.start_chase_chance
            chance += (wandering * new_corner_chance + aims[CHASING] * leave_chance) / 4
        if chance < model.faint_aim:
            for choice in range(end.exits):
                odds[choice, aim] = chance / end.exits
            continue
        down *= model.aim_height
        if model.tile_size:
            across, down = np.rint(across / model.tile_size), np.rint(down / model.tile_size)
        best, best_pull, second, second_pull = 0, -np.inf, 0, -np.inf
        for choice in range(end.exits):
            way = slots[end.onward[choice]].way
            pull = -down if way == UP else across if way == RIGHT else down if way == DOWN else -across
            if model.tile_size:
                pull += (way + 3) % 4 / 8
            odds[choice, aim] = chance * model.random_turn_chance / end.exits
            if pull > best_pull:
                best, best_pull, second, second_pull = choice, pull, best, best_pull
            elif pull > second_pull:
                second, second_pull = choice, pull
        chance *= 1 - model.random_turn_chance
        if model.aim_error and aim == CHASING:
            # On a tie the order of the ways decides. With tiles, releases differ in that order.
            error = model.aim_error + model.aim_error_growth * frame
            lead = best_pull - second_pull
            margin = (lead * model.tile_size if model.tile_size else max(lead, 0.5)) / error
            upset = chance / (1 + np.exp(min(margin, 20)))
            odds[second, aim] += upset
            chance -= upset
        odds[best, aim] += chance
    for choice in range(end.exits):
        odds[choice, ROAMING] = roaming / end.exits


@inner_kernel
def _weigh_at_random(end: Record, aims: Floats, odds: Floats) -> None:
    for choice in range(end.exits):
        for aim in range(AIMS):
            odds[choice, aim] = aims[aim] / end.exits


@inner_kernel
def ghost_speed(model: Record, slot: Record, food_left: int) -> float:
    """In that slot of a lane, while it is not edible."""
    speed = model.speed * (model.tunnel_pace if slot.tunnel else 1)
    if slot.facing in (UP, DOWN):
        speed *= model.vertical_pace
    if food_left <= model.speed_up_dots:
        speed *= (model.speed + (1 + (2 * food_left <= model.speed_up_dots)) * model.speed_up) / model.speed
    return float(speed)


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
