"""Where the ghosts and the fruit may go, as she walks one route."""

import numpy as np

from mspacbot.agents.lookahead.records import (
    AIMS,
    FRUIT_HABITS,
    HER,
    MOST_PHANTOMS,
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
_LEAST_CHANCE = 0.003


@inner_kernel
def _chase_target(
    slots: Records, end: Record, habits: Record, her: int, partner: int, corners: Records
) -> tuple[float, float]:
    """The place for which a hunting ghost makes."""
    x, y, facing = slots[her].x, slots[her].y, slots[her].facing
    if (x - end.x) ** 2 + (y - end.y) ** 2 < habits.retreat_radius**2:
        return corners[3].x, corners[3].y
    x += habits.aim_ahead if facing == RIGHT else 0 if facing == DOWN else -habits.aim_ahead
    y += habits.aim_ahead if facing == DOWN else -habits.aim_ahead if facing == UP else 0
    if partner >= 0:
        return 2 * x - slots[partner].x, 2 * y - slots[partner].y
    return x, y


@inner_kernel
def _roams_beyond(steps: float, habits: Record) -> float:
    """The chance that a ghost still roams, this far from its corner."""
    return float(min(max(1 - steps / habits.roam_steps, 0) / (1 - _LEAST_ROAM), 1))


@inner_kernel
def _roams_through(slots: Records, lane: Record, habits: Record, corners: Records) -> float:
    """The chance that a ghost that roamed into this lane still roams at its end."""
    start, roamed = slots[lane.start], np.inf
    for index in range(4):
        roamed = min(roamed, abs(corners[index].x - start.x) + abs(corners[index].y - start.y))
    onward = _roams_beyond(roamed + lane.end - lane.start, habits)
    return onward / _roams_beyond(roamed, habits) if onward else 0.0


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
    habits: Record,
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
    scale = min((end.end - end.start) / habits.chance_steps, 1) if habits.chance_steps else 1
    leave_chance, new_corner_chance = habits.leave_chase_chance * scale, habits.new_corner_chance * scale
    wandering = 1 - aims[HER]
    roaming = ended = 0.0
    if aims[ROAMING]:
        roaming = aims[ROAMING] * (1 - new_corner_chance) * _roams_through(slots, end, habits, corners)
        ended = aims[ROAMING] * (1 - new_corner_chance) - roaming
    hunting = aims[HER] * (1 - leave_chance) + ended
    for aim in range(HER + 1):
        if aim == HER:
            x, y = _chase_target(slots, end, habits, her, partner, corners)
            across, down, chance = x - end.x, y - end.y, hunting
        else:
            across, down = corners[aim].x - end.x, corners[aim].y - end.y
            chance = aims[aim] * (1 - new_corner_chance)
            steps = _steps_from_corner(corners[aim], end) if habits.roam_steps else -1
            if steps >= 0:
                roaming += chance * _roams_beyond(steps, habits)
                hunting += chance * (1 - _roams_beyond(steps, habits))
                chance = 0
            hunting += chance * habits.start_chase_chance
            chance *= 1 - habits.start_chase_chance
            chance += (wandering * new_corner_chance + aims[HER] * leave_chance) / 4
        down *= habits.aim_height
        if habits.tile_size:
            across, down = np.rint(across / habits.tile_size), np.rint(down / habits.tile_size)
        best, best_pull, second, second_pull = 0, -np.inf, 0, -np.inf
        for choice in range(end.exits):
            way = slots[end.onward[choice]].way
            pull = -down if way == UP else across if way == RIGHT else down if way == DOWN else -across
            if habits.tile_size:
                pull += (way + 3) % 4 / 8
            odds[choice, aim] = chance * habits.random_turn_chance / end.exits
            if pull > best_pull:
                best, best_pull, second, second_pull = choice, pull, best, best_pull
            elif pull > second_pull:
                second, second_pull = choice, pull
        chance *= 1 - habits.random_turn_chance
        if habits.aim_error and aim == HER:
            # On a tie the order of the ways decides, which is worth half a tile.
            error = habits.aim_error + habits.aim_error_growth * frame
            margin = max(best_pull - second_pull, 0.5) * max(habits.tile_size, 1) / error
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
def _speed_of(habits: Record, food_left: int) -> float:
    stages = int(food_left <= habits.speed_up_dots) + int(2 * food_left <= habits.speed_up_dots)
    return float(habits.speed + stages * habits.speed_up)


@inner_kernel
def _her_slot_then(route: Record, frames_ago: float) -> int:
    ticks = min(int(frames_ago / TICK + 0.5), len(route.past_slots))
    slot: int = route.past_slots[ticks - 1] if ticks else route.slot
    return slot


@inner_kernel
def _partner(route: Record, phantoms: Records, ghost_habits: Record) -> int:
    """The likeliest slot of the ghost with which this one works, or -1."""
    slot, chance = -1, 0.0
    for index in range(route.phantoms if ghost_habits.partner >= 0 else 0):
        if phantoms[index].habits == ghost_habits.partner and phantoms[index].chance > chance:
            slot, chance = phantoms[index].slot, phantoms[index].chance
    return slot


@inner_kernel
def _total(values: Floats) -> float:
    total = 0.0
    for value in values:
        total += value
    return total


@inner_kernel
def _enter(phantom: Record, slot: int, odds: Floats) -> None:
    phantom.slot = slot
    total = _total(odds)
    for aim in range(AIMS):
        phantom.aims[aim] = odds[aim] / total


@inner_kernel
def _fork(route: Record, phantoms: Records, index: int, slots: Records, odds: Floats, divide: bool) -> None:
    """Send a phantom down its likeliest exit, and with `divide`, copies of it down the others."""
    phantom = phantoms[index]
    end, chance = slots[phantom.slot], phantom.chance
    best = 0
    for choice in range(1, end.exits):
        if _total(odds[choice]) > _total(odds[best]):
            best = choice
    for choice in range(end.exits if divide else 0):
        share = chance * _total(odds[choice])
        if choice != best and share > _LEAST_CHANCE and route.phantoms < MOST_PHANTOMS:
            phantoms[route.phantoms] = phantom
            phantoms[route.phantoms].chance = share
            _enter(phantoms[route.phantoms], end.onward[choice], odds[choice])
            route.phantoms += 1
            phantom.chance -= share
    _enter(phantom, end.onward[best], odds[best])


@inner_kernel
def move_phantoms(
    route: Record,
    phantoms: Records,
    slots: Records,
    away: Steps,
    habits: Records,
    setup: Record,
    corners: Records,
    frame: int,
    odds: Floats,
    other_odds: Floats,
) -> None:
    for index in range(route.phantoms):
        phantom = phantoms[index]
        blue = phantom.edible and route.fright > 0
        ghost_habits = habits[phantom.habits]
        speed = ghost_habits.speed * (ghost_habits.tunnel_pace if slots[phantom.slot].tunnel else 1)
        if slots[phantom.slot].facing in (UP, DOWN):
            speed *= ghost_habits.vertical_pace
        if route.food_left <= ghost_habits.speed_up_dots:
            speed *= _speed_of(ghost_habits, route.food_left) / ghost_habits.speed
        phantom.walked += TICK * (min(setup.edible_speed, speed) if blue else speed)
    index = 0
    while index < route.phantoms:
        phantom = phantoms[index]
        end = slots[phantom.slot].end
        steps = max(min(int(phantom.walked), end - phantom.slot), 0)
        phantom.slot += steps
        phantom.walked -= steps
        if phantom.walked < 1:
            index += 1
            continue
        # She can follow prey whichever way it turns, so one guess will do for it.
        prey = phantom.habits == FRUIT_HABITS or (phantom.edible and route.fright > DOUBT_FRAMES)
        ghost_habits = habits[phantom.habits]
        divide = not prey and away[slots[end].node] < FORK_STEPS
        if phantom.edible and route.fright > 0 and ghost_habits.random_when_edible:
            _weigh_at_random(slots[end], phantom.aims, odds)
        else:
            her, partner = route.slot, _partner(route, phantoms, ghost_habits)
            frames_ago = ghost_habits.foresight_frames + phantom.walked / ghost_habits.speed
            if ghost_habits.foresight_frames:
                her = _her_slot_then(route, frames_ago - TICK / 2)
            else:
                her = max(her - int(frames_ago * setup.speed - route.walked), slots[her].start)
            weigh_exits(slots, end, phantom.aims, ghost_habits, her, partner, corners, frame, odds)
            if ghost_habits.foresight_frames and divide:
                # A few frames either way can change which way she faces, and so its aim.
                her = _her_slot_then(route, frames_ago + TICK / 2)
                weigh_exits(slots, end, phantom.aims, ghost_habits, her, partner, corners, frame, other_odds)
                for choice in range(slots[end].exits):
                    for aim in range(AIMS):
                        odds[choice, aim] = (odds[choice, aim] + other_odds[choice, aim]) / 2
        _fork(route, phantoms, index, slots, odds, divide)


@inner_kernel
def frighten(route: Record, phantoms: Records, slots: Records, habits: Records, setup: Record) -> None:
    route.took_pill, route.fright, route.caught = False, setup.fright, 0
    for index in range(route.phantoms):
        phantom = phantoms[index]
        if phantom.habits != FRUIT_HABITS:
            phantom.edible = True
            if phantom.walked >= 0:
                phantom.slot, phantom.walked = slots[phantom.slot].opposite, 0
            for aim in range(0 if habits[phantom.habits].random_when_edible else AIMS):
                phantom.aims[aim] = 0.25 if aim < HER else 0


@kernel
def foresee(
    starts: Records,
    chosen: Records,
    phantoms: Records,
    slots: Records,
    distance: Steps,
    habits: Records,
    corners: Records,
    setups: Records,
) -> None:
    """Move the phantoms of `phantoms[0]` as she goes along the chosen route, a row for each tick.

    Each keeps its column, and a copy takes the next free one.
    """
    route, setup = starts[0], setups[0]
    odds, other_odds = np.empty((3, AIMS), np.float32), np.empty((3, AIMS), np.float32)
    for tick in range(1, len(phantoms)):
        own, past = phantoms[tick], route.past_slots
        for index in range(route.phantoms):
            own[index] = phantoms[tick - 1, index]
        past[2], past[1], past[0], route.slot = past[1], past[0], route.slot, chosen[0].trail[tick - 1]
        away = distance[slots[route.slot].node]
        move_phantoms(route, own, slots, away, habits, setup, corners, tick * TICK, odds, other_odds)
        route.fright -= TICK
        if tick == chosen[0].pill_tick:
            frighten(route, own, slots, habits, setup)
