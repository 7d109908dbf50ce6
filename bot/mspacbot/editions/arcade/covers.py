"""Find what is laid over the maze, such as a logo, so that it is not taken for sprites or icons."""

from functools import cache

import cv2
import numpy as np

from mspacbot.editions.arcade.inks import Ink
from mspacbot.model import Picture
from mspacbot_calibration import arcade
from mspacbot_templates.arcade import Mask

_SCORE_BOTTOM = 18
_OVERHANG = 3  # pixels by which a sprite may reach over a wall
_WALL_INK_SHARE, _LEAST_COVER = 0.05, 16


@cache
def _places(outline: int) -> tuple[Mask, Mask]:
    """Where walls may show, and where no sprite, word or icon ever does."""
    bare = ~arcade.grown(arcade.floor_pixels(outline), _OVERHANG)
    bare[arcade.PEN] = bare[:_SCORE_BOTTOM] = bare[arcade.MAZE_BOTTOM + 1 :] = False
    return arcade.grown(arcade.wall_pixels(outline), 1), bare


def find_cover(inks: Picture, outline: int) -> Mask | None:
    """The pixels of each solid patch that reaches where the game draws only walls, or None if none does."""
    walls, bare = _places(outline)
    counts = np.bincount(inks[walls], minlength=len(Ink))
    is_wall = walls & (counts > _WALL_INK_SHARE * counts.sum()).take(inks)
    marks = ((inks != Ink.BLACK.value) & ~is_wall).astype(np.uint8)
    solid = cv2.morphologyEx(marks, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8)).astype(bool)
    if np.count_nonzero(solid & bare) < _LEAST_COVER:
        return None
    # Grown, so that the outlines within a logo do not part it.
    patches = cv2.connectedComponents(arcade.grown(solid, 1).astype(np.uint8))[1]
    return arcade.grown(np.isin(patches, patches[solid & bare]), 1)
