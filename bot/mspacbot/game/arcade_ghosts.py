"""How the arcade's ghosts choose their way and move, in the maze and in the pen.

A mover's x and y are those of one pixel, which is (3, 4) within a tile when it is at that tile's centre.
"""

from mspacbot.compiled import inlined_kernel, inner_kernel
from mspacbot.game.setup import SLOW
from mspacbot.game.state import (
    BLUE_SPEED,
    CYAN,
    ENTERING,
    EYES,
    FRUIT,
    GHOST_SPEED,
    HER,
    LEAVING,
    ORANGE,
    OUT,
    PINK,
    RED,
    TUNNEL_SPEED,
    UNDECIDED,
    WAITING,
    Record,
    draw_below,
)
from mspacbot.maze import DOWN, LEFT, RIGHT, UP

DOOR_X, DOOR_Y, PEN_TOP, PEN_BOTTOM = 111, 116, 136, 144
_SHARED_DOTS = (0, 7, 17, 32)


@inlined_kernel
def across(way: int) -> int:
    return (way & 1) * (2 - way)


@inlined_kernel
def down(way: int) -> int:
    return (~way & 1) * (way - 1)


@inlined_kernel
def tile_of(mover: Record) -> int:
    return int(mover.y >> 3 << 5 | mover.x >> 3)


@inlined_kernel
def is_at_centre(mover: Record) -> bool:
    return bool((mover.x & 7 == 3) & (mover.y & 7 == 4))


@inlined_kernel
def next_tile(mover: Record) -> tuple[int, int]:
    """Return the column and row of the first tile whose centre the mover has not yet left."""
    column = mover.x - 3 + 7 * (mover.heading == RIGHT) >> 3
    return column & 31, mover.y - 4 + 7 * (mover.heading == DOWN) >> 3


@inlined_kernel
def move_pixel(mover: Record) -> None:
    mover.x, mover.y = mover.x + across(mover.heading) & 255, mover.y + down(mover.heading)


@inlined_kernel
def pixels_due(state: Record, mover: Record, speed: int) -> int:
    """Return the pixels that the mover goes in this tick, and advance its pattern for that speed."""
    tick = int(mover.ticks[speed & 7])
    mover.ticks[speed & 7] = tick + 1 & 31
    return int(state.figures.patterns[speed & 7] >> 2 * tick & 3)


@inlined_kernel
def home_x(index: int) -> int:
    return DOOR_X + 16 * (index == ORANGE) - 16 * (index == CYAN)


@inlined_kernel
def _corner(state: Record, index: int) -> tuple[int, int]:
    if index >= CYAN:
        return 27 * (index == CYAN), 34
    corner = draw_below(state.movers[index], 4)
    return (25, 2, 27, 14 * (state.figures.maze == 2))[corner], -1 if corner < 2 else 34


@inlined_kernel
def _target(state: Record, index: int, column: int, row: int) -> tuple[int, int]:
    """Return the tile for which a ghost makes, when its next tile is at that column and row."""
    if state.movers[index].status == EYES:
        return DOOR_X >> 3, DOOR_Y >> 3
    if state.mode_clock < state.figures.scatter_frames and not (index == RED and state.fast_red):
        return _corner(state, index)
    her = state.movers[HER]
    x, y = (her.x + 16 >> 3 & 31) - 2 + state.target_error[0], (her.y >> 3) + state.target_error[1]
    ahead_x, ahead_y = across(her.heading) - (her.heading == UP), down(her.heading)
    if index == PINK:
        return x + 4 * ahead_x, y + 4 * ahead_y
    if index == CYAN:
        red_x, red_y = next_tile(state.movers[RED])
        return 2 * (x + 2 * ahead_x) - ((red_x + 2 & 31) - 2), 2 * (y + 2 * ahead_y) - red_y
    if index == ORANGE and (x - column) ** 2 + (y - row) ** 2 < 64:
        return _corner(state, index)
    return x, y


@inner_kernel
def choose_turn(state: Record, maze: Record, index: int) -> None:
    """Choose a ghost's exit from its next tile. It never chooses to turn back."""
    ghost = state.movers[index]
    column, row = next_tile(ghost)
    exits = maze.exits[row << 5 | column] & 15 & ~(1 << (ghost.heading ^ 2))
    if not exits & exits - 1:
        ghost.turn = (exits >> 1) - (exits >> 3)
    elif ghost.blue and ghost.status == OUT:
        ghost.turn = draw_below(ghost, 4)
        while not exits >> ghost.turn & 1:
            ghost.turn = ghost.turn + 1 & 3
    else:
        (x, y), least = _target(state, index, column, row), 1 << 30
        for way in (UP, LEFT, DOWN, RIGHT):
            distance = (column + across(way) - x) ** 2 + (row + down(way) - y) ** 2
            if exits >> way & 1 and distance < least:
                ghost.turn, least = way, distance


@inlined_kernel
def advance(state: Record, maze: Record, index: int) -> None:
    """Move a ghost that is in the maze by one pixel. It turns, or reverses, only at a tile's centre."""
    ghost = state.movers[index]
    if is_at_centre(ghost):
        if ghost.turn == UNDECIDED:
            choose_turn(state, maze, index)
        can_reverse = ghost.reverses and maze.exits[tile_of(ghost)] >> (ghost.heading ^ 2) & 1
        ghost.heading = ghost.heading ^ 2 if can_reverse else ghost.turn
        ghost.turn, ghost.reverses = UNDECIDED, False
    move_pixel(ghost)


@inlined_kernel
def move_ghost(state: Record, maze: Record, index: int) -> None:
    """Play one tick for a ghost that is OUT."""
    ghost, speed = state.movers[index], GHOST_SPEED
    if ghost.wait:
        ghost.wait -= 1
        return
    if index == RED:
        if state.fast_red < 2 and state.eaten >= state.figures.fast_red_dots[state.fast_red]:
            state.fast_red += state.movers[ORANGE].status != WAITING
        speed += state.fast_red
    if state.figures.slow_tunnels and maze.exits[tile_of(ghost)] & SLOW:
        pixels = pixels_due(state, ghost, TUNNEL_SPEED)
    else:
        pixels = pixels_due(state, ghost, BLUE_SPEED if ghost.blue else speed)
    for _ in range(pixels):
        advance(state, maze, index)


@inner_kernel
def move_eyes(state: Record, maze: Record, index: int) -> None:
    """Play one tick for an eaten ghost, which moves a pixel in each."""
    ghost = state.movers[index]
    if ghost.status == EYES:
        advance(state, maze, index)
        if ghost.x == DOOR_X and ghost.y == DOOR_Y:
            ghost.status = ENTERING
        return
    ghost.heading = DOWN if ghost.y < PEN_BOTTOM else LEFT if ghost.x > home_x(index) else RIGHT
    move_pixel(ghost)
    if ghost.x == home_x(index) and ghost.y >= PEN_BOTTOM:
        ghost.status, ghost.blue, ghost.heading = LEAVING if index == RED else WAITING, False, UP


@inner_kernel
def move_in_pen(ghost: Record) -> None:
    """Move a ghost in the pen by one pixel: up and down while it waits, and then out by the door."""
    if ghost.status == WAITING:
        ghost.heading = DOWN if ghost.y <= PEN_TOP else UP if ghost.y >= PEN_BOTTOM else ghost.heading
    else:
        ghost.heading = UP if ghost.x == DOOR_X else LEFT if ghost.x > DOOR_X else RIGHT
    move_pixel(ghost)
    if ghost.y <= DOOR_Y:
        ghost.status, ghost.heading, ghost.turn = OUT, LEFT, LEFT


@inlined_kernel
def first_waiting(state: Record) -> int:
    """Return the ghost that is next to leave the pen, or -1."""
    for index in range(PINK, FRUIT):
        if state.movers[index].status == WAITING:
            return index
    return -1


@inlined_kernel
def count_dot(state: Record) -> None:
    state.idle_frames = -1
    if state.shared_dots >= 0:
        state.shared_dots += 1
    elif state.movers[ORANGE].status == WAITING:
        state.movers[first_waiting(state)].pen_dots += 1


@inner_kernel
def release_if_due(state: Record, index: int) -> None:
    """Let a waiting ghost go once enough dots have been counted."""
    ghost = state.movers[index]
    if state.shared_dots < 0:
        ghost.status = LEAVING if ghost.pen_dots >= state.figures.pen_dots[index] else WAITING
    elif state.shared_dots == _SHARED_DOTS[index]:
        if index == ORANGE:  # His own count takes over, and from level 3 it lets him go at once.
            state.shared_dots = -1
        else:
            ghost.status = LEAVING
