"""Place a sprite that has been found to the very pixel, and read where a ghost's eyes look."""

import numpy as np
from numpy.typing import NDArray

from mspacbot.compiled import inner_kernel
from mspacbot.maze import DOWN, LEFT, NOWHERE, RIGHT, UP
from mspacbot.model import Picture
from mspacbot.vision.arcade.colour_labels import ColourLabel

SIDE, _REACH = 14, 2
_PACMAN, _WHITE, _PUPIL = int(ColourLabel.PACMAN), int(ColourLabel.WHITE), int(ColourLabel.EDIBLE)
_DOME_WIDTHS = (4, 8, 10, 12, 12, 12)
_SKIRT_ROWS, _FACE_ROWS = 2, 10


def _weights() -> NDArray[np.int8]:
    """Return how much a label at a pixel counts for a sprite, by [sprite's label, facing, y, x, label]."""
    weights = np.zeros((_PUPIL + 1, 4, SIDE, SIDE, len(ColourLabel)), np.int8)
    y, x = np.indices((SIDE, SIDE)) - (SIDE - 1) / 2
    body = abs(x) < np.array([*_DOME_WIDTHS, *[SIDE] * (SIDE - len(_DOME_WIDTHS))])[:, None] / 2
    for label in range(ColourLabel.RED, _PUPIL + 1):
        weights[label, 0, body, label] = 1
        weights[label, 0, body & (y < SIDE / 2 - _SKIRT_ROWS), ColourLabel.BLACK] = -2
    weights[ColourLabel.RED : _WHITE, 0, :_FACE_ROWS, :, _WHITE : _PUPIL + 1] = body[:_FACE_ROWS, :, None]
    # Her mouth opens and shuts, so only her back and her bow tell where she is.
    right, disc = np.zeros_like(weights[0, 0]), np.hypot(x - 0.5, y) < 6.9
    right[disc, _PACMAN] = right[:5, :5, ColourLabel.RED] = 1
    right[disc & (x < -2), ColourLabel.BLACK] = -1
    weights[_PACMAN] = np.rot90(right), right, np.rot90(right, -1), right[:, ::-1]
    return weights


WEIGHTS = _weights()


@inner_kernel
def best_place(
    labels: Picture, weights: NDArray[np.int8], kind: int, top: int, left: int
) -> tuple[int, int, int]:
    """Return the top and left, near these, at which the outline fits best, and the way that she faces."""
    best, best_top, best_left, facing = -(1 << 30), top, left, NOWHERE
    for pose in range(4 if kind == _PACMAN else 1):
        for y in range(top - _REACH, top + _REACH + 1):
            for x in range(left - _REACH, left + _REACH + 1):
                fit = 0
                for row in range(SIDE):
                    line, table = labels[y + row, x : x + SIDE], weights[kind, pose, row]
                    for column in range(SIDE):
                        fit += int(table[column, line[column]])
                fit = 8 * fit - abs(y - top) - abs(x - left)  # A tie goes to the nearest place.
                if fit > best:
                    best, best_top, best_left, facing = fit, y, x, pose
    return best_top, best_left, facing if kind == _PACMAN else NOWHERE


@inner_kernel
def read_eyes(labels: Picture, kind: int, top: int, left: int) -> int:
    """Return the direction from the whites of a ghost's eyes to its pupils, or NOWHERE if that is unclear."""
    body = covered = whites = pupils = white_x = white_y = pupil_x = pupil_y = 0
    for y in range(SIDE):
        for x in range(SIDE):
            label = labels[top + y, left + x]
            body += label == kind
            covered += 0 < x < SIDE - 1 and 3 <= y < 9 and label != kind and _PACMAN < label < _WHITE
            if label == _WHITE and y < _FACE_ROWS:
                whites, white_x, white_y = whites + 1, white_x + x, white_y + y
            elif label == _PUPIL and y < _FACE_ROWS:
                pupils, pupil_x, pupil_y = pupils + 1, pupil_x + x, pupil_y + y
    if body < 80 or covered > 1 or not (3 <= pupils <= 12 and 12 <= whites <= 34):
        return NOWHERE
    across, down = pupil_x / pupils - white_x / whites, pupil_y / pupils - white_y / whites
    if abs(across) > max(1.4 * abs(down), 0.8):
        return RIGHT if across > 0 else LEFT
    return (DOWN if down > 0 else UP) if abs(down) > max(1.4 * abs(across), 0.8) else NOWHERE
