"""The state of a game: one record of fixed size, with its own random generators. A copy is an assignment."""

from typing import Any

from numpy.typing import NDArray

from mspacbot.compiled import inlined_kernel, nested, record_type

Record = Any
Records = NDArray[Any]

MOST_FOOD = 256
RED, PINK, CYAN, ORANGE, FRUIT, HER = range(6)
"""The rows of `movers`, who are all that move. On the Atari the ghosts follow `Edition.ghost_names`."""

OUT, LEAVING, WAITING, EYES, ENTERING, GONE = range(6)
"""A mover is in the maze, leaving the pen, waiting in it, eaten, eaten and entering the pen, or absent."""

READY, PLAYING, GHOST_EATEN, LIFE_LOST, LEVEL_CHANGE, GAME_OVER = range(6)

HER_SPEED, HER_PILL_SPEED, GHOST_SPEED, FAST_SPEED, FASTER_SPEED, BLUE_SPEED, TUNNEL_SPEED = range(7)
UNDECIDED = -1
AIMS = 6
"""An Atari ghost makes for one of the four corners, or for her, or it roams."""

FIGURES = record_type(
    maze="i2",
    edible_frames="i2",
    # The arcade game counts in ticks, of which a frame has two.
    patterns=("i8", (7,)),  # for each speed, the pixels moved in each of 32 ticks, in two bits each
    dot_ticks="i2",  # the ticks for which a dot stops her
    slow_tunnels="?",
    scatter_frames="i2",
    fast_red_dots=("i2", (2,)),  # the meals after which red reaches each of his two stages
    pen_dots=("i2", (4,)),  # the dots that each ghost waits for in the pen
    idle_frames="i2",  # After this long without a meal, the next ghost leaves the pen.
)
"""The speeds and times of one level. They differ in the speed-up set and with the hard switch."""

MOVER = record_type(
    status="i1",
    blue="?",
    random="u4",  # the state of its own generator, so that no mover's draws depend on another's
    wait="i2",  # ticks for which she is stopped; frames until an Atari ghost is out; the fruit's age
    # The arcade game's movers are at whole pixels.
    x="i2",
    y="i2",
    heading="i1",
    turn="i1",  # the exit that it has chosen from the next tile, or UNDECIDED
    reverses="?",  # It will turn back at the next tile's centre.
    pen_dots="i2",  # the dots that it has counted in the pen
    ticks=("u1", (7,)),  # its place in each speed's pattern
    # The Atari's movers are in the slots of the maze's lanes.
    slot="i2",
    came_by="i2",  # the last slot of the lane before, or -1
    walked="f4",  # steps beyond the slot
    homing="i2",  # frames until its eyes reach the pen
    aim="i1",
)

STATE = record_type(
    movers=nested(MOVER, 6),
    figures=nested(FIGURES),
    food=("u1", (MOST_FOOD,)),  # 1 for each of the board's dots and pills that is left
    frame="i4",
    played="i4",  # frames in which she could move
    scored_at="i4",  # the value of `played` at the last point
    score="i4",
    level="i2",
    lives="i2",  # spare ones
    deaths="i2",
    phase="i1",
    pause="i2",  # frames until the phase ends, unless it is PLAYING
    eaten="i2",  # dots and pills, on this level
    prize="i1",  # which fruit is out or comes next, from 0
    fruits="i1",  # the number that have come on this level
    luck="i4",  # points beyond the mean that the draws of fruit have put on offer
    edible_ticks="i2",
    ghosts_eaten="i1",  # the number since the last pill
    last_eaten="i1",  # the ghost whose points are shown
    target_error=("i1", (2,)),  # tiles by which arcade ghosts misplace her, where a search doubts the rules
    # The arcade game's clock and counters.
    mode_clock="i2",
    fast_red="i1",  # the red ghost's stage of speed, from 0 to 2
    shared_dots="i2",  # the pen's count since a death, or -1 while each ghost counts for itself
    idle_frames="i2",
    # What is only roughly known of the Atari game is drawn for each game, so that rules cannot lean on it.
    reversal_frames="f4",  # the frames that she loses in turning back
    catch_steps="i1",  # a ghost that is nearer than this catches her
    unseen_steps="i1",  # A flickering ghost's turn does not show for this many steps.
    odds=("f4", (4, AIMS)),  # working space for an Atari ghost's turn
)


@inlined_kernel
def draw(mover: Record) -> float:
    """Return a number from 0 up to 1, by a linear congruential generator whose output is scrambled."""
    mover.random = (int(mover.random) * 747796405 + 1013904223) & 0xFFFFFFFF
    bits = int(mover.random)
    return ((bits ^ bits >> 15) * 277803737 & 0xFFFFFFFF) / 2**32


@inlined_kernel
def draw_below(mover: Record, count: int) -> int:
    return int(draw(mover) * count)


@inlined_kernel
def reseed(state: Record, seed: int) -> None:
    """Give every mover a new generator. The seed is from 0 to 2**31 - 1."""
    her = state.movers[HER]
    her.random = seed
    for index in range(HER):
        state.movers[index].random = int(draw(her) * 2**32)
