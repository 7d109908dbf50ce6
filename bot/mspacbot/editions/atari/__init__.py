"""The Atari 2600 cartridge."""

from mspacbot.editions.atari.board import PEN
from mspacbot.editions.atari.habits import ghost_habits
from mspacbot.editions.atari.reader import AtariReader
from mspacbot.model import Edition, Point
from mspacbot_calibration.atari import SIZE


def _level_shown(maze: int, prize: int) -> int:
    """Levels 1 to 7 have the seven fruit in order, two to a maze. Then mazes 4 and 3 alternate."""
    if prize // 2 == maze:
        return prize + 1
    return (1, 3, 9, 8)[maze]


def _edible_frames(level: int) -> int:
    return max(552 - 64 * level, 56)


_IN_PEN = Point(79.5, 85.5)
_AT_DOOR = Point(79.5, 55.5)

ATARI = Edition(
    name="atari",
    size=SIZE,
    frame_rate=60.0,
    new_reader=AtariReader,
    level_shown=_level_shown,
    last_fixed_level=7,
    pacman_start=Point(79.5, 103.5),
    ghost_starts={"orange": _IN_PEN, "cyan": _IN_PEN, "pink": _IN_PEN, "red": _AT_DOOR},
    pen=PEN,
    pen_door=_AT_DOOR,
    pacman_speed=0.68,
    clear_speed=0.75,
    dot_frames=2,
    ghost_speeds={"orange": 0.5, "cyan": 0.56, "pink": 0.62, "red": 0.68},
    ghost_habits=ghost_habits,
    corners=(Point(10, 0), Point(150, 0), Point(150, 170), Point(10, 170)),
    fruit_speed=0.25,
    edible_speed=0.38,
    eyes_speed=0.9,
    edible_frames=_edible_frames,
    flashing_frames=104,
    ghost_pause_frames=22,
    prize_points=(100, 200, 500, 700, 1000, 2000, 5000),
    reaction_frames=2.5,
)
