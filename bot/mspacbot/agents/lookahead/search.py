"""A beam search over her routes, each with its own forecast of the ghosts, since they react to her.

All kernels stand in this one file, because numba's cache would not notice a change to one elsewhere.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mspacbot.agents.lookahead.records import (
    AIMS,
    FRUIT_HABITS,
    HER,
    MOST_FOOD,
    MOST_PHANTOMS,
    Record,
    Records,
)
from mspacbot.agents.lookahead.rules import measure_of
from mspacbot.compiled import inner_kernel, kernel
from mspacbot.maze import DOWN, RIGHT, UP

Floats = NDArray[np.float32]
Steps = NDArray[np.int16]

AVOID, GRAZE, TIDY, CORRIDOR = map(measure_of, ("Avoid", "Graze", "Tidy", "Corridor"))
HUNT, FRUIT, SPARE, TOUR = map(measure_of, ("Hunt", "Fruit", "Spare", "Tour"))

TICK = 6  # frames; two who meet head-on cannot pass unnoticed within one
PILL_WAIT_STEPS = 9  # this far from a pill, she can still turn back without eating it
_NOTHING, _PILL_WAIT = -1, -2
_CATCH_STEPS = 4
_REVERSAL_STEPS = 1.5
_CORNER_STEPS = 64
_FORK_STEPS = 90  # a ghost further from her takes only its likeliest exit
_LEAST_CHANCE = 0.003
_DOUBT_FRAMES = 80  # prey beyond the horizon is sure only with this much time to spare


@inner_kernel
def _chase_target(
    slots: Records, end: Record, habits: Record, her: int, partner: int, corners: Floats
) -> tuple[float, float]:
    """The place for which a hunting ghost makes."""
    x, y, facing = slots[her].x, slots[her].y, slots[her].facing
    if (x - end.x) ** 2 + (y - end.y) ** 2 < habits.retreat_radius**2:
        return corners[3, 0], corners[3, 1]
    x += habits.aim_ahead if facing == RIGHT else 0 if facing == DOWN else -habits.aim_ahead
    y += habits.aim_ahead if facing == DOWN else -habits.aim_ahead if facing == UP else 0
    if partner >= 0:
        return 2 * x - slots[partner].x, 2 * y - slots[partner].y
    return x, y


@inner_kernel
def weigh_exits(
    slots: Records,
    slot: int,
    aims: Floats,
    habits: Record,
    her: int,
    partner: int,
    corners: Floats,
    odds: Floats,
) -> None:
    """Set `odds[exit, aim]` to the chance that a ghost has that aim and takes that exit of its lane.

    It first may change its aim, and then takes the exit that points most nearly at it.
    """
    end = slots[slots[slot].end]
    wandering = 1 - aims[HER]
    hunting = aims[HER] * (1 - habits.leave_chase_chance)
    for aim in range(AIMS):
        if aim == HER:
            x, y = _chase_target(slots, end, habits, her, partner, corners)
            across, down, chance = x - end.x, y - end.y, hunting
        else:
            across, down = corners[aim, 0] - end.x, corners[aim, 1] - end.y
            start_chance = (
                habits.corner_chase_chance
                if abs(across) + abs(down) < _CORNER_STEPS
                else habits.start_chase_chance
            )
            hunting += aims[aim] * (1 - habits.new_corner_chance) * start_chance
            chance = aims[aim] * (1 - habits.new_corner_chance) * (1 - start_chance)
            chance += (wandering * habits.new_corner_chance + aims[HER] * habits.leave_chase_chance) / 4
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
            margin = max(best_pull - second_pull, 0.5) * max(habits.tile_size, 1) / habits.aim_error
            upset = chance / (1 + np.exp(min(margin, 20)))
            odds[second, aim] += upset
            chance -= upset
        odds[best, aim] += chance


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
def _move_phantoms(
    route: Record,
    phantoms: Records,
    slots: Records,
    away: Steps,
    habits: Records,
    setup: Record,
    odds: Floats,
    other_odds: Floats,
) -> None:
    for index in range(route.phantoms):
        phantom = phantoms[index]
        blue = phantom.edible and route.fright > 0
        ghost_habits = habits[phantom.habits]
        speed = ghost_habits.speed * (ghost_habits.tunnel_pace if slots[phantom.slot].tunnel else 1)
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
        prey = phantom.habits == FRUIT_HABITS or (phantom.edible and route.fright > _DOUBT_FRAMES)
        ghost_habits = habits[FRUIT_HABITS if prey else phantom.habits]
        divide = not prey and away[slots[end].node] < _FORK_STEPS
        if phantom.edible and route.fright > 0 and habits[phantom.habits].random_when_edible:
            _weigh_at_random(slots[end], phantom.aims, odds)
        else:
            her, partner = route.slot, _partner(route, phantoms, ghost_habits)
            frames_ago = ghost_habits.foresight_frames + phantom.walked / ghost_habits.speed
            if ghost_habits.foresight_frames:
                her = _her_slot_then(route, frames_ago - TICK / 2)
            weigh_exits(slots, end, phantom.aims, ghost_habits, her, partner, setup.corners, odds)
            if ghost_habits.foresight_frames and divide:
                # A few frames either way can change which way she faces, and so its aim.
                her = _her_slot_then(route, frames_ago + TICK / 2)
                weigh_exits(slots, end, phantom.aims, ghost_habits, her, partner, setup.corners, other_odds)
                for choice in range(slots[end].exits):
                    for aim in range(AIMS):
                        odds[choice, aim] = (odds[choice, aim] + other_odds[choice, aim]) / 2
        _fork(route, phantoms, index, slots, odds, divide)


@inner_kernel
def _meet_phantoms(
    route: Record, phantoms: Records, slots: Records, away: Steps, setup: Record, frame: int
) -> None:
    for index in range(route.phantoms - 1, -1, -1):
        phantom = phantoms[index]
        steps = away[slots[phantom.slot].node] - min(phantom.walked, 0)
        gone = steps > _FORK_STEPS and phantom.chance < 0.1
        if phantom.habits == FRUIT_HABITS or (phantom.edible and route.fright > 0):
            if steps < _CATCH_STEPS:
                soon = route.alive * np.exp(-setup.prize_decay * (frame - route.walked / setup.speed))
                if phantom.habits == FRUIT_HABITS:
                    route.measures[FRUIT] += setup.fruit_points * soon
                else:
                    route.measures[HUNT] += phantom.chance * 200 * 2**route.caught * soon
                    route.caught = min(route.caught + phantom.chance, 3)
                gone = route.may_reverse = True
        elif steps < setup.close_x2:
            close = min((setup.close_x2 - steps) / (setup.close_x2 - setup.close_x1), 1) ** 3
            if close > phantom.closest:
                risk = route.alive * phantom.chance**setup.trust * (close - phantom.closest)
                route.measures[AVOID] += risk * np.exp(-setup.danger_decay * frame)
                route.alive -= risk
                phantom.closest = close
        if gone:
            route.phantoms -= 1
            phantoms[index] = phantoms[route.phantoms]


@inner_kernel
def _frighten(route: Record, phantoms: Records, slots: Records, habits: Records, setup: Record) -> None:
    route.took_pill, route.fright, route.caught = False, setup.fright, 0
    for index in range(route.phantoms):
        phantom = phantoms[index]
        if phantom.habits != FRUIT_HABITS:
            phantom.edible = True
            if phantom.walked >= 0:
                phantom.slot, phantom.walked = slots[phantom.slot].opposite, 0
            for aim in range(0 if habits[phantom.habits].random_when_edible else AIMS):
                phantom.aims[aim] = 0 if aim == HER else 0.25


@inner_kernel
def _find_target(route: Record, food: Records, away: Steps, setup: Record) -> int:
    """Aim at the nearest food that is sought. Returns how much of it lies right beside her."""
    least, beside = 30_000, 0
    route.target = len(food)
    for place in range(len(food)):
        if food[place].sought and not route.eaten[place]:
            steps = away[food[place].node]
            beside += steps <= setup.run_steps
            if steps < least:
                route.target, least = place, steps
    return beside


@inner_kernel
def _eat(route: Record, place: int, food: Records, away: Steps, setup: Record, frame: float) -> None:
    meal = food[place]
    route.eaten[place] = True
    route.food_left -= 1
    route.walked -= setup.dot_steps
    route.took_pill |= meal.pill
    route.measures[SPARE] += meal.reserve * route.alive * np.exp(-setup.prize_decay * frame)
    beside = _find_target(route, food, away, setup)
    route.may_reverse |= meal.pill or beside == 0
    if meal.sought:
        soon = route.alive * np.exp(-setup.food_decay * frame)
        route.measures[GRAZE] += soon
        route.measures[TIDY] += (1 - beside) * soon  # ending a run gains, and splitting one loses
        route.measures[CORRIDOR] += meal.exposure * soon


@inner_kernel
def _her_speed(route: Record, setup: Record) -> Any:
    return setup.frightening_speed if route.fright > 0 else setup.speed


@inner_kernel
def _walk(
    route: Record, slots: Records, distance: Steps, food: Records, food_at: Steps, setup: Record, frame: int
) -> None:
    route.walked += TICK * _her_speed(route, setup)
    past = route.past_slots
    past[2], past[1], past[0] = past[1], past[0], route.slot
    route.may_reverse = False
    while route.walked >= 1:
        route.walked -= 1
        here = slots[route.slot]
        if route.slot == here.end:
            route.slot, route.turn, route.target = here.onward[max(route.turn, 0)], -1, -1
        route.slot += 1
        if slots[route.slot].facing != here.facing:
            route.walked += setup.corner_gain
        node = slots[route.slot].node
        place = food_at[node]
        if place == _PILL_WAIT:
            route.may_reverse = True
        elif place >= 0 and not route.eaten[place]:
            _eat(route, place, food, distance[node], setup, frame - route.walked / setup.speed)


@inner_kernel
def _hope_of_prey(
    route: Record, phantoms: Records, slots: Records, distance: Steps, setup: Record, frame: int
) -> float:
    """The points for eating the edible ghosts, the nearest first, while the time lasts."""
    node, taken, caught, frames, points = slots[route.slot].node, 0, route.caught, 0.0, 0.0
    while True:
        nearest, least = -1, 30_000.0
        for index in range(route.phantoms):
            phantom = phantoms[index]
            if phantom.edible and phantom.chance > 0.2 and not taken >> index & 1:
                steps = distance[node, slots[phantom.slot].node] - min(phantom.walked, 0)
                if steps < least:
                    nearest, least = index, steps
        frames += least / setup.closing_speed
        if frames >= route.fright:
            return points
        sure = phantoms[nearest].chance * min((route.fright - frames) / _DOUBT_FRAMES, 1)
        points += sure * 200 * 2**caught * np.exp(-setup.prize_decay * (frame + frames))
        node, taken = slots[phantoms[nearest].slot].node, taken | 1 << nearest
        caught = min(caught + sure, 3)


@inner_kernel
def _steps_to_finish(route: Record, food: Records, distance: Steps, away: Steps) -> int:
    """Along the food in its order, of which she may take a first part backwards."""
    first, last, steps, entry = -1, -1, 0, 30_000
    for place in range(len(food)):
        if not route.eaten[place]:
            node = food[place].node
            if first < 0:
                first = node
            else:
                gap = distance[last, node]
                steps += gap
                entry = min(entry, away[last] + distance[first, node] - gap)
            last = node
    return steps + min(entry, away[last]) if first >= 0 else 0


@inner_kernel
def _judge(
    route: Record,
    phantoms: Records,
    slots: Records,
    distance: Steps,
    food: Records,
    setup: Record,
    frame: int,
    measures: Floats,
) -> float:
    """Set `measures` to the route's own and what it may hope for next. Returns the rules' sum."""
    for measure in range(len(measures)):
        measures[measure] = route.measures[measure]
    away = distance[slots[route.slot].node]
    if route.food_left:
        if route.target < 0:
            _find_target(route, food, away, setup)
        if route.target < len(food):
            frames = frame + (away[food[route.target].node] - route.walked) / setup.speed
            measures[GRAZE] += route.alive * np.exp(-setup.food_decay * frames)
        if route.fright > 0:
            measures[HUNT] += route.alive * _hope_of_prey(route, phantoms, slots, distance, setup, frame)
    if setup.tour_steps:
        left = _steps_to_finish(route, food, distance, away) - route.walked
        measures[TOUR] = route.alive * (setup.tour_steps - left) / 100
    for index in range(route.phantoms):
        if phantoms[index].habits == FRUIT_HABITS:
            frames = frame + away[slots[phantoms[index].slot].node] / setup.closing_speed
            measures[FRUIT] += (
                route.alive * setup.fruit_points * np.exp(-setup.prize_decay * frames)
                if route.food_left
                else -setup.fruit_points  # it vanishes with the level
            )
    total = 0.0
    for measure in range(len(measures)):
        total += setup.weights[measure] * measures[measure]
    return total


@inner_kernel
def _copy(routes: Records, phantoms: Records, source: int, copy: int) -> Record:
    routes[copy] = routes[source]
    for index in range(routes[source].phantoms):
        phantoms[copy, index] = phantoms[source, index]
    return routes[copy]


@inner_kernel
def _branch(
    routes: Records, phantoms: Records, order: NDArray[np.int64], live: int, slots: Records, setup: Record
) -> int:
    """Copy each route for every choice that the next tick offers. Returns how many there now are."""
    if 2 * 3 * live > len(routes):
        raise ValueError("The search has too little room for its routes.")
    for index in range(live):
        if routes[order[index]].may_reverse:
            back = _copy(routes, phantoms, order[index], order[live])
            back.slot, back.turn, back.walked = slots[back.slot].opposite, -1, back.walked - _REVERSAL_STEPS
            live += 1
    for index in range(live):
        route = routes[order[index]]
        here = slots[route.slot]
        reach = route.slot + route.walked + TICK * _her_speed(route, setup)
        if route.food_left and route.turn < 0 and reach + setup.corner_gain > here.end:
            route.turn = 0
            for turn in range(1, here.exits):
                _copy(routes, phantoms, order[index], order[live]).turn = turn
                live += 1
    return live


@kernel
def _map_food(food: Records, distance: Steps) -> Steps:
    food_at = np.full(len(distance), _NOTHING, np.int16)
    for place in range(len(food)):
        if food[place].pill:
            for node in range(len(distance)):
                if distance[food[place].node, node] in (PILL_WAIT_STEPS - 1, PILL_WAIT_STEPS):
                    food_at[node] = _PILL_WAIT
    for place in range(len(food)):
        food_at[food[place].node] = place
    return food_at


@kernel
def search(
    routes: Records,
    phantoms: Records,
    live: int,
    slots: Records,
    distance: Steps,
    food: Records,
    habits: Records,
    setups: Records,
) -> Floats:
    """For each direction, the measures of the best route that starts so.

    The first `live` routes are the starts, and the rest is room: ROUTES_PER_BEAM times the beam.
    """
    # Compiled code checks no index.
    if len(food) > MOST_FOOD:
        raise ValueError("The maze has more food than the search has room for: raise MOST_FOOD.")
    if len(phantoms) < len(routes) or phantoms.shape[1] < MOST_PHANTOMS or routes[0].phantoms > MOST_PHANTOMS:
        raise ValueError("The search has too little room for its phantoms: raise MOST_PHANTOMS.")
    if len(habits) != FRUIT_HABITS + 1:
        raise ValueError("The search needs the habits of four ghosts and of the fruit.")
    setup, food_at = setups[0], _map_food(food, distance)
    order, values = np.arange(len(routes)), np.empty(len(routes))
    odds, other_odds = np.empty((3, AIMS), np.float32), np.empty((3, AIMS), np.float32)
    best = np.zeros((4, len(setup.weights)), np.float32)
    measures = np.empty((len(routes), len(setup.weights)), np.float32)
    reached = np.zeros((4, 2, len(slots) // 4 + 1), np.int32)
    for tick in range(1, setup.ticks + 1):
        frame, before = tick * TICK, live
        live = _branch(routes, phantoms, order, live, slots, setup)
        for index in range(live):
            route, own = routes[order[index]], phantoms[order[index]]
            if route.food_left:
                _walk(route, slots, distance, food, food_at, setup, frame)
                away = distance[slots[route.slot].node]
                _move_phantoms(route, own, slots, away, habits, setup, odds, other_odds)
                route.fright -= TICK
                _meet_phantoms(route, own, slots, away, setup, frame)
                if route.took_pill:
                    _frighten(route, own, slots, habits, setup)
        if live == before and tick < setup.ticks:
            continue
        for index in range(live):
            route, own = routes[order[index]], phantoms[order[index]]
            values[index] = -_judge(route, own, slots, distance, food, setup, frame, measures[order[index]])
        ranked, kept = order[np.argsort(values[:live], kind="mergesort")], np.zeros(4, np.int64)
        first_free, live = live, 0
        for index in ranked:
            # Of routes that have come to the same place, the best will do.
            route = routes[index]
            place = route.way, int(route.fright > 0), route.slot // 4
            if kept[route.way] < setup.beam and (reached[place] != tick or route.turn > 0):
                if kept[route.way] == 0:
                    best[route.way] = measures[index]
                kept[route.way] += 1
                reached[place], order[live] = tick, index
                live += 1
            else:
                first_free -= 1
                order[first_free] = index
    return best
