"""One frame of the arcade game, pixel by pixel. docs/game.md states the rules and their source."""

from mspacbot.compiled import inlined_kernel, inner_kernel
from mspacbot.editions.arcade.facts import PILL_PAUSE_TICKS
from mspacbot.game.arcade_ghosts import (
    DOOR_X,
    DOOR_Y,
    across,
    choose_turn,
    count_dot,
    down,
    first_waiting,
    home_x,
    is_at_centre,
    move_eyes,
    move_ghost,
    move_in_pen,
    move_pixel,
    pixels_due,
    release_if_due,
    tile_of,
)
from mspacbot.game.scoring import count_edible_time, count_luck, draw_prize, eat_food, eat_fruit, meet_ghost
from mspacbot.game.state import (
    ENTERING,
    EYES,
    FRUIT,
    GHOST_EATEN,
    GONE,
    HER,
    HER_PILL_SPEED,
    HER_SPEED,
    LEAVING,
    OUT,
    PINK,
    PLAYING,
    RED,
    UNDECIDED,
    WAITING,
    Record,
    draw_below,
)
from mspacbot.maze import DOWN, LEFT, RIGHT, UP

CHASE_FRAMES = 1200
"""The frames from the end of scatter mode until the ghosts reverse for the second time."""
_START_Y, _PEN_Y = 212, 140
_FRUIT_STAY_FRAMES, _FRUIT_MOST_FRAMES = 900, 1800


@inner_kernel
def begin_arcade_life(state: Record, after_death: bool) -> None:
    for index in range(HER + 1):
        mover = state.movers[index]
        mover.x, mover.y, mover.heading, mover.turn = DOOR_X, DOOR_Y, LEFT, LEFT
        mover.reverses, mover.pen_dots = False, mover.pen_dots * after_death
        if PINK <= index < FRUIT:
            mover.x, mover.y, mover.status = home_x(index), _PEN_Y, WAITING
            mover.heading = DOWN if index == PINK else UP
        for speed in range(len(mover.ticks)):
            mover.ticks[speed] = 0
    state.movers[HER].y, state.shared_dots = _START_Y, 0 if after_death else -1
    state.mode_clock = state.fast_red = state.idle_frames = 0


@inlined_kernel
def reverse_ghosts(state: Record) -> None:
    for index in range(FRUIT):
        state.movers[index].reverses = True


@inner_kernel
def eat_in_arcade(state: Record, setup: Record, maze: Record, place: int) -> None:
    eat_food(state, setup, maze, place)
    count_dot(state)
    state.movers[HER].wait = PILL_PAUSE_TICKS if maze.is_pill[place] else state.figures.dot_ticks
    if maze.is_pill[place]:
        reverse_ghosts(state)
        for index in range(FRUIT):
            state.movers[index].blue = True
    fruit = state.movers[FRUIT]
    if fruit.status == GONE and state.eaten in (setup.fruit_dots[0], setup.fruit_dots[1]):
        draw_prize(state, setup)
        count_luck(state, setup)
        mouth = maze.points[maze.tunnels[draw_below(fruit, 2)]]
        fruit.status, fruit.wait, fruit.heading = OUT, 0, LEFT if draw_below(fruit, 2) else RIGHT
        fruit.x, fruit.y = int(mouth[0]) + 8 * across(fruit.heading), int(mouth[1]) + 1


@inlined_kernel
def _move_her(state: Record, setup: Record, maze: Record, way: int) -> None:
    """Move her one pixel. She turns anywhere in a tile with that exit, and cuts the corner diagonally."""
    her = state.movers[HER]
    exits, off_x, off_y = maze.exits[tile_of(her)], 3 - (her.x & 7), 4 - (her.y & 7)
    if way >= 0 and exits >> way & 1:
        her.heading = way
    elif not exits >> her.heading & 1 and off_x * across(her.heading) + off_y * down(her.heading) <= 0:
        return
    move_pixel(her)
    if her.heading & 1:
        her.y += (off_y > 0) - (off_y < 0)
    else:
        her.x += (off_x > 0) - (off_x < 0)
    place = maze.food_in_tile[tile_of(her)]
    if place >= 0 and state.food[place]:
        eat_in_arcade(state, setup, maze, place)


@inner_kernel
def _move_fruit(state: Record, setup: Record, maze: Record) -> None:
    """Move the fruit to the pen, round it and out again. The real game uses fixed paths for this."""
    fruit, her = state.movers[FRUIT], state.movers[HER]
    fruit.wait += 1
    leaves = fruit.wait > _FRUIT_STAY_FRAMES
    if fruit.wait & 1:
        if is_at_centre(fruit):
            steps, back, least = maze.to_tunnel if leaves else maze.to_door, fruit.heading ^ 2, 1 << 30
            for way in range(4):
                if way != back and maze.exits[tile_of(fruit)] >> way & 1:
                    onward = steps[maze.node_at[fruit.y + 8 * down(way), fruit.x + 8 * across(way) & 255]]
                    if onward < least:
                        fruit.heading, least = way, onward
        move_pixel(fruit)
    if abs(fruit.x - her.x) <= 3 and abs(fruit.y - her.y) <= 3:
        eat_fruit(state, setup)
    elif (leaves and 228 <= fruit.x < 252) or fruit.wait > _FRUIT_MOST_FRAMES:
        fruit.status = GONE


@inlined_kernel
def _touched_ghost(state: Record) -> int:
    """Return a ghost in her tile or, under a pill, one that is 0 to 3 pixels left of and below her."""
    her, touched = state.movers[HER], -1
    for index in range(FRUIT):
        ghost = state.movers[index]
        if (tile_of(ghost) == tile_of(her)) & (ghost.status == OUT):
            touched = index
    for index in range(FRUIT if state.edible_ticks and touched < 0 else 0):
        ghost = state.movers[index]
        if ghost.status <= LEAVING and 0 <= her.x - ghost.x <= 3 and 0 <= ghost.y - her.y <= 3:
            touched = index
    return touched


@inlined_kernel
def move_all_eyes(state: Record, maze: Record) -> None:
    """Move the eaten ghosts, which go on even while the game pauses to show another ghost's points."""
    for index in range(FRUIT):
        is_shown_as_points = state.phase == GHOST_EATEN and index == state.last_eaten
        if EYES <= state.movers[index].status <= ENTERING and not is_shown_as_points:
            move_eyes(state, maze, index)


@inlined_kernel
def _tick(state: Record, setup: Record, maze: Record, way: int, all_out: bool) -> None:
    her = state.movers[HER]
    if not all_out:
        move_all_eyes(state, maze)
    touched = _touched_ghost(state)
    if touched >= 0:
        meet_ghost(state, setup, touched)
        return
    if her.wait:
        her.wait -= 1
    else:
        for _ in range(pixels_due(state, her, HER_PILL_SPEED if state.edible_ticks else HER_SPEED)):
            _move_her(state, setup, maze, way)
    for index in (RED, 1, 2, 3):
        if state.movers[index].status == OUT:
            move_ghost(state, maze, index)
    if state.edible_ticks:
        count_edible_time(state, 1)
    for index in range(PINK, PINK if all_out else FRUIT):
        if state.movers[index].status == WAITING:
            release_if_due(state, index)


@inlined_kernel
def arcade_frame(state: Record, setup: Record, maze: Record, way: int) -> None:
    """Play one frame, which is two ticks, with the stick held that way."""
    movers, figures = state.movers, state.figures
    all_out = movers[0].status | movers[1].status | movers[2].status | movers[3].status == OUT
    for _ in range(2):
        _tick(state, setup, maze, way, all_out)
        if state.phase != PLAYING:
            return
    state.idle_frames += 1
    if state.idle_frames >= figures.idle_frames:
        state.idle_frames = 0
        first = first_waiting(state)
        if first >= 0:
            movers[first].status = LEAVING
    for index in range(FRUIT):
        if movers[index].status in (LEAVING, WAITING):
            if state.played & 1:
                move_in_pen(movers[index])
        elif movers[index].turn == UNDECIDED and movers[index].status in (OUT, EYES):
            choose_turn(state, maze, index)
    if not state.edible_ticks and state.mode_clock < figures.scatter_frames + CHASE_FRAMES:
        state.mode_clock += 1
        if state.mode_clock - figures.scatter_frames in (0, CHASE_FRAMES):
            reverse_ghosts(state)
    if movers[FRUIT].status == OUT:
        _move_fruit(state, setup, maze)
