"""Tell the arcade's row of spare lives and fruit from the row of a port that has only its walls."""

import numpy as np

from mspacbot_calibration import arcade
from mspacbot_calibration.viewport import Picture
from mspacbot_templates.arcade import Mask

ICON_WIDTH = 16
LIFE_LEFTS, FRUIT_LEFTS = range(16, 96, ICON_WIDTH), range(192, 80, -ICON_WIDTH)
_LEAST_HEIGHT, _OFF_CENTRE = 9, 4.5  # These describe an icon. The arcade's letters are only 7 pixels high.
_MOST_STRAY = 50  # This many pixels make about two letters.


def _holds_icon(marks: Mask, coloured: Mask) -> bool:
    if np.count_nonzero(marks.any(axis=1)) < _LEAST_HEIGHT or coloured.sum() < marks.sum() / 3:
        return False
    columns = marks.sum(axis=0)
    centre = np.average(np.arange(ICON_WIDTH), weights=columns)
    return bool(abs(centre - (ICON_WIDTH - 1) / 2) <= _OFF_CENTRE and columns[5:11].mean() > columns.mean())


def is_foreign(picture: Picture, walls: arcade.Walls) -> bool:
    """Return whether marks below the maze are neither the arcade's icons nor part of an overlay."""
    bright = arcade.brightness(picture)
    if arcade.shows_credit(bright) or arcade.shows(bright, "GAME  OVER", 9, 20):
        return False  # Words stand there between games.
    lit = bright[arcade.MAZE_BOTTOM :] > walls.level / 2
    coloured = lit & (np.ptp(picture[arcade.MAZE_BOTTOM :], axis=2) > 0.3 * bright[arcade.MAZE_BOTTOM :])
    # What lies over the picture, unlike a port's row, runs on up into the maze.
    covered = arcade.grown(lit[:1] & lit[1:2], ICON_WIDTH // 2)[0]
    stray = lit[1:] & ~covered
    for lefts in LIFE_LEFTS, FRUIT_LEFTS:
        for place in (np.s_[left : left + ICON_WIDTH] for left in lefts):
            if not (covered[place].any() or _holds_icon(lit[1:, place], coloured[1:, place])):
                break
            stray[:, place] = False
    return bool(stray.sum() > _MOST_STRAY)
