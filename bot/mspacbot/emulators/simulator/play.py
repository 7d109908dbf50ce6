"""Movement, eating and collisions, and the loop that plays one life by a rule base."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mspacbot.agents.lookahead.records import Floats, Record, Records
from mspacbot.compiled import inlined_kernel, inner_kernel, kernel
from mspacbot.emulators.simulator.movers import frighten, move_all, send_home
from mspacbot.emulators.simulator.records import CAUGHT, CLEARED, CUT, FRUIT, RUNNING, STALLED
from mspacbot.fuzzy.engine import Program, choose
from mspacbot.maze.measuring import ABSENT, DANGEROUS, EDIBLE, IN_PEN, Nodes, Row, measure_ways
from mspacbot.maze.tables import Tables
from mspacbot.model import DOT_POINTS, FIRST_GHOST_POINTS, PILL_POINTS

_BONUS_SCORE = 10_000
_CALM_STEPS = 30  # she decides less often while no ghost is near
_EATING_STEPS = 4  # within which she eats a ghost or the fruit


class Level(NamedTuple):
    """The arrays of a level in play."""

    games: Records
    """One GAME."""
    positions: Records
    """One POSITION, as the measures take it."""
    seen: Records
    """The four ghosts, as the measures take them."""
    movers: Records
    dots: Nodes
    pills: Nodes
    """Of each, those that are left come first."""
    food_at: NDArray[np.int8]
    """By node: 1 for a dot, and 2 for a pill."""
    models: Records
    corners: Records
    odds: Floats


@inlined_kernel
def _score(game: Record, position: Record, points: int) -> None:
    position.lives += game.score < _BONUS_SCORE <= game.score + points
    game.score, game.scored_at = game.score + points, game.played


@inlined_kernel
def _remove(nodes: Nodes, count: int, node: int) -> None:
    for index in range(count):
        if nodes[index] == node:
            nodes[index] = nodes[count - 1]


@inlined_kernel
def _eat(level: Level, slots: Records, node: int) -> None:
    game, position = level.games[0], level.positions[0]
    if level.food_at[node] == 1:
        _remove(level.dots, game.dots, node)
        game.dots -= 1
        _score(game, position, DOT_POINTS)
    else:
        _remove(level.pills, game.pills, node)
        game.pills, game.ghosts_caught, position.edible_frames = game.pills - 1, 0, position.pill_frames
        frighten(level.movers, slots, level.models)
        _score(game, position, PILL_POINTS)
    level.food_at[node], game.eaten, position.hunger = 0, game.eaten + 1, 0


@inlined_kernel
def _meet(level: Level, slots: Records, away: NDArray[np.int16]) -> bool:
    """Eat the prey and the fruit that she touches. Returns whether a ghost has caught her."""
    game, position, fruit = level.games[0], level.positions[0], level.movers[FRUIT]
    if fruit.wait > 0 and away[slots[fruit.slot].node] < _EATING_STEPS:
        fruit.wait = 0
        _score(game, position, game.fruit_points)
    elif fruit.wait <= 0 and game.fruits < 2 and game.eaten >= game.fruit_dots[game.fruits]:
        fruit.slot, fruit.wait = game.fruit_entry[np.random.randint(0, 2)], game.fruit_frames
        game.fruits += 1
    game.nearest = _CALM_STEPS + 1
    for index in range(FRUIT):
        ghost = level.movers[index]
        ghost.edible &= position.edible_frames > 0
        steps = away[slots[ghost.slot].node]
        game.nearest = min(game.nearest, steps)
        if ghost.wait <= 0 and not ghost.edible and steps < game.catch_steps:
            return True
        if ghost.wait <= 0 and ghost.edible and steps < _EATING_STEPS:
            _score(game, position, FIRST_GHOST_POINTS << game.ghosts_caught)
            game.ghosts_caught, game.frame = game.ghosts_caught + 1, game.frame + game.ghost_pause
            homing = away[slots[game.door[0]].node] / game.eyes_speed
            send_home(game, ghost, level.models[index], homing, game.pen_frames * (0.5 + np.random.random()))
    return False


@inlined_kernel
def _observe(level: Level, slots: Records) -> None:
    """Write what the tracker would believe."""
    game, position, fruit = level.games[0], level.positions[0], level.movers[FRUIT]
    position.node, position.heading = slots[game.slot].node, slots[game.slot].facing
    position.fruit = slots[fruit.slot].node if fruit.wait > 0 else -1
    any_edible = False
    for index in range(FRUIT):
        ghost, seen = level.movers[index], level.seen[index]
        slot, seen.beyond = ghost.slot, 0
        if ghost.came_by >= 0 and slot - slots[slot].start <= game.unseen_steps:
            slot, seen.beyond = ghost.came_by, slot - slots[slot].start
        seen.node, seen.heading = slots[slot].node, slots[slot].facing
        seen.speed = game.edible_speed if ghost.edible else level.models[index].speed
        out = EDIBLE if ghost.edible else DANGEROUS
        seen.state = ABSENT if ghost.homing > 0 else IN_PEN if ghost.wait > 0 else out
        any_edible |= ghost.edible
    position.edible_frames *= any_edible


@inlined_kernel
def walk(level: Level, tables: Tables, key: int) -> int:
    """Hold a key until the next decision is due. Returns how play stands."""
    game, position, slots = level.games[0], level.positions[0], tables.slots
    here = slots[game.slot]
    way = key if key >= 0 and tables.leaving[here.node, key] >= 0 else here.facing
    frames = game.reversal_frames if way == here.facing ^ 2 else 0.0
    frames -= game.corner_gain / game.speed if way & 1 != here.facing & 1 else 0
    moves = tables.leaving[here.node, way] >= 0
    game.slot = tables.leaving[here.node, way] if moves else game.slot
    for _ in range(game.calm_decision_steps if game.nearest > _CALM_STEPS else game.decision_steps):
        game.slot += moves
        node = slots[game.slot].node
        speed = game.frightening_speed if position.edible_frames > 0 else game.speed
        frames += 1 / speed
        if level.food_at[node]:
            frames += game.dot_frames
            _eat(level, slots, node)
        if frames > 0:  # a corner may gain more than its own step
            game.frame, game.played = game.frame + frames, game.played + frames
            position.hunger = 0 if position.edible_frames > 0 else position.hunger + frames
            position.edible_frames = max(position.edible_frames - frames, 0)
            move_all(game, level.movers, frames, slots, level.models, level.corners, level.odds)
            frames = 0.0
        if not game.dots + game.pills:
            return CLEARED
        if _meet(level, slots, tables.distance[node]):
            return CAUGHT
        if game.slot == slots[game.slot].end or tables.neighbours[node, way] < 0:
            break
    _observe(level, slots)
    if game.frame >= game.last_frame:
        return CUT
    return STALLED if game.played - game.scored_at >= game.stall_frames else RUNNING


@kernel
def begin_life(level: Level, tables: Tables, slot: int, waits: NDArray[np.float64], seed: int) -> None:
    np.random.seed(seed)
    game = level.games[0]
    game.slot, level.positions[0].edible_frames, level.movers[FRUIT].wait = slot, 0, 0
    for index in range(FRUIT):
        send_home(game, level.movers[index], level.models[index], 0.0, waits[index])
    _observe(level, tables.slots)


@inner_kernel
def play_life(
    level: Level,
    tables: Tables,
    program: Program,
    wanted: NDArray[np.bool_],
    stack: Row,
    measures: Row,
    votes: Row,
) -> int:
    """Play by a rule base until she is caught, the maze is cleared, or a limit is reached.

    The last three arguments are working space.
    """
    game, position, state = level.games[0], level.positions[0], RUNNING
    while state == RUNNING:
        dots, pills = level.dots[: game.dots], level.pills[: game.pills]
        measure_ways(position, level.seen, dots, pills, tables, wanted, stack, measures)
        way = choose(program, measures, tables.neighbours[position.node], position.heading, votes)
        state = walk(level, tables, way)
    return state
