"""Play a simulated game by plain rules within numba, with the decisions that the loop would make."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mspacbot.agents.parameters import Params
from mspacbot.agents.rule_agent import with_settings
from mspacbot.compiled import inlined_kernel, kernel
from mspacbot.fuzzy.engine import Engine, Program, choose
from mspacbot.game.asking import Asking, corner_ahead, is_in_tunnel, play_until_asked
from mspacbot.game.setup import level_row
from mspacbot.game.sightings import (
    BEYOND,
    BLUE,
    HEADING,
    NODE,
    SPEED,
    STATUS,
    Sightings,
    edible_frames_of,
    list_food,
    no_sightings,
    sight_movers,
)
from mspacbot.game.simulator import Simulator
from mspacbot.game.state import EYES, FRUIT, GAME_OVER, GHOST_EATEN, HER, MOST_FOOD, OUT, Record, Records
from mspacbot.maze import NOWHERE
from mspacbot.maze.measures import GHOST_COLOURS, PLAIN_SETTINGS
from mspacbot.maze.measuring import (
    ABSENT,
    DANGEROUS,
    EDIBLE,
    GHOST,
    IN_PEN,
    POSITION,
    SEARCH_ROOM,
    measure_ways,
)
from mspacbot.maze.tables import Tables, tables_of


class PlayLimits(NamedTuple):
    asking: Asking
    frames: int
    stall: int


@inlined_kernel
def _take_position(state: Record, rows: Sightings, tables: Tables, position: Record, ghosts: Records) -> None:
    position.heading = rows[HER, HEADING]
    position.node, position.head_start = corner_ahead(
        tables.neighbours, int(rows[HER, NODE]), position.heading
    )
    position.fruit, position.lives = rows[FRUIT, NODE], state.lives
    position.edible_frames = edible_frames_of(state)
    for index in range(FRUIT):
        ghost, row = ghosts[index], rows[index]
        ghost.node, ghost.heading = row[NODE], row[HEADING]
        ghost.beyond, ghost.speed = row[BEYOND], row[SPEED]
        out = EDIBLE if row[BLUE] else DANGEROUS
        ghost.state = out if row[STATUS] == OUT else ABSENT if row[STATUS] >= EYES else IN_PEN


@kernel
def _play_level(
    states: Records,
    setups: Records,
    tables: Tables,
    program: Program,
    wanted: NDArray[np.bool_],
    positions: Records,
    ghosts: Records,
    rows: Sightings,
    rule_count: int,
    limits: PlayLimits,
) -> None:
    state, setup, position = states[0], setups[0], positions[0]
    level, maze, way = state.level, setup.mazes[state.figures.maze], NOWHERE
    listed, dot_count, pill_count = -1, 0, 0
    dots, pills = np.empty(MOST_FOOD, np.int64), np.empty(MOST_FOOD, np.int64)
    stack, measures, votes = np.empty((SEARCH_ROOM, 4)), np.zeros((4, len(wanted))), np.empty((4, rule_count))
    position.pill_frames, position.speed = state.figures.edible_frames, setup.mean_speeds[level_row(level)]
    while state.frame < limits.frames and state.played - state.scored_at < limits.stall:
        elapsed = play_until_asked(states, setups, way, limits.asking)
        if state.level != level or state.phase == GAME_OVER:
            return
        way = NOWHERE
        if state.phase > GHOST_EATEN:
            continue
        sight_movers(state, setup, rows)
        _take_position(state, rows, tables, position, ghosts)
        position.hunger = 0 if state.eaten != listed or position.edible_frames else position.hunger + elapsed
        if state.eaten != listed:
            listed, (dot_count, pill_count) = state.eaten, list_food(state, maze, dots, pills)
        if setup.arcade and is_in_tunnel(maze.points[position.node, 0], 0):
            way = position.heading
            continue
        measure_ways(position, ghosts, dots[:dot_count], pills[:pill_count], tables, wanted, stack, measures)
        way = choose(program, measures, tables.neighbours[position.node], position.heading, votes)


def play_level(game: Simulator, engine: Engine, params: Params, limits: PlayLimits) -> None:
    """Play until the next level begins, the game is over, or a limit is reached."""
    positions, settings = np.zeros(1, POSITION), with_settings(params)
    ghosts = np.zeros(4, GHOST)
    ghosts["colour"] = [GHOST_COLOURS.index(name) for name in game.edition.ghost_names]
    for name in PLAIN_SETTINGS:
        positions[name] = settings[name]
    tables = tables_of(game.edition.board(int(game.states["figures"]["maze"][0])).maze)
    space = positions, ghosts, no_sightings(), len(engine.names)
    _play_level(game.states, game.setups, tables, engine.program, engine.wanted, *space, limits)
