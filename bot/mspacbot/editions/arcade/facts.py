"""The arcade game's places, speeds and times. Speeds are in steps a frame.

The figures are those of Jamey Pittman's Pac-Man Dossier and of Williams and Ouren's Ms. Pac-Man FAQ.
"""

from bisect import bisect_right
from collections.abc import Mapping
from functools import cache

from mspacbot.editions.edition import GhostModel, Speeds
from mspacbot.model import Point

STEP_PIXELS, TILE_STEPS = 2, 4
GHOSTS = ("red", "pink", "cyan", "orange")
PACMAN_START = Point(111.5, 211.5)
PEN_DOOR = Point(111.5, 115.5)
PEN = (88.0, 117.0, 136.0, 152.0)
"""Left, top, right and bottom of the places where a ghost is in the pen or its door."""
FIRST_LEVELS = (1, 3, 6, 10)
"""The first level of each maze."""
LAST_LEVELS = (2, 5, 256, 256)
"""The last level on which each maze can come. The last two mazes alternate until the game ends."""
EYES_SPEED, FRUIT_SPEED = 1.0, 0.25
GHOST_PAUSE_FRAMES = 60
PILL_PAUSE_TICKS = 7
"""A pill stops her for this many ticks, of which a frame has two. scripts/jspacman/ has a copy."""
FLASHING_FRAMES = 126
"""Edible time left, at most, when the ghosts first turn white."""

_SLOW_PATTERNS = (0x22222222, 0x24489122, 0x24922492, 0x24924925, 0x25252525, 0x2AAA5555)
_FAST_PATTERNS = (0x55555555, 0x6AAAD555, 0x6AD56AD5, 0x5AD6B5AD, 0x6D6D6D6D, 0x6DB6DB6D)
SPEED_PATTERNS = {bits.bit_count(): bits for bits in _SLOW_PATTERNS + _FAST_PATTERNS}
"""The program's speed patterns, by their pixels in 16 frames. An actor moves when the next bit is 1."""

_FULL_SPEED = 1.25 / STEP_PIXELS
_BANDS = (2, 5, 21)  # The speeds change at these levels.
_HER = (0.8, 0.9, 1.0, 0.9)
_HER_UNDER_A_PILL = (0.9, 0.95, 1.0, 0.9)
_GHOST = (0.75, 0.85, 0.95, 0.95)
_EDIBLE = (0.5, 0.55, 0.6, 0.6)
_IN_TUNNEL = (0.4, 0.45, 0.5, 0.5)
FAST_RED_GAIN = 0.05 * _FULL_SPEED  # The red ghost gains this in each of his two faster stages.
_RED_BANDS, _RED_FOOD_LEFT = (2, 3, 6, 9, 12, 15, 19), (20, 30, 40, 50, 60, 80, 100, 120)
_CORNER_GAIN = 1.5  # She may turn 3 or 4 pixels before a tile's centre, and ghosts only at it.
_LAST_SLOW_TUNNEL = 3
_EDIBLE_SECONDS = (6, 5, 4, 3, 2, 5, 2, 2, 1, 5, 2, 1, 1, 3, 1, 1, 0, 1, 0)


def edible_frames(level: int) -> int:
    return 60 * _EDIBLE_SECONDS[min(level, len(_EDIBLE_SECONDS)) - 1]


@cache
def speeds(level: int) -> Speeds:
    band = bisect_right(_BANDS, level)
    clear = _FULL_SPEED * _HER[band]
    return Speeds(
        average=0.94 * clear,
        clear=clear,
        dot_frames=1,
        edible=_FULL_SPEED * _EDIBLE[band],
        frightening=_FULL_SPEED * _HER_UNDER_A_PILL[band],
        corner_gain=_CORNER_GAIN,
    )


@cache
def ghost_models(level: int) -> Mapping[str, GhostModel]:
    band = bisect_right(_BANDS, level)
    tunnel_pace = _IN_TUNNEL[band] / _GHOST[band] if level <= _LAST_SLOW_TUNNEL else 1
    return dict.fromkeys(GHOSTS, GhostModel(_FULL_SPEED * _GHOST[band], tunnel_pace=tunnel_pace))


def fast_red_dots(level: int) -> tuple[int, int]:
    """Return the dots eaten after which the red ghost speeds up. The game takes every maze to hold 244."""
    left = _RED_FOOD_LEFT[bisect_right(_RED_BANDS, level)]
    return 244 - left, 244 - left // 2


def pen_dots(level: int) -> tuple[int, ...]:
    """Return the dots that she must eat before each ghost leaves the pen, once it is the next to go."""
    return {1: (0, 0, 30, 60), 2: (0, 0, 0, 50)}.get(level, (0, 0, 0, 0))


def slow_tunnel_tiles(row: int) -> int:
    """Return for how many tiles from the screen's edge the tunnel in that row slows a ghost."""
    return 7 if row == 4 else 3


def maze_of(level: int) -> int:
    """Return the number of a level's maze. From level 14, the last two take turns of four levels."""
    return bisect_right(FIRST_LEVELS, level) - 1 if level < 14 else 2 + (level - 14) // 4 % 2
