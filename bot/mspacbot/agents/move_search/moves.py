"""Play one move of a route in each of its worlds, and let the rules vote on it.

A world is a copy of the game's state. The first is the game as the bot expects it, and in the others she, the
ghosts or her keys are a little late. Those add only to the risk and to the votes on moves, so a route that
needs perfect timing loses votes.
"""

import numpy as np

from mspacbot.agents.move_search.measuring import measure_move, measure_route
from mspacbot.agents.move_search.records import MOVE_FRAMES, Search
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
    TRAPPED,
)
from mspacbot.compiled import inlined_kernel, inner_kernel
from mspacbot.fuzzy.engine import vote
from mspacbot.game.play import hold_up, step
from mspacbot.game.sightings import heading_of, slot_of
from mspacbot.game.state import (
    FRUIT,
    GHOST_EATEN,
    HER,
    LEVEL_CHANGE,
    LIFE_LOST,
    OUT,
    PLAYING,
    Record,
    Records,
    reseed,
)
from mspacbot.maze.measures import COLUMN
from mspacbot.model import DOT_POINTS, PILL_POINTS

_SHE_IS_LATE, _GHOSTS_ARE_LATE, _KEYS_ARE_LATE = range(1, 4)  # the numbers of those worlds
_SLOTS_ALIKE = 4  # Routes that end within such a stretch of a lane count as being in one position.
_IDLE_KEY_COST = 0.02


@inner_kernel
def perturb(worlds: Records, search: Search, seed: int) -> None:
    """Perturb all worlds but the first. Each has its own random seed, the same on every route."""
    setup, options = search.setups[0], search.options[0]
    for number in range(1, len(worlds)):
        world = worlds[number]
        reseed(world, seed + number)
        if number == _SHE_IS_LATE:
            hold_up(world, setup, HER, options.late_frames)
        for index in range(FRUIT if number == _GHOSTS_ARE_LATE else 0):
            hold_up(world, setup, index, options.late_frames)


@inlined_kernel
def _pills_left(state: Record, search: Search) -> int:
    count = 0
    for place in search.pills:
        count += state.food[place]
    return count


@inlined_kernel
def _add_meals(
    route: Record, state: Record, search: Search, meals: tuple[int, int, int, bool], frame: int
) -> None:
    """Add a move's meals to the route's sums: its points, its dots, its pills, and whether the fruit went."""
    setup, options, (points, dots, pills, fruit_went) = search.setups[0], search.options[0], meals
    maze = setup.mazes[state.figures.maze]
    lane = maze.slots[slot_of(state.movers[HER], setup, maze)]
    points -= DOT_POINTS * dots + PILL_POINTS * pills
    prize = min(setup.prize_points[state.prize], points) * fruit_went
    food_soon, prize_soon = np.exp(-options.food_decay * frame), np.exp(-options.prize_decay * frame)
    route.sums[ROUTE_DOTS] += (dots + pills) * food_soon
    route.sums[CORRIDOR_DOTS] += dots * food_soon * (lane.end - lane.start) / 100
    route.sums[PREY_POINTS] += (points - prize) * prize_soon
    route.sums[FRUIT_POINTS] += prize * prize_soon
    route.sums[PILL_COST] += pills * options.pill_cost * prize_soon


@inner_kernel
def play_move(route: Record, worlds: Records, search: Search, move: int, rule_sums: Records) -> None:
    """Play `route.keys[move]`, and bring the route's sums and value up to date.

    If `rule_sums` is not empty, each move rule's vote is added to it.
    """
    setup, options = search.setups[0], search.options[0]
    maze, key, row = setup.mazes[worlds[0].figures.maze], route.keys[move], search.measures[route.keys[0]]
    frames, old_key = (MOVE_FRAMES, route.keys[move - 1]) if move else (options.first_frames, options.held)
    frame = options.first_frames + move * MOVE_FRAMES
    count = len(worlds) if move < options.doubted_moves else 1
    soon = np.exp(-options.danger_decay * frame) / (1 + (count - 1) * options.world_weight)
    row[COLUMN.turns_back] = key == old_key ^ 2
    for number in range(count):
        state, weight = worlds[number], soon * (options.world_weight if number else 1)
        if state.phase > GHOST_EATEN:
            continue
        score, eaten, pills = state.score, state.eaten, _pills_left(state, search)
        had_fruit, played = state.movers[FRUIT].status == OUT, 0
        late = options.late_frames // 2 * (number == _KEYS_ARE_LATE)
        held_up = options.late_frames * (number == _SHE_IS_LATE and not move)
        while state.phase <= GHOST_EATEN and (played < frames + held_up or state.phase != PLAYING):
            played += state.phase == PLAYING  # the pause over an eaten ghost takes none of the move
            step(state, setup, old_key if played <= late else key)
        pills -= _pills_left(state, search)
        if state.phase == LIFE_LOST:
            route.sums[RISK] += weight if number else np.exp(-options.danger_decay * frame)
            route.sums[TRAPPED] += number == 0
            continue
        measure_move(state, search, row)
        row[COLUMN.takes_pill], weight = pills, weight * frames / MOVE_FRAMES
        route.move_votes += weight * vote(search.move_rules, row, search.move_votes)
        for rule in range(len(rule_sums)):
            rule_sums[rule] += weight * search.move_votes[rule]
        if number == 0 and state.score > score:
            fruit_went = had_fruit and state.movers[FRUIT].status != OUT
            meals = state.score - score, state.eaten - eaten - pills, pills, fruit_went
            _add_meals(route, state, search, meals, frame)
            if pills:
                route.sums[HERD] = 4 * max(1 - row[COLUMN.pack] / HERD_STEPS, 0)
            if state.phase == LEVEL_CHANGE:  # the time that is left over goes to the next level
                route.sums[TOUR_GAIN] += (options.moves - move) * MOVE_FRAMES * options.speed
    state, her = worlds[0], worlds[0].movers[HER]
    # If two keys have the same effect she prefers that of her heading, since some ports stop her otherwise.
    route.move_votes -= _IDLE_KEY_COST * (heading_of(her, setup, maze) != key)
    measure_route(route, state, search, frame, row)
    route.value = route.move_votes + vote(search.route_rules, row, search.route_votes)
    # A route that has eaten a pill is in another position than one that has not, even at the same spot.
    route.position = 2 * (slot_of(her, setup, maze) // _SLOTS_ALIKE) + (_pills_left(state, search) & 1)
