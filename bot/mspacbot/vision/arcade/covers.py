"""Find what is laid over the maze, such as a logo, so that it is not taken for sprites or icons."""

from functools import cache

import cv2
import numpy as np

from mspacbot.model import Picture
from mspacbot.vision.arcade.colour_labels import ColourLabel
from mspacbot_calibration import arcade
from mspacbot_templates.arcade import Mask

_SCORE_BOTTOM = 18
_OVERHANG = 3  # A sprite may reach this many pixels over a wall.
_WALL_LABEL_SHARE, _LEAST_COVER = 0.05, 16


@cache
def _places(outline: int) -> tuple[Mask, Mask]:
    """Return the pixels where walls may show, and those where no sprite, word or icon ever does."""
    bare = ~arcade.grown(arcade.floor_pixels(outline), _OVERHANG)
    bare[arcade.PEN] = bare[:_SCORE_BOTTOM] = bare[arcade.MAZE_BOTTOM + 1 :] = False
    return arcade.grown(arcade.wall_pixels(outline), 1), bare


def find_cover(labels: Picture, outline: int) -> Mask | None:
    """Return the pixels of each solid patch that reaches where the game draws only walls, or None."""
    walls, bare = _places(outline)
    counts = np.bincount(labels[walls], minlength=len(ColourLabel))
    is_wall = walls & (counts > _WALL_LABEL_SHARE * counts.sum()).take(labels)
    marks = ((labels != ColourLabel.BLACK.value) & ~is_wall).astype(np.uint8)
    solid = cv2.morphologyEx(marks, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8)).astype(bool)
    if np.count_nonzero(solid & bare) < _LEAST_COVER:
        return None
    # The patches are grown, so that the outlines within a logo do not split it.
    patches = cv2.connectedComponents(arcade.grown(solid, 1).astype(np.uint8))[1]
    return arcade.grown(np.isin(patches, patches[solid & bare]), 1)
