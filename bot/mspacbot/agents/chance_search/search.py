"""A beam search over her routes, each with its own forecast of the ghosts, since they react to her."""

import numpy as np
from numpy.typing import NDArray

from mspacbot.agents.chance_search.forecast import frighten, move_hypotheses
from mspacbot.agents.chance_search.records import ESCAPE_BEAM, FRUIT_MODEL, MOST_HYPOTHESES, TICK, TRAIL_TICKS
from mspacbot.agents.chance_search.route import eat, map_food, measure_route, meet_hypotheses, walk
from mspacbot.agents.searching import ROUTE_COLUMN, TRAPPED, Steps
from mspacbot.compiled import inner_kernel, kernel
from mspacbot.fuzzy.engine import Program, vote
from mspacbot.game.atari_turns import Floats
from mspacbot.game.state import AIMS, MOST_FOOD, Record, Records

Indices = NDArray[np.int32]

REVERSAL_STEPS = 1.5
_LEAST_SURVIVAL = 0.02  # A route that she is less likely to survive is followed no further.
_GROWTH_BEFORE_RANKING = (
    1.5  # Ranking is half the work, so it waits until the routes have multiplied by this.
)
_ROOM_WORTH = 1e-5  # Among equally safe routes, the one that ends furthest from a ghost wins.


@inner_kernel
def _goes_on(route: Record) -> bool:
    return bool(route.food_left and route.alive > _LEAST_SURVIVAL)


@inner_kernel
def _copy(routes: Records, hypotheses: Records, source: int, copy: int) -> Record:
    routes[copy] = routes[source]
    for index in range(routes[source].hypotheses):
        hypotheses[copy, index] = hypotheses[source, index]
    return routes[copy]


@inner_kernel
def _branch(
    routes: Records, hypotheses: Records, order: Indices, live: int, slots: Records, setup: Record
) -> int:
    """Copy each route for every choice that the next tick offers. Returns how many there now are."""
    if 2 * 3 * live > len(routes):
        raise ValueError("The search has too little room for its routes.")
    for index in range(live):
        if routes[order[index]].turning_slot >= 0 and _goes_on(routes[order[index]]):
            back = _copy(routes, hypotheses, order[index], order[live])
            back.slot, back.turn = slots[back.turning_slot].opposite, -1
            back.walked += back.overshoot - REVERSAL_STEPS
            live += 1
    for index in range(live):
        route = routes[order[index]]
        here = slots[route.slot]
        reach = route.slot + route.walked + TICK * setup.speed
        if _goes_on(route) and route.turn < 0 and reach > here.end:
            route.turn = 0
            for turn in range(1, here.exits):
                _copy(routes, hypotheses, order[index], order[live]).turn = turn
                live += 1
    return live


@inner_kernel
def _rank(order: Indices, live: int, values: Floats) -> None:
    """Sort the live routes by falling value. Insertion sort is quickest, since most are in order."""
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
        place = route.way, int(route.edible_frames > 0), route.slot // 4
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
def search(
    routes: Records,
    hypotheses: Records,
    live: int,
    slots: Records,
    distance: Steps,
    food: Records,
    models: Records,
    corners: Records,
    setups: Records,
    program: Program,
    rule_count: int,
    table: NDArray[np.float64],
    chosen: Records,
) -> None:
    """Find the route in each direction for which `program` votes most, and put it into `chosen`.

    Its measures go into that direction's row of `table`, which holds the other measures already.
    The first `live` routes are the starts, and the rest are working space (see ROUTES_PER_BEAM).
    """
    # Compiled code checks no index.
    if len(food) > MOST_FOOD:
        raise ValueError("The maze has more food than the search has room for: raise MOST_FOOD.")
    if (
        len(hypotheses) < len(routes)
        or hypotheses.shape[1] < MOST_HYPOTHESES
        or routes[0].hypotheses > MOST_HYPOTHESES
    ):
        raise ValueError("The search has too little room for its hypotheses: raise MOST_HYPOTHESES.")
    if len(models) != FRUIT_MODEL + 1:
        raise ValueError("The search needs the models of four ghosts and of the fruit.")
    setup, food_at = setups[0], map_food(food, distance)
    order, values = np.arange(len(routes), dtype=np.int32), np.empty(len(routes), np.float32)
    odds = np.empty((3, AIMS), np.float32)
    count = len(setup.scales)
    best, measures, votes = np.zeros((4, count)), np.empty((len(routes), count)), np.empty(rule_count)
    reached = np.zeros((4, 2, len(slots) // 4 + 1), np.int32)
    kept, leaders, ways = np.zeros(4, np.int32), np.zeros(4, np.int32), routes["way"][:live].copy()
    for index in range(live):
        if food_at[slots[routes[index].slot].node] >= 0 and routes[index].way != setup.back:
            eat(routes[index], slots, food, food_at, setup, 0.0)
    most_live = live * setup.beam
    last_tick = setup.ticks + (setup.escape_ticks if setup.escapes else 0)
    for tick in range(1, last_tick + 1):
        frame = tick * TICK
        live = _branch(routes, hypotheses, order, live, slots, setup)
        for index in order[:live]:
            route, own = routes[index], hypotheses[index]
            if _goes_on(route):
                walk(route, slots, food, food_at, setup, frame)
                away = distance[slots[route.slot].node]
                move_hypotheses(route, own, slots, away, models, setup, corners, frame, odds)
                route.edible_frames -= TICK
                meet_hypotheses(route, own, slots, distance, setup, frame)
                if route.took_pill:
                    frighten(route, own, slots, setup)
                    route.pill_tick = route.pill_tick or tick
            if tick <= TRAIL_TICKS:
                route.trail[tick - 1] = route.slot
        if live <= most_live and tick != setup.ticks and tick != last_tick:
            continue
        if tick <= setup.ticks:
            for index in order[:live]:
                route, own = routes[index], hypotheses[index]
                measure_route(route, own, slots, distance, food, setup, frame, measures[index])
                for measure in range(count):
                    table[route.way, ROUTE_COLUMN + measure] = measures[index, measure]
                values[index] = vote(program, table[route.way], votes)
            _rank(order, live, values)
            _keep_first(routes, order[:live], setup.beam, reached, tick, kept, leaders)
            for way in ways:
                best[way] = measures[leaders[way]]
                if tick == setup.ticks:
                    chosen[way] = routes[leaders[way]]
        if setup.escapes:
            for index in order[:live]:
                values[index] = routes[index].alive + _ROOM_WORTH * routes[index].room
            _rank(order, live, values)
            _keep_first(routes, order[:live], ESCAPE_BEAM, reached, -tick, kept, leaders)
            for way in ways:
                best[way, TRAPPED] = (1 - routes[leaders[way]]["alive"]) * setup.scales[TRAPPED]
        live = _drop_unkept(routes, order, live)
        most_live = int(live * _GROWTH_BEFORE_RANKING)
    for way in ways:
        for measure in range(count):
            table[way, ROUTE_COLUMN + measure] = best[way, measure]
