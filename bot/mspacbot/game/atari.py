"""One frame of the Atari game. Its speeds are measured, its ghosts' chances fitted, and its times rough."""

from mspacbot.compiled import inlined_kernel, inner_kernel
from mspacbot.editions.atari.facts import DOT_FRAMES, EDIBLE_SPEED, EYES_SPEED, HER_SPEED
from mspacbot.game.atari_turns import CHASING, ghost_speed, weigh_exits
from mspacbot.game.scoring import count_edible_time, count_luck, eat_food, eat_fruit, meet_ghost
from mspacbot.game.setup import level_row
from mspacbot.game.state import (
    AIMS,
    EYES,
    FRUIT,
    GONE,
    HER,
    OUT,
    PLAYING,
    WAITING,
    Record,
    draw,
    draw_below,
)
from mspacbot.maze import LEFT, RIGHT

_RELEASE_FRAMES = (265, 210, 55, 0)
PEN_FRAMES = 250
"""The mean time for which an eaten ghost stays in the pen."""
_FRUIT_FRAMES = 1200
_EATING_STEPS = 4  # She eats a ghost or the fruit that is nearer than this.
_WIDTH = 160


@inlined_kernel
def _enter_at(mover: Record, maze: Record, node: int) -> None:
    mover.slot = maze.leaving[node, LEFT if draw_below(mover, 2) else RIGHT]
    mover.came_by, mover.walked, mover.blue, mover.aim = -1, 0, False, draw_below(mover, CHASING)


@inner_kernel
def begin_atari_life(state: Record, maze: Record) -> None:
    for index in range(FRUIT):
        ghost = state.movers[index]
        _enter_at(ghost, maze, maze.door)
        ghost.wait, ghost.homing = _RELEASE_FRAMES[index], 0
        ghost.status = WAITING if ghost.wait else OUT
    state.movers[HER].slot, state.movers[HER].walked = maze.arriving[maze.start, LEFT], 0


@inner_kernel
def _take_exit(state: Record, maze: Record, model: Record, mover: Record) -> None:
    """Draw a mover's next aim and exit together, by the fitted chances."""
    end, odds, aims = maze.slots[mover.slot], state.odds, state.odds[3]
    for aim in range(AIMS):
        aims[aim] = aim == mover.aim
    weigh_exits(maze.slots, mover.slot, aims, model, state.movers[HER].slot, maze.corners, 0, odds)
    mover.came_by, mover.slot, left = mover.slot, end.onward[0], draw(mover)
    for choice in range(end.exits):
        for aim in range(AIMS):
            left -= odds[choice, aim]
            if left < 0:
                mover.slot, mover.aim = end.onward[choice], aim
                return


@inner_kernel
def _eat(state: Record, setup: Record, maze: Record, place: int) -> None:
    eat_food(state, setup, maze, place)
    state.movers[HER].walked -= DOT_FRAMES * HER_SPEED
    for index in range(FRUIT if maze.is_pill[place] else 0):
        ghost = state.movers[index]
        if ghost.status != EYES:
            ghost.blue, ghost.aim = True, draw_below(ghost, CHASING)
        if ghost.status == OUT:
            ghost.slot, ghost.came_by = maze.slots[ghost.slot].opposite, -1


@inlined_kernel
def _move_her(state: Record, setup: Record, maze: Record, way: int) -> None:
    """Move her for one frame. She turns only at a node with that exit, while the stick is held that way."""
    her = state.movers[HER]
    here = maze.slots[her.slot]
    if way == here.facing ^ 2:
        her.slot, her.walked = here.opposite, min(her.walked, 0) - state.reversal_frames * HER_SPEED
        here = maze.slots[her.slot]
    her.walked += HER_SPEED
    if her.walked < 1:
        return
    her.walked -= 1
    slot = maze.leaving[here.node, way] if way >= 0 else -1
    slot = slot if slot >= 0 else maze.leaving[here.node, here.facing]
    if slot >= 0:
        her.slot = slot + 1
        place = maze.food_at[maze.slots[her.slot].node]
        if place >= 0 and state.food[place]:
            _eat(state, setup, maze, place)


@inlined_kernel
def _steps_between(one: Record, other: Record) -> float:
    """Return the steps between two slots as if there were no walls, which is right for those that touch."""
    across = abs(one.x - other.x)
    return float(min(across, _WIDTH - across) + abs(one.y - other.y) + 0.5)


@inner_kernel
def _eat_ghost(state: Record, setup: Record, maze: Record, index: int) -> None:
    ghost = state.movers[index]
    meet_ghost(state, setup, index)
    ghost.homing = int(maze.to_door[maze.slots[ghost.slot].node] / EYES_SPEED)
    ghost.wait = ghost.homing + int(PEN_FRAMES * (0.5 + draw(ghost)))
    _enter_at(ghost, maze, maze.door)


@inlined_kernel
def atari_frame(state: Record, setup: Record, maze: Record, way: int) -> None:
    """Play one frame with the stick held that way."""
    _move_her(state, setup, maze, way)
    if state.edible_ticks:
        count_edible_time(state, 2)
    her, fruit, models = maze.slots[state.movers[HER].slot], state.movers[FRUIT], setup.models
    if fruit.status == GONE and state.fruits < 2 and state.eaten >= setup.fruit_dots[state.fruits]:
        _enter_at(fruit, maze, maze.tunnels[0])
        fruit.status, fruit.wait, state.fruits = OUT, 0, state.fruits + 1
        count_luck(state, setup)
    for index in range(HER):
        mover, model = state.movers[index], models[level_row(state.level), index]
        if mover.status == OUT and state.phase == PLAYING:
            speed = ghost_speed(model, maze.slots[mover.slot])
            mover.walked += min(EDIBLE_SPEED, speed) if mover.blue else speed
            if mover.walked >= 1:
                if mover.slot == maze.slots[mover.slot].end:
                    _take_exit(state, maze, model, mover)
                mover.slot, mover.walked = mover.slot + 1, mover.walked - 1
            steps = _steps_between(her, maze.slots[mover.slot])
            if index == FRUIT:
                mover.wait += 1
                if steps < _EATING_STEPS:
                    eat_fruit(state, setup)
                elif mover.wait >= _FRUIT_FRAMES:
                    mover.status = GONE
            elif mover.blue and steps < _EATING_STEPS:
                _eat_ghost(state, setup, maze, index)
            elif not mover.blue and steps < state.catch_steps:
                meet_ghost(state, setup, index)
        elif WAITING <= mover.status <= EYES:
            mover.wait, mover.homing = mover.wait - 1, mover.homing - 1
            mover.status = EYES if mover.homing > 0 else WAITING if mover.wait > 0 else OUT
