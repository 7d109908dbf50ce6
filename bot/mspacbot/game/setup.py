"""The tables that a step reads and never changes: an edition's mazes, and the figures of its levels."""

from functools import cache, lru_cache
from typing import Any

import numpy as np

from mspacbot.compiled import inlined_kernel, nested, record_type
from mspacbot.editions import find_edition
from mspacbot.editions.arcade import facts
from mspacbot.editions.edition import Edition, Schedule
from mspacbot.game.atari_turns import CORNER, GHOST_MODEL, corners_of, model_table
from mspacbot.game.state import FIGURES, MOST_FOOD, Record, Records
from mspacbot.maze.lanes import SLOT, lanes_of
from mspacbot.maze.search import distances_from
from mspacbot.model import Board

LEVEL_ROWS, LEVEL_CYCLE = 32, 8
"""The table of levels has this many rows. Its last `LEVEL_CYCLE` repeat for ever."""
SLOW = 16
"""The bit in a tile's `exits` that marks a tunnel which can slow a ghost."""
_MOST_NODES, _MOST_SLOTS, _ROWS, _COLUMNS = 1600, 3300, 36, 32
_PAUSES = [name for name in Schedule._fields if name.endswith("_pause")]

MAZE = record_type(
    number="i2",
    food_count="i2",
    is_pill=("u1", (MOST_FOOD,)),
    food_nodes=("i8", (MOST_FOOD,)),
    food_at=("i2", (_MOST_NODES,)),  # the place of the food at a node, or -1
    points=("f4", (_MOST_NODES, 2)),
    to_door=("i2", (_MOST_NODES,)),  # steps from each node to the pen's door
    to_tunnel=("i2", (_MOST_NODES,)),
    slots=nested(SLOT, _MOST_SLOTS),
    leaving=("i2", (_MOST_NODES, 4)),  # as `Lanes` has them
    arriving=("i2", (_MOST_NODES, 4)),
    start="i2",  # this and the next two are nodes
    door="i2",
    tunnels=("i2", (2,)),
    corners=nested(CORNER, 4),
    # The arcade game goes by tiles. A row of them goes on for four tiles beyond the screen.
    exits=("u1", (_ROWS * _COLUMNS,)),  # a bit for each direction, and SLOW
    food_in_tile=("i2", (_ROWS * _COLUMNS,)),
    node_at=("i2", (8 * _ROWS, 8 * _COLUMNS)),  # for the pixels on the corridors' middle lines
)

SETUP = record_type(
    arcade="?",
    mazes=nested(MAZE, 4),
    levels=nested(FIGURES, LEVEL_ROWS),
    prize_points=("i4", (7,)),
    mean_prize="i4",
    late_prizes=("i1", (32,)),
    fruit_dots=("i2", (2,)),
    **dict.fromkeys(_PAUSES, "i2"),
    mean_speeds=("f8", (LEVEL_ROWS,)),  # hers, in steps a frame
    edible_speeds=("f8", (LEVEL_ROWS,)),
    models=nested(GHOST_MODEL, LEVEL_ROWS, 5),
)


@inlined_kernel
def level_row(level: int) -> int:
    return level if level < LEVEL_ROWS else LEVEL_ROWS - LEVEL_CYCLE + level % LEVEL_CYCLE


def _fill_tiles(row: Record, board: Board) -> None:
    maze, row["food_in_tile"] = board.maze, -1
    tunnel_ys = {y for x, y in maze.points if x < 4}
    for node, (x, y) in enumerate(maze.points):
        column, line = int(x), int(y) + 1
        row["node_at"][line : line + 2, column] = row["node_at"][line, column : column + 2] = node
        if column % 8 == 3 and line % 8 == 4:
            tile, inside = line // 8 * _COLUMNS + column // 8, facts.slow_tunnel_tiles(line // 8)
            slow = y in tunnel_ys and not inside <= column // 8 < 28 - inside
            row["exits"][tile] = sum(1 << way for way in maze.exits[node]) + SLOW * slow
            row["food_in_tile"][tile] = row["food_at"][node]


@cache
def _mazes(name: str) -> Records:
    edition, rows = find_edition(name), np.zeros(4, MAZE)
    for number, row in enumerate(rows):
        board = edition.board(number)
        maze, lanes, nodes = board.maze, lanes_of(board.maze), board.food_nodes
        beyond = (edition.size[0] + maze.width) / 2 % maze.width
        mouths = [node for node, (x, _) in enumerate(maze.points) if 0 <= x - beyond < maze.step_size[0]]
        row["number"], row["food_count"], row["food_at"] = number, len(nodes), -1
        row["food_at"][nodes], row["corners"] = range(len(nodes)), corners_of(edition, maze)
        row["start"], row["door"] = maze.node_at(*edition.schedule.start), maze.node_at(*edition.pen_door)
        row["tunnels"] = mouths[0], mouths[-1]
        tables: dict[str, Any] = {
            "is_pill": board.is_pill,
            "food_nodes": nodes,
            "points": maze.points,
            "to_door": distances_from(maze.neighbours, np.array([row["door"]], np.int64)),
            "to_tunnel": distances_from(maze.neighbours, np.array(mouths)),
            "slots": lanes.slots,
            "leaving": lanes.leaving,
            "arriving": lanes.arriving,
        }
        for field, values in tables.items():
            row[field][: len(values)] = values
        if name == "arcade":
            _fill_tiles(row, board)
    return rows


def _pattern(steps_a_frame: float) -> int:
    """Return the program's own pattern for a speed that it has, and an even one for any other."""
    pixels = min(round(16 * facts.STEP_PIXELS * steps_a_frame), 96)
    if bits := facts.SPEED_PATTERNS.get(pixels):
        moves = [bits >> 31 - tick & 1 for tick in range(32)]
    else:
        moves = [(tick + 1) * pixels // 32 - tick * pixels // 32 for tick in range(32)]
    return int.from_bytes(sum(move << 2 * tick for tick, move in enumerate(moves)).to_bytes(8), signed=True)


def figures_of(edition: Edition, level: int) -> Records:
    """Return one row of FIGURES, with the speeds and edible times that this edition has learnt."""
    figures = np.zeros(1, FIGURES)
    figures["maze"], figures["edible_frames"] = edition.schedule.maze_of(level), edition.edible_frames(level)
    if edition.name == "arcade":
        hers, ghost = edition.speeds(level), edition.ghost_models(level)["red"]
        theirs = [ghost.speed + stage * facts.FAST_RED_GAIN for stage in range(3)]
        speeds = hers.clear, hers.frightening, *theirs, hers.edible, ghost.speed * ghost.tunnel_pace
        figures["patterns"] = [_pattern(speed) for speed in speeds]
        figures["dot_ticks"], figures["slow_tunnels"] = round(2 * hers.dot_frames), ghost.tunnel_pace < 0.8
        figures["fast_red_dots"], figures["pen_dots"] = facts.fast_red_dots(level), facts.pen_dots(level)
        figures["scatter_frames"], figures["idle_frames"] = (420, 240) if level < 5 else (300, 180)
    return figures


@lru_cache(maxsize=8)
def setup_of(edition: Edition) -> Records:
    """Return an array of one SETUP."""
    setups, schedule, levels = np.zeros(1, SETUP), edition.schedule, [1, *range(1, LEVEL_ROWS)]
    setup = setups[0]
    setup["arcade"], setup["mazes"] = edition.name == "arcade", _mazes(edition.name)
    setup["levels"] = np.concatenate([figures_of(edition, level) for level in levels])
    setup["mean_speeds"] = [edition.speeds(level).average for level in levels]
    setup["edible_speeds"] = [edition.speeds(level).edible for level in levels]
    setup["mean_prize"] = edition.mean_random_prize
    setup["models"] = np.stack([model_table(edition, level) for level in levels])
    setup["prize_points"], setup["late_prizes"] = edition.prize_points, np.resize(schedule.late_prizes, 32)
    for name in ("fruit_dots", *_PAUSES):
        setup[name] = getattr(schedule, name)
    return setups
