"""Correct a state from what a picture shows.

An arcade state has first been stepped to that picture's frame, so it is changed only where it is wrong.
"""

from mspacbot.compiled import inlined_kernel, inner_kernel, kernel, record_type
from mspacbot.game.arcade import CHASE_FRAMES, eat_in_arcade
from mspacbot.game.arcade_ghosts import (
    DOOR_X,
    PEN_TOP,
    across,
    advance,
    down,
    home_x,
    is_at_centre,
    next_tile,
    pixels_due,
    tile_of,
)
from mspacbot.game.atari import PEN_FRAMES
from mspacbot.game.atari_turns import CHASING
from mspacbot.game.sightings import BEYOND, BLUE, HEADING, LOOK, NODE, STATUS, Sightings, X, Y
from mspacbot.game.state import (
    BLUE_SPEED,
    ENTERING,
    EYES,
    FRUIT,
    GHOST_SPEED,
    GONE,
    HER,
    HER_SPEED,
    LEAVING,
    OUT,
    RED,
    UNDECIDED,
    WAITING,
    Record,
    Records,
    draw,
    draw_below,
)
from mspacbot.maze import DOWN, LEFT, NOWHERE, RIGHT, UP
from mspacbot.model import Nodes

EVIDENCE = record_type(
    last_places=("i2", (6, 2)),  # where each mover was, one picture ago
    key="i1",  # the key that acts on her
    stalled="i4",  # pictures in a row in which she has stood still against the forecast
    eyes_foretell="?",  # a ghost has been seen to look into a turn before taking it, as some ports' never do
    reversed_at=("i4", (4,)),  # when each ghost last turned back unforeseen, by the state's `played`
    lead=("f4", (4,)),  # pixels by which each ghost has lately outrun its forecast
    wrong_turns="f4",  # a fading count of the turns of chasing ghosts that were forecast wrongly
    most_wrong_turns="f4",  # its highest value, which fades over minutes
)
_SPRITE, _SCREEN = 14, 224
_STALLED_PICTURES = 3  # A dot that stops her a frame early or late makes fewer than this.
_TOGETHER_FRAMES = 16  # All ghosts reverse within this time of a change of mode.
_LEAD_FADING, _STAGE_LEAD = 1 - 1 / 64, 2.6  # Each stage of fast red gains 4 pixels in 64 frames.
_TURNS_FADING, _MOST_TURNS_FADING = 1 - 1 / 1500, 1 - 1 / 15_000


@inlined_kernel
def _offset(mover: Record, x: int, y: int) -> tuple[int, int]:
    return (x - mover.x + 128 & 255) - 128, y - mover.y


@inlined_kernel
def _gap(mover: Record, x: int, y: int) -> int:
    off_x, off_y = _offset(mover, x, y)
    return abs(off_x) + abs(off_y)


@inlined_kernel
def _doubtful_pixels(rows: Sightings, index: int) -> int:
    """Return the pixels by which a sprite may be misread, because others cover it or it leaves the screen."""
    row, pixels = rows[index], 0
    edge = 7 if index < FRUIT else 3  # Her red bow, half off the screen, can be taken for the red ghost.
    if not edge < row[X] < _SCREEN - 1 - edge:
        return 24
    for other in range(FRUIT):
        apart = max(abs(rows[other, X] - row[X]), abs(rows[other, Y] - row[Y]))
        if other != index and apart < _SPRITE and row[LOOK] == NOWHERE:
            pixels = max(pixels, 8 if apart < 4 else 4 if row[BLUE] else 1)
    return max(pixels, 5 if row[STATUS] >= EYES or index == FRUIT else 0 if 7 < row[X] < _SCREEN - 8 else 2)


@inner_kernel
def _put_in_corridor(mover: Record, maze: Record, row: Sightings, last: Records) -> None:
    """Put a mover on the middle line that is nearest to where it is seen, and work out its heading."""
    mover.x, mover.y = int(row[X]) & 255, int(row[Y]) + 1
    if not maze.exits[tile_of(mover)] & 15:
        mover.x, mover.y = int(maze.points[int(row[NODE]), 0]), int(maze.points[int(row[NODE]), 1]) + 1
    exits, off_x, off_y = maze.exits[tile_of(mover)], (mover.x & 7) - 3, (mover.y & 7) - 4
    sideways, upright = RIGHT if off_x > 0 else LEFT, DOWN if off_y > 0 else UP
    pixels_across, pixels_down = abs(off_x) * (exits >> sideways & 1), abs(off_y) * (exits >> upright & 1)
    outward = sideways if pixels_across >= pixels_down else upright
    mover.x -= 0 if pixels_across and outward == sideways else off_x
    mover.y -= 0 if pixels_down and outward == upright else off_y
    back_x, back_y = _offset(mover, last[0], last[1])
    best = -1
    for way in range(4):
        if exits >> (way ^ 2) & 1 if is_at_centre(mover) else way & 1 == outward & 1:
            came = 0 < -back_x * across(way) - back_y * down(way) <= 4
            signs = 4 * (way == row[LOOK] and not is_at_centre(mover)) + 3 * came + 2 * (way == row[HEADING])
            if signs + (way == outward) > best:
                mover.heading, best = way, signs + (way == outward)
    mover.turn = UNDECIDED


@inlined_kernel
def _nudge(state: Record, maze: Record, index: int, x: int, y: int) -> int:
    """Move a ghost a pixel along its way or back, towards where it is seen. Returns 1, 0 or -1."""
    ghost = state.movers[index]
    off_x, off_y = _offset(ghost, x, y)
    onward = ghost.heading
    if is_at_centre(ghost) and (ghost.reverses or ghost.turn != UNDECIDED):
        onward = ghost.heading ^ 2 if ghost.reverses else ghost.turn
    if off_x * across(onward) + off_y * down(onward) > 0:
        advance(state, maze, index)
        return 1
    if off_x * across(ghost.heading) + off_y * down(ghost.heading) >= 0:
        return 0
    ghost.x, ghost.y = ghost.x - across(ghost.heading) & 255, ghost.y - down(ghost.heading)
    if is_at_centre(ghost):
        ghost.turn = ghost.heading
    return -1


@inner_kernel
def _shift_pattern(state: Record, index: int) -> float:
    """Skip a tick of a ghost's speed pattern, since an error may mean that the pattern is out of step.

    Returns the pixels by which the skip will put the forecast ahead of the pattern's mean speed.
    """
    ghost, whole_pattern = state.movers[index], 0
    speed = BLUE_SPEED if ghost.blue else GHOST_SPEED + state.fast_red * (index == RED)
    for _ in range(32):
        whole_pattern += pixels_due(state, ghost, speed)
    return whole_pattern / 32 - pixels_due(state, ghost, speed)


@inner_kernel
def _notice_reversal(state: Record, evidence: Record, index: int) -> None:
    """Set the mode clock when two ghosts turn back together without a pill, which shows a change of mode."""
    evidence.reversed_at[index], first = state.played, state.figures.scatter_frames
    together = 0
    for other in range(FRUIT):
        together += state.played - evidence.reversed_at[other] < _TOGETHER_FRAMES
    has_just_changed = first <= state.mode_clock < first + 60
    if together == 2 and state.mode_clock < first + CHASE_FRAMES and not has_just_changed:
        state.mode_clock = first if state.mode_clock < first else first + CHASE_FRAMES


@inner_kernel
def _correct_in_pen(state: Record, index: int, status: int, x: int, y: int) -> None:
    ghost = state.movers[index]
    is_moving = y < PEN_TOP - 1 or abs(x - home_x(index)) > 1
    if status == WAITING and not is_moving and ghost.status != WAITING:
        if ghost.status == LEAVING and _gap(ghost, x, y) <= 9:
            return
        # It has not been let go after all, so the counters are put back to just before that.
        ghost.pen_dots, state.idle_frames = min(ghost.pen_dots, state.figures.pen_dots[index] - 1), 0
        status = LEAVING if index == RED else WAITING  # red never waits
    elif status == WAITING and is_moving:
        status = LEAVING
    if status != ghost.status or _gap(ghost, x, y) > 2:
        ghost.heading = DOWN if y > ghost.y else UP
        ghost.x = home_x(index) if status == WAITING else DOOR_X if y < PEN_TOP - 1 else x
        ghost.y, ghost.status = y, status


@inner_kernel
def _correct_ghost(state: Record, maze: Record, rows: Sightings, index: int, evidence: Record) -> None:
    ghost, row = state.movers[index], rows[index]
    status, x, y, slack = int(row[STATUS]), int(row[X]) & 255, int(row[Y]) + 1, _doubtful_pixels(rows, index)
    ghost.blue = row[BLUE] > 0 or (status >= EYES and ghost.blue)
    looks_as_expected = (status >= EYES) == (ghost.status >= EYES)
    if looks_as_expected and ghost.status != GONE and slack and _gap(ghost, x, y) <= slack:
        return
    if status in (WAITING, ENTERING):
        _correct_in_pen(state, index, status, x, y)
        return
    if ghost.status in (LEAVING, ENTERING) and looks_as_expected and _gap(ghost, x, y) < 3:
        return
    was_in_maze, heading = ghost.status in (OUT, EYES), ghost.heading
    chases = status == OUT and not ghost.blue and state.mode_clock >= state.figures.scatter_frames
    ghost.status = status
    if was_in_maze and 0 < _gap(ghost, x, y) <= slack + 3:
        # A wrong speed shows as one pixel at a time, and a greater error is a misreading.
        tells_speed = chases and not slack and _gap(ghost, x, y) == 1
        evidence.lead[index] += _nudge(state, maze, index, x, y) * tells_speed
        if not slack:
            evidence.lead[index] += _shift_pattern(state, index) * chases
    if not was_in_maze or _gap(ghost, x, y) > (slack + 2 if slack else 1):
        _put_in_corridor(ghost, maze, row, evidence.last_places[index])
        if was_in_maze and ghost.heading == heading ^ 2:
            if status == OUT and not (ghost.blue or ghost.reverses):
                _notice_reversal(state, evidence, index)
            ghost.reverses = False
        evidence.wrong_turns += chases and was_in_maze and ghost.heading != heading
    _read_turn(ghost, maze, int(row[LOOK]), evidence, chases)


@inner_kernel
def _read_turn(ghost: Record, maze: Record, look: int, evidence: Record, chases: bool) -> None:
    """Take a ghost's next turn from its eyes, except beside a tile's centre, where they are changing."""
    column, row = next_tile(ghost)
    to_go = _gap(ghost, 8 * column + 3, 8 * row + 4)
    if look in (NOWHERE, ghost.heading ^ 2) or not (
        1 <= to_go <= 6 and maze.exits[row << 5 | column] >> look & 1
    ):
        return
    evidence.eyes_foretell |= look != ghost.heading and 3 <= to_go <= 4 and look == ghost.turn
    if evidence.eyes_foretell:
        evidence.wrong_turns += chases and ghost.turn not in (look, UNDECIDED)
        ghost.turn = look


@inner_kernel
def _correct_fast_red(state: Record, evidence: Record) -> None:
    """Change red's stage of speed if he alone keeps outrunning his forecast, or falling behind it."""
    lead = evidence.lead[RED] - (evidence.lead[1] + evidence.lead[2]) / 2
    if lead > _STAGE_LEAD and state.fast_red < 2:
        state.fast_red, evidence.lead[RED] = state.fast_red + 1, 0
    elif lead < -_STAGE_LEAD and state.fast_red:
        state.fast_red, evidence.lead[RED] = state.fast_red - 1, 0
        state.figures.fast_red_dots[state.fast_red] = state.eaten + 5


@inner_kernel
def _correct_her(state: Record, maze: Record, rows: Sightings, evidence: Record) -> None:
    her, row = state.movers[HER], rows[HER]
    x, y, slack = int(row[X]) & 255, int(row[Y]) + 1, _doubtful_pixels(rows, HER)
    off_x, off_y = _offset(her, x, y)
    ahead = off_x * across(her.heading) + off_y * down(her.heading)
    back_x, back_y = _offset(her, evidence.last_places[HER, 0], evidence.last_places[HER, 1])
    moved = ahead - back_x * across(her.heading) - back_y * down(her.heading)
    evidence.stalled = (evidence.stalled + (ahead < 0)) * (moved == 0)
    if _gap(her, x, y) <= min(slack, 2 if slack < 24 else 24):
        return
    speed = HER_SPEED + (state.edible_ticks > 0)
    her.ticks[speed], her.wait = her.ticks[speed] + 1 & 31, her.wait * (ahead <= 0)
    if abs(ahead) == _gap(her, x, y) <= 2 and moved >= 0 and maze.exits[y >> 3 << 5 | x >> 3] & 15:
        to_centre = (3 - (x & 7)) * across(her.heading) + (4 - (y & 7)) * down(her.heading)
        if to_centre >= 0 or maze.exits[y >> 3 << 5 | x >> 3] >> her.heading & 1:
            her.x, her.y = x, y
    elif _gap(her, x, y) > 1:
        _put_in_corridor(her, maze, row, evidence.last_places[HER])
    if evidence.stalled >= _STALLED_PICTURES and evidence.key >= 0:
        her.heading = evidence.key  # Some ports turn her to a wall, where she stays until the key changes.


@inner_kernel
def _place_on_atari(state: Record, maze: Record, row: Sightings, index: int) -> None:
    """Put a mover where it is seen. Its aim and its time in the pen are hidden, and so are guessed."""
    mover, node, heading = state.movers[index], int(row[NODE]), int(row[HEADING])
    mover.status, mover.blue, mover.came_by = min(int(row[STATUS]), EYES), row[BLUE] > 0, -1
    mover.walked, mover.wait, mover.homing = row[BEYOND], 0, 0
    mover.aim = CHASING if index < FRUIT and not mover.blue and draw(mover) < 0.6 else draw_below(mover, 4)
    if mover.status != OUT:
        mover.homing = maze.to_door[node] + 1 if mover.status == EYES else 0
        mover.wait, node, heading = mover.homing + 1 + draw_below(mover, PEN_FRAMES), maze.door, LEFT
    mover.slot = maze.arriving[node, heading] if heading >= 0 else -1
    for turn in range(4):
        if mover.slot < 0:
            mover.slot = maze.leaving[node, max(heading, 0) + turn & 3]


@inner_kernel
def _correct_food(state: Record, setup: Record, maze: Record, dots: Nodes, pills: Nodes) -> None:
    """Take the food from the picture, except for the dots that her sprite covers."""
    her, next_dot, next_pill, left = state.movers[HER], 0, 0, 0
    for place in range(maze.food_count):
        node = maze.food_nodes[place]
        is_dot = next_dot < len(dots) and dots[next_dot] == node
        is_pill = next_pill < len(pills) and pills[next_pill] == node
        next_dot, next_pill = next_dot + is_dot, next_pill + is_pill
        if not setup.arcade or _gap(her, int(maze.points[node, 0]), int(maze.points[node, 1]) + 1) > 10:
            state.food[place] = is_dot or is_pill
        elif maze.is_pill[place] and state.food[place] and not is_pill:
            eat_in_arcade(state, setup, maze, place)
        left += state.food[place]
    state.eaten = maze.food_count - max(left, 1)


@kernel
def correct(
    states: Records, setups: Records, evidences: Records, rows: Sightings, dots: Nodes, pills: Nodes
) -> None:
    """Correct `states[0]`. The dots and the pills are nodes, in the order of the board's places."""
    state, setup, evidence = states[0], setups[0], evidences[0]
    maze = setup.mazes[state.figures.maze]
    if setup.arcade and rows[HER, STATUS] != GONE:
        _correct_her(state, maze, rows, evidence)
    _correct_food(state, setup, maze, dots, pills)
    for index in range(HER + 1):
        mover, row = state.movers[index], rows[index]
        if row[STATUS] == GONE:
            mover.status = GONE if index == FRUIT or (index < FRUIT and not setup.arcade) else mover.status
        elif not setup.arcade:
            _place_on_atari(state, maze, row, index)
        elif index < FRUIT:
            _correct_ghost(state, maze, rows, index, evidence)
            evidence.lead[index] *= _LEAD_FADING
        elif index == FRUIT and (mover.status == GONE or _gap(mover, int(row[X]), int(row[Y]) + 1) > 5):
            mover.wait, mover.status = mover.wait * (mover.status == OUT), OUT
            evidence.last_places[index, 0] = evidence.last_places[index, 1] = (
                0  # Its bouncing hides its heading.
            )
            _put_in_corridor(mover, maze, row, evidence.last_places[index])
        evidence.last_places[index, 0], evidence.last_places[index, 1] = mover.x, mover.y
    _correct_fast_red(state, evidence)
    evidence.wrong_turns *= _TURNS_FADING
    evidence.most_wrong_turns = max(evidence.most_wrong_turns * _MOST_TURNS_FADING, evidence.wrong_turns)
