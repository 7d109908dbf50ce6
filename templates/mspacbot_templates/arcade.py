"""The arcade game's mazes, letters and colours, as arcade.json describes them.

Corridors and letters are both lines through points, written "x,y x,y; x,y x,y". A maze's points are
tiles of its left half, which the right half mirrors. A letter's are the left pixel of a pen two wide.
"""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
COLUMNS, ROWS, TILE = 28, 36, 8


@dataclass(frozen=True, eq=False)
class Plan:
    """One maze, by tile: (ROWS, COLUMNS)."""

    corridors: Mask
    food: Mask
    pills: Mask


def _draw(lines: str, shape: tuple[int, int]) -> Mask:
    mask = np.zeros(shape, bool)
    for line in lines.split(";"):
        for start, end in pairwise(np.array([point.split(",") for point in line.split()], int)):
            x, y = np.floor(np.linspace(start, end, np.abs(end - start).max() + 1) + 0.5).astype(int).T
            mask[y, x] = True
    return mask


def _mirrored(half: Mask) -> Mask:
    return half | half[:, ::-1]


def _plan(dotted: str, bare: str, pill_rows: list[int]) -> Plan:
    food, pills = _mirrored(_draw(dotted, (ROWS, COLUMNS))), np.zeros((ROWS, COLUMNS), bool)
    pills[pill_rows, 1] = True
    return Plan(food | _mirrored(_draw(bare, (ROWS, COLUMNS))), food, _mirrored(pills))


_DATA = json.loads(files(__package__).joinpath("arcade.json").read_bytes())

PLANS = tuple(_plan(**maze) for maze in _DATA["mazes"])
COLOURS = {
    name: [tuple(bytes.fromhex(code[1:])) for code in codes] for name, codes in _DATA["colours"].items()
}
"""The RGB values that each colour has in the known palettes."""


@cache
def lettering(text: str) -> Mask:
    """Return the mask of a line of text, with one tile for each letter."""
    tiles = [
        np.zeros((TILE, TILE), bool) if letter == " " else _draw(_DATA["strokes"][letter], (TILE, TILE))
        for letter in text
    ]
    strokes = np.hstack(tiles)
    return np.asarray(np.roll(strokes, 1, axis=1) | np.roll(strokes, 2, axis=1))[:7]
