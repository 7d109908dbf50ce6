"""Pictures for numba to compile on, drawn from the templates."""

from collections.abc import Iterator

import numpy as np

import mspacbot_templates
from mspacbot.model import Picture
from mspacbot_calibration import atari


def warm_up_pictures() -> Iterator[Picture]:
    """She moves along the first maze."""
    templates = mspacbot_templates.load("atari")
    walls, colours = atari.wall_pixels(templates.mazes[0]), templates.colours
    for left in range(76, 66, -1):
        picture = np.zeros((*atari.SIZE[::-1], 3), np.uint8)
        picture[: atari.MAZE_BOTTOM] = np.where(walls[..., None], colours["wall 1"], colours["background"])
        picture[99:109, left : left + 8][templates.sprites["pacman"][0]] = colours["pacman"]
        yield picture
