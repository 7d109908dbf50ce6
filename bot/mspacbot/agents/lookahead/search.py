"""A beam search over her routes, each with its own forecast of the ghosts, since they react to her.

All kernels stand in this one file, because numba's cache would not notice a change to one elsewhere.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mspacbot.agents.lookahead.records import (
    AIMS,
    ESCAPE_BEAM,
    FRUIT_HABITS,
    HER,
    MOST_FOOD,
    MOST_PHANTOMS,
    ROAMING,
    TRAIL_TICKS,
    Record,
    Records,
)
from mspacbot.agents.lookahead.rules import measure_of
from mspacbot.compiled import inner_kernel, kernel
from mspacbot.maze import DOWN, RIGHT, UP

Floats = NDArray[np.float32]
Steps = NDArray[np.int16]
Indices = NDArray[np.int32]

AVOID, GRAZE, TIDY, CORRIDOR = map(measure_of, ("Avoid", "Graze", "Tidy", "Corridor"))
HUNT, FRUIT, SPARE, TOUR, ESCAPE = map(measure_of, ("Hunt", "Fruit", "Spare", "Tour", "Escape"))

TICK = 6  # frames; two who meet head-on cannot pass unnoticed within one
PILL_WAIT_STEPS = 9  # this far from a pill, she can still turn back without eating it
_NOTHING, _PILL_WAIT = -1, -2
_CATCH_STEPS = 4
REVERSAL_STEPS = 1.5
_LEAST_ROAM = 1 / 9  # of the most
_FORK_STEPS = 90  # a ghost further from her takes only its likeliest exit
_ROOM_WORTH = 1e-5  # of a step from the nearest ghost, to choose among routes that are as safe
_LEAST_CHANCE = 0.003
_DOUBT_FRAMES = 80  # prey beyond the horizon is sure only with this much time to spare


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
def _move_phantoms(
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
        prey = phantom.habits == FRUIT_HABITS or (phantom.edible and route.fright > _DOUBT_FRAMES)
        ghost_habits = habits[phantom.habits]
        divide = not prey and away[slots[end].node] < _FORK_STEPS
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
def _allow_reversal(route: Record) -> None:
    route.turning_slot, route.overshoot = route.slot, 0


@inner_kernel
def _meet_phantoms(
    route: Record, phantoms: Records, slots: Records, away: Steps, setup: Record, frame: int
) -> None:
    route.room = _FORK_STEPS
    for index in range(route.phantoms - 1, -1, -1):
        phantom = phantoms[index]
        steps = away[slots[phantom.slot].node] - min(phantom.walked, 0)
        gone = steps > _FORK_STEPS and phantom.chance < 0.1
        if phantom.habits != FRUIT_HABITS and setup.fright < _DOUBT_FRAMES:  # it is no use as prey
            gone |= steps > setup.close_x2 + 2 * setup.speed * (
                (setup.ticks + setup.escape_ticks) * TICK - frame
            )
        if phantom.habits == FRUIT_HABITS or (phantom.edible and route.fright > 0):
            if steps < _CATCH_STEPS:
                soon = route.alive * np.exp(-setup.prize_decay * (frame - route.walked / setup.speed))
                if phantom.habits == FRUIT_HABITS:
                    route.measures[FRUIT] += setup.fruit_points * soon
                else:
                    route.measures[HUNT] += phantom.chance * 200 * 2**route.caught * soon
                    route.caught = min(route.caught + phantom.chance, 3)
                gone = True
                _allow_reversal(route)
        else:
            route.room = min(route.room, steps / phantom.chance)
            close = min(max(setup.close_x2 - steps, 0) / (setup.close_x2 - setup.close_x1), 1) ** 3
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
                phantom.aims[aim] = 0.25 if aim < HER else 0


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
    if not route.food_left:  # the time that is left over goes to the next level
        route.measures[TOUR] += route.alive * (setup.ticks * TICK - frame) * setup.speed / 100
    beside = _find_target(route, food, away, setup)
    if meal.pill or beside == 0:
        _allow_reversal(route)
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
    route.turning_slot = -1
    while route.walked >= 1:
        route.walked -= 1
        route.overshoot += 1
        here = slots[route.slot]
        if route.slot == here.end:
            route.slot, route.turn, route.target = here.onward[max(route.turn, 0)], -1, -1
        route.slot += 1
        if slots[route.slot].facing != here.facing:
            route.walked += setup.corner_gain
        node = slots[route.slot].node
        place = food_at[node]
        if place == _PILL_WAIT:
            _allow_reversal(route)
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
        left = _steps_to_finish(route, food, distance, away) - route.walked if route.food_left else 0
        eating = (len(food) - route.food_left) * setup.dot_steps
        measures[TOUR] += route.alive * (setup.tour_steps - left + eating) / 100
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
    routes: Records, phantoms: Records, order: Indices, live: int, slots: Records, setup: Record
) -> int:
    """Copy each route for every choice that the next tick offers. Returns how many there now are."""
    if 2 * 3 * live > len(routes):
        raise ValueError("The search has too little room for its routes.")
    for index in range(live):
        if routes[order[index]].turning_slot >= 0:
            back = _copy(routes, phantoms, order[index], order[live])
            back.slot, back.turn = slots[back.turning_slot].opposite, -1
            back.walked += back.overshoot - REVERSAL_STEPS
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


@inner_kernel
def _rank(order: Indices, live: int, values: Floats) -> None:
    """Put the live routes in order, the greatest value first. Most are so already."""
    for rank in range(1, live):
        index = order[rank]
        while rank and values[order[rank - 1]] < values[index]:
            order[rank] = order[rank - 1]
            rank -= 1
        order[rank] = index


@inner_kernel
def _keep_first(
    routes: Records, ranked: Indices, width: int, reached: Indices, mark: int, kept: Indices, leaders: Indices
) -> None:
    """Mark the first `width` routes of each way as kept, and set `leaders[way]` to the very first."""
    for way in range(4):
        kept[way] = 0
    for index in ranked:
        route = routes[index]
        # Of routes that have come to the same place, the first will do.
        place = route.way, int(route.fright > 0), route.slot // 4
        if kept[route.way] < width and (reached[place] != mark or route.turn > 0):
            if kept[route.way] == 0:
                leaders[route.way] = index
            kept[route.way] += 1
            reached[place], route.kept = mark, True


@inner_kernel
def _drop_unkept(routes: Records, order: Indices, live: int) -> int:
    kept = 0
    for rank in range(live):
        index = order[rank]
        if routes[index].kept:
            order[rank], order[kept], routes[index].kept = order[kept], index, False
            kept += 1
    return kept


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
    corners: Records,
    setups: Records,
    chosen: Records,
) -> Floats:
    """For each direction, the measures of the best route that starts so. Those routes go into `chosen`.

    The first `live` routes are the starts, and the rest is room: ROUTES_PER_BEAM times the two beams.
    """
    # Compiled code checks no index.
    if len(food) > MOST_FOOD:
        raise ValueError("The maze has more food than the search has room for: raise MOST_FOOD.")
    if len(phantoms) < len(routes) or phantoms.shape[1] < MOST_PHANTOMS or routes[0].phantoms > MOST_PHANTOMS:
        raise ValueError("The search has too little room for its phantoms: raise MOST_PHANTOMS.")
    if len(habits) != FRUIT_HABITS + 1:
        raise ValueError("The search needs the habits of four ghosts and of the fruit.")
    setup, food_at = setups[0], _map_food(food, distance)
    order, values = np.arange(len(routes), dtype=np.int32), np.empty(len(routes), np.float32)
    odds, other_odds = np.empty((3, AIMS), np.float32), np.empty((3, AIMS), np.float32)
    best = np.zeros((4, len(setup.weights)), np.float32)
    measures = np.empty((len(routes), len(setup.weights)), np.float32)
    reached = np.zeros((4, 2, len(slots) // 4 + 1), np.int32)
    kept, leaders, ways = np.zeros(4, np.int32), np.zeros(4, np.int32), routes["way"][:live].copy()
    for index in range(live):
        node = slots[routes[index].slot].node
        if food_at[node] >= 0 and routes[index].way != setup.back:
            _eat(routes[index], food_at[node], food, distance[node], setup, 0.0)
    last_tick = setup.ticks + (setup.escape_ticks if setup.weights[ESCAPE] else 0)
    for tick in range(1, last_tick + 1):
        frame, before = tick * TICK, live
        live = _branch(routes, phantoms, order, live, slots, setup)
        for index in order[:live]:
            route, own = routes[index], phantoms[index]
            if route.food_left:
                _walk(route, slots, distance, food, food_at, setup, frame)
                away = distance[slots[route.slot].node]
                _move_phantoms(route, own, slots, away, habits, setup, corners, frame, odds, other_odds)
                route.fright -= TICK
                _meet_phantoms(route, own, slots, away, setup, frame)
                if route.took_pill:
                    _frighten(route, own, slots, habits, setup)
                    route.pill_tick = route.pill_tick or tick
            if tick <= TRAIL_TICKS:
                route.trail[tick - 1] = route.slot
        if live == before and tick != setup.ticks and tick != last_tick:
            continue
        if tick <= setup.ticks:
            for index in order[:live]:
                route, own = routes[index], phantoms[index]
                values[index] = _judge(route, own, slots, distance, food, setup, frame, measures[index])
            _rank(order, live, values)
            _keep_first(routes, order[:live], setup.beam, reached, tick, kept, leaders)
            for way in ways:
                best[way] = measures[leaders[way]]
                if tick == setup.ticks:
                    chosen[way] = routes[leaders[way]]
        if setup.weights[ESCAPE]:
            for index in order[:live]:
                values[index] = routes[index].alive + _ROOM_WORTH * routes[index].room
            _rank(order, live, values)
            _keep_first(routes, order[:live], ESCAPE_BEAM, reached, -tick, kept, leaders)
            for way in ways:
                best[way, ESCAPE] = 1 - routes[leaders[way]]["alive"]
        live = _drop_unkept(routes, order, live)
    return best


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
        _move_phantoms(route, own, slots, away, habits, setup, corners, tick * TICK, odds, other_odds)
        route.fright -= TICK
        if tick == chosen[0].pill_tick:
            _frighten(route, own, slots, habits, setup)
