"""Walk her along one route, and add what happens on it to the route's measures."""

import numpy as np
from numpy.typing import NDArray

from mspacbot.agents.chance_search.forecast import DOUBT_FRAMES, FORK_STEPS, LEAST_CHANCE
from mspacbot.agents.chance_search.records import FRUIT_MODEL, TICK
from mspacbot.agents.searching import (
    CORRIDOR_DOTS,
    FRUIT_POINTS,
    HERD,
    HERD_STEPS,
    PILL_COST,
    PREY_POINTS,
    RISK,
    ROUTE_DOTS,
    TOUR_GAIN,
    Steps,
)
from mspacbot.compiled import inner_kernel, kernel
from mspacbot.game.state import Record, Records

PILL_WAIT_STEPS = 9  # This far from a pill, she can still turn back without eating it.
_NOTHING, _PILL_WAIT = -1, -2
_CATCH_STEPS = 4
_DODGING_STEPS = 20  # She cannot count on dodging a nearer ghost at an intersection.


@inner_kernel
def _allow_reversal(route: Record) -> None:
    route.turning_slot, route.overshoot = route.slot, 0


@inner_kernel
def _follows(route: Record, ghost: Record, slots: Records, distance: Steps) -> bool:
    """Return whether the ghost is behind her, and has not come there by passing through her."""
    here, before, node = slots[route.slot], slots[route.last_slot], slots[ghost.slot].node
    oncoming = slots[slots[ghost.slot].opposite].lane in (here.lane, before.lane)
    return bool(
        ghost.walked >= 0 and not oncoming and distance[before.node, node] < distance[here.node, node]
    )


@inner_kernel
def _add_risk(route: Record, ghost: Record, steps: float, follows: bool, setup: Record, frame: int) -> None:
    """Add risk when the route passes closer to this ghost than it has so far."""
    if follows:
        steps += route.walked - ghost.walked + setup.follower_steps
    elif route.took_pill or not route.food_left:  # the danger ended at that meal, within the tick
        steps += 2 * route.overshoot
    steps -= setup.drift * frame
    close = min(max(setup.close_x2 - steps, 0) / (setup.close_x2 - setup.close_x1), 1) ** setup.close_power
    if close > ghost.closest:
        risk = route.alive * ghost.chance**setup.trust * (close - ghost.closest)
        route.measures[RISK] += risk * np.exp(-setup.danger_decay * frame)
        route.alive -= risk
        ghost.closest = close


@inner_kernel
def meet_hypotheses(
    route: Record, hypotheses: Records, slots: Records, distance: Steps, setup: Record, frame: int
) -> None:
    """Let her catch the prey and the fruit that she has reached, and add the risk from the other ghosts."""
    away = distance[slots[route.slot].node]
    herd = 0.0
    route.room, has_chosen, route.has_chosen = FORK_STEPS, route.has_chosen, False
    for index in range(route.hypotheses - 1, -1, -1):
        hypothesis = hypotheses[index]
        steps = away[slots[hypothesis.slot].node] - min(hypothesis.walked, 0)
        gone = steps > FORK_STEPS and hypothesis.chance < 0.1
        if (
            hypothesis.model != FRUIT_MODEL and setup.pill_frames < DOUBT_FRAMES
        ):  # The ghost will never be prey.
            gone |= steps > setup.close_x2 + 2 * setup.speed * (
                (setup.ticks + setup.escape_ticks) * TICK - frame
            )
        if hypothesis.model == FRUIT_MODEL or (hypothesis.edible and route.edible_frames > 0):
            if steps < _CATCH_STEPS:
                soon = route.alive * np.exp(-setup.prize_decay * (frame - route.walked / setup.speed))
                if hypothesis.model == FRUIT_MODEL:
                    route.measures[FRUIT_POINTS] += hypothesis.found * setup.fruit_points * soon
                else:
                    sure = hypothesis.chance * hypothesis.found
                    route.measures[PREY_POINTS] += sure * 200 * 2**route.caught * soon
                    route.caught = min(route.caught + sure, 3)
                gone = True
                _allow_reversal(route)
        else:
            if has_chosen and hypothesis.chance < 0.5 and steps > _DODGING_STEPS:
                hypothesis.chance *= setup.undodged
                gone |= hypothesis.chance < LEAST_CHANCE
            herd += hypothesis.chance * max(1 - steps / HERD_STEPS, 0)
            route.room = min(route.room, steps / hypothesis.chance)
            if steps < setup.close_x2 + setup.drift * frame:
                _add_risk(
                    route, hypothesis, steps, _follows(route, hypothesis, slots, distance), setup, frame
                )
        if gone:
            route.hypotheses -= 1
            hypotheses[index] = hypotheses[route.hypotheses]
    if not route.pill_tick:
        route.measures[HERD] = route.alive * herd


@inner_kernel
def _nearest_sought(route: Record, food: Records, away: Steps) -> int:
    nearest, least = len(food), 30_000
    for place in range(len(food)):
        if food[place].sought and not route.eaten[place] and away[food[place].node] < least:
            nearest, least = place, away[food[place].node]
    return nearest


@inner_kernel
def _has_food(route: Record, slots: Records, food_at: Steps, slot: int, steps: int) -> bool:
    """Return whether food lies within that many steps after the slot, before the end of its lane."""
    for ahead in range(slot + 1, min(slot + steps, slots[slot].end) + 1):
        place = food_at[slots[ahead].node]
        if place >= 0 and not route.eaten[place]:
            return True
    return False


@inner_kernel
def _run_goes_on(route: Record, slots: Records, food_at: Steps, steps: int) -> bool:
    here = slots[route.slot]
    found = _has_food(route, slots, food_at, route.slot, steps)
    for choice in range(here.exits):
        found = found or _has_food(route, slots, food_at, here.onward[choice], steps - here.end + route.slot)
    return found


@kernel
def map_food(food: Records, distance: Steps) -> Steps:
    """Return, for each node, the index of its food, or a mark if she may wait there for a pill."""
    food_at = np.full(len(distance), _NOTHING, np.int16)
    for place in range(len(food)):
        if food[place].pill:
            for node in range(len(distance)):
                if distance[food[place].node, node] in (PILL_WAIT_STEPS - 1, PILL_WAIT_STEPS):
                    food_at[node] = _PILL_WAIT
    for place in range(len(food)):
        food_at[food[place].node] = place
    return food_at


@inner_kernel
def eat(route: Record, slots: Records, food: Records, food_at: Steps, setup: Record, frame: float) -> None:
    place = food_at[slots[route.slot].node]
    meal, route.target = food[place], -1
    route.eaten[place] = True
    route.food_left -= 1
    route.walked -= setup.dot_steps
    route.took_pill |= meal.pill
    route.measures[PILL_COST] += meal.reserve * route.alive * np.exp(-setup.prize_decay * frame)
    if not route.food_left:  # the time that is left over goes to the next level
        route.measures[TOUR_GAIN] += route.alive * (setup.ticks * TICK - frame) * setup.speed
    if meal.pill or not _run_goes_on(route, slots, food_at, int(setup.run_steps)):
        _allow_reversal(route)
    if meal.sought:
        soon = route.alive * np.exp(-setup.food_decay * frame)
        route.measures[ROUTE_DOTS] += soon
        route.measures[CORRIDOR_DOTS] += meal.exposure * soon


@inner_kernel
def walk(route: Record, slots: Records, food: Records, food_at: Steps, setup: Record, frame: int) -> None:
    route.walked += TICK * setup.speed
    route.last_slot, route.turning_slot = route.slot, -1
    while route.walked >= 1:
        route.walked -= 1
        route.overshoot += 1
        here = slots[route.slot]
        if route.slot == here.end:
            route.slot, route.turn, route.target = here.onward[max(route.turn, 0)], -1, -1
            route.has_chosen = True
        route.slot += 1
        place = food_at[slots[route.slot].node]
        if place == _PILL_WAIT:
            _allow_reversal(route)
        elif place >= 0 and not route.eaten[place]:
            eat(route, slots, food, food_at, setup, frame - route.walked / setup.speed)


@inner_kernel
def _expected_ghost_points(
    route: Record, hypotheses: Records, slots: Records, distance: Steps, setup: Record, frame: int
) -> float:
    """Return the points for eating the edible ghosts, the nearest first, while the time lasts."""
    node, taken, caught, frames, points = slots[route.slot].node, 0, route.caught, 0.0, 0.0
    while True:
        nearest, least = -1, 30_000.0
        for index in range(route.hypotheses):
            hypothesis = hypotheses[index]
            if hypothesis.edible and hypothesis.chance > 0.2 and not taken >> index & 1:
                steps = distance[node, slots[hypothesis.slot].node] - min(hypothesis.walked, 0)
                if steps < least:
                    nearest, least = index, steps
        frames += least / setup.closing_speed
        if frames >= route.edible_frames:
            return points
        sure = hypotheses[nearest].chance * hypotheses[nearest].found
        sure *= min((route.edible_frames - frames) / DOUBT_FRAMES, 1)
        points += sure * 200 * 2**caught * np.exp(-setup.prize_decay * (frame + frames))
        node, taken = slots[hypotheses[nearest].slot].node, taken | 1 << nearest
        caught = min(caught + sure, 3)


@inner_kernel
def _steps_to_finish(route: Record, food: Records, distance: Steps, away: Steps) -> int:
    """Return the steps that the rest of the tour takes. She may walk a first part of it backwards."""
    first = 0
    while route.eaten[first]:
        first += 1
    from_first, before, steps, entry = distance[food[first].node], first, 0, 30_000
    for place in range(first + 1, len(food)):
        if not route.eaten[place]:
            last, node = food[before].node, food[place].node
            gap = food[place].gap if before == place - 1 else distance[last, node]
            steps, before = steps + gap, place
            entry = min(entry, away[last] + from_first[node] - gap)
    return int(steps + min(entry, away[food[before].node]))


@inner_kernel
def measure_route(
    route: Record,
    hypotheses: Records,
    slots: Records,
    distance: Steps,
    food: Records,
    setup: Record,
    frame: int,
    measures: NDArray[np.float64],
) -> None:
    """Set `measures` to the route's sums, plus what she can expect to win after its end."""
    for measure in range(len(measures)):
        measures[measure] = route.measures[measure]
    away = distance[slots[route.slot].node]
    if route.food_left and route.edible_frames > 0:
        prey = _expected_ghost_points(route, hypotheses, slots, distance, setup, frame)
        measures[PREY_POINTS] += route.alive * prey
    if setup.tour_steps:
        left = _steps_to_finish(route, food, distance, away) - route.walked if route.food_left else 0
        eating = (len(food) - route.food_left) * setup.dot_steps
        measures[TOUR_GAIN] += route.alive * (setup.tour_steps - left + eating)
    elif route.food_left:
        if route.target < 0:
            route.target = _nearest_sought(route, food, away)
        if route.target < len(food):
            frames = frame + (away[food[route.target].node] - route.walked) / setup.speed
            measures[ROUTE_DOTS] += route.alive * np.exp(-setup.food_decay * frames)
    for index in range(route.hypotheses):
        if hypotheses[index].model == FRUIT_MODEL:
            frames = frame + away[slots[hypotheses[index].slot].node] / setup.closing_speed
            measures[FRUIT_POINTS] += (
                route.alive
                * hypotheses[index].found
                * setup.fruit_points
                * np.exp(-setup.prize_decay * frames)
                if route.food_left
                else -setup.fruit_points  # The fruit vanishes when the level ends.
            )
    for measure in range(len(measures)):
        measures[measure] *= setup.scales[measure]
