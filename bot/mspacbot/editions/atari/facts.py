"""The cartridge's places, speeds and times. Speeds are in steps a frame."""

from mspacbot.model import Point

PACMAN_START = Point(79.5, 103.5)
PEN_DOOR = Point(79.5, 55.5)
_IN_PEN = Point(79.5, 85.5)
GHOST_STARTS = {"orange": _IN_PEN, "cyan": _IN_PEN, "pink": _IN_PEN, "red": PEN_DOOR}

GHOST_SPEEDS = {"orange": 0.5, "cyan": 0.56, "pink": 0.62, "red": 0.68}
HER_SPEED, EDIBLE_SPEED, EYES_SPEED = 0.75, 0.38, 0.9
DOT_FRAMES = 2.4
"""Eating a dot stops her for this long."""
FLASHING_FRAMES = 104
"""Edible time left when the ghosts first turn white."""
GHOST_PAUSE_FRAMES = 22
LAST_FIXED_LEVEL = 7
"""After this level, the picture no longer tells the level."""


def level_shown(maze: int, prize: int) -> int:
    """Return the lowest level that has this maze and this fruit.

    Levels 1 to 7 have the seven fruit in order, two to a maze. Then mazes 4 and 3 alternate.
    """
    if prize // 2 == maze:
        return prize + 1
    return (1, 3, 9, 8)[maze]


def edible_frames(level: int) -> int:
    return max(552 - 64 * level, 56)


def maze_of(level: int) -> int:
    return (level - 1) // 2 if level <= 8 else 3 - level % 2
