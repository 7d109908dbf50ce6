"""Step a game by one frame, through its lives, levels and pauses."""

from mspacbot.compiled import inner_kernel
from mspacbot.editions.atari.facts import HER_SPEED
from mspacbot.game.arcade import arcade_frame, begin_arcade_life, move_all_eyes
from mspacbot.game.atari import atari_frame, begin_atari_life
from mspacbot.game.scoring import draw_prize
from mspacbot.game.setup import level_row
from mspacbot.game.state import (
    FRUIT,
    GAME_OVER,
    GHOST_EATEN,
    GONE,
    HER,
    LEVEL_CHANGE,
    LIFE_LOST,
    OUT,
    PLAYING,
    READY,
    Record,
    Records,
    draw,
    draw_below,
    reseed,
)

_SPARE_LIVES = 2


@inner_kernel
def begin_life(state: Record, setup: Record, after_death: bool) -> None:
    state.phase, state.pause, state.edible_ticks = READY, setup.ready_pause, 0
    for index in range(HER + 1):
        mover = state.movers[index]
        mover.status, mover.blue, mover.wait = GONE if index == FRUIT else OUT, False, 0
    if setup.arcade:
        begin_arcade_life(state, after_death)
    else:
        begin_atari_life(state, setup.mazes[state.figures.maze])


@inner_kernel
def begin_level(state: Record, setup: Record, level: int) -> None:
    state.level, state.figures, state.eaten, state.fruits = level, setup.levels[level_row(level)], 0, 0
    for place in range(len(state.food)):
        state.food[place] = place < setup.mazes[state.figures.maze].food_count
    draw_prize(state, setup)
    begin_life(state, setup, False)


@inner_kernel
def begin_game(states: Records, index: int, setups: Records, seed: int, level: int) -> None:
    """Put the start of a game into `states[index]`. Its phase is READY."""
    state = states[index]
    reseed(state, seed)
    her = state.movers[HER]
    state.frame = state.played = state.scored_at = state.score = state.deaths = state.luck = 0
    state.lives, state.reversal_frames = _SPARE_LIVES, 1 + 2 * draw(her)
    state.catch_steps, state.unseen_steps = 5 + draw_below(her, 2), 1 + draw_below(her, 4)
    begin_level(state, setups[0], level)


@inner_kernel
def _pause_frame(state: Record, setup: Record) -> None:
    for _ in range(2 if setup.arcade and state.phase == GHOST_EATEN else 0):
        move_all_eyes(state, setup.mazes[state.figures.maze])
    state.pause -= 1
    if state.pause > 0:
        return
    if state.phase == LEVEL_CHANGE:
        begin_level(state, setup, state.level + 1)
    elif state.phase != LIFE_LOST:
        state.phase = PLAYING
    elif state.lives:
        state.lives -= 1
        begin_life(state, setup, True)
    else:
        state.phase = GAME_OVER


@inner_kernel
def step(state: Record, setup: Record, way: int) -> None:
    """Play one frame with the stick held that way, or NOWHERE."""
    if state.phase == PLAYING:
        state.frame, state.played = state.frame + 1, state.played + 1
        if setup.arcade:
            arcade_frame(state, setup, setup.mazes[state.figures.maze], way)
        else:
            atari_frame(state, setup, setup.mazes[state.figures.maze], way)
    elif state.phase != GAME_OVER:
        state.frame += 1
        state.played += state.phase == GHOST_EATEN and not setup.arcade  # The Atari's pause cannot be seen.
        _pause_frame(state, setup)


@inner_kernel
def hold_up(state: Record, setup: Record, index: int, frames: int) -> None:
    """Make her or a ghost stand still for about that long, for a search that doubts the game's timing."""
    if setup.arcade:
        state.movers[index].wait += 2 * frames
    else:
        state.movers[index].walked -= HER_SPEED * frames


@inner_kernel
def step_first(states: Records, setups: Records, way: int, frames: int) -> int:
    """Step the first of `states`, for a caller in Python. Returns the points that it won."""
    score = states[0].score
    for _ in range(frames):
        step(states[0], setups[0], way)
    return int(states[0].score - score)
