"""What can be told of an Atari picture before it is read."""

from collections.abc import Iterator

import numpy as np

import mspacbot_templates
from mspacbot.model import Picture
from mspacbot_calibration import atari
from mspacbot_calibration.atari import read_walls


def may_fill_image(width: int, height: int) -> bool:
    return False  # The Atari's screens without a maze are almost black, like any dark image.


def looks_bgr(picture: Picture) -> bool | None:
    """Return whether red and blue are swapped, going by the floor, which is dark blue in every palette."""
    walls = read_walls(picture)
    redness = 0 if walls is None else float(walls.background[0] - walls.background[2])
    return redness > 0 if abs(redness) > 30 else None


def warm_up_pictures() -> Iterator[Picture]:
    """Yield pictures in which she moves along the first maze."""
    templates = mspacbot_templates.load("atari")
    walls, colours = atari.wall_pixels(templates.mazes[0]), templates.colours
    for left in range(76, 66, -1):
        picture = np.zeros((*atari.SIZE[::-1], 3), np.uint8)
        picture[: atari.MAZE_BOTTOM] = np.where(walls[..., None], colours["wall 1"], colours["background"])
        picture[99:109, left : left + 8][templates.sprites["pacman"][0]] = colours["pacman"]
        yield picture
