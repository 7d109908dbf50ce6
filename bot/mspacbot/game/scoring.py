"""What eating and being caught do, which is the same in both editions."""

from mspacbot.compiled import inlined_kernel, inner_kernel
from mspacbot.game.state import (
    EYES,
    FRUIT,
    GHOST_EATEN,
    GONE,
    HER,
    LEVEL_CHANGE,
    LIFE_LOST,
    Record,
    draw_below,
)
from mspacbot.model import DOT_POINTS, FIRST_GHOST_POINTS, PILL_POINTS

_BONUS_SCORE = 10_000


@inlined_kernel
def _add_points(state: Record, points: int) -> None:
    state.lives += state.score < _BONUS_SCORE <= state.score + points
    state.score, state.scored_at = state.score + points, state.played


@inlined_kernel
def eat_food(state: Record, setup: Record, maze: Record, place: int) -> None:
    state.food[place], state.eaten = False, state.eaten + 1
    _add_points(state, PILL_POINTS if maze.is_pill[place] else DOT_POINTS)
    if maze.is_pill[place]:
        state.edible_ticks, state.ghosts_eaten = max(2 * state.figures.edible_frames, 1), 0
    if state.eaten == maze.food_count:
        state.phase, state.pause = LEVEL_CHANGE, setup.level_pause


@inlined_kernel
def eat_fruit(state: Record, setup: Record) -> None:
    state.movers[FRUIT].status = GONE
    _add_points(state, setup.prize_points[state.prize])


@inner_kernel
def draw_prize(state: Record, setup: Record) -> None:
    """Choose the fruit: each has a level of its own, and after those levels it is drawn by chance."""
    late = setup.late_prizes[draw_below(state.movers[HER], len(setup.late_prizes))]
    state.prize = state.level - 1 if state.level <= len(setup.prize_points) else late


@inlined_kernel
def count_luck(state: Record, setup: Record) -> None:
    if state.level > len(setup.prize_points):
        state.luck += setup.prize_points[state.prize] - setup.mean_prize


@inner_kernel
def meet_ghost(state: Record, setup: Record, index: int) -> None:
    """She eats the ghost if it is blue, and is otherwise caught."""
    if state.movers[index].blue:
        _add_points(state, FIRST_GHOST_POINTS << min(state.ghosts_eaten, 3))
        state.movers[index].status, state.ghosts_eaten, state.last_eaten = EYES, state.ghosts_eaten + 1, index
        state.phase, state.pause = GHOST_EATEN, setup.ghost_pause
    else:
        state.phase, state.pause, state.deaths = LIFE_LOST, setup.death_pause, state.deaths + 1


@inlined_kernel
def count_edible_time(state: Record, ticks: int) -> None:
    """Count down a pill's time, which also ends as soon as no ghost is blue."""
    any_blue = False
    for index in range(FRUIT):
        any_blue |= state.movers[index].blue
    state.edible_ticks = max(state.edible_ticks - ticks, 0) * any_blue
    for index in range(0 if state.edible_ticks else FRUIT):
        state.movers[index].blue = False
