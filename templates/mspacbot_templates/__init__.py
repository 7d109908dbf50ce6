"""Sprite masks, colours and maze outlines. `python -m harness.cut_templates` writes the Atari's."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

EDITION_NAMES = ("atari", "arcade")
"""The one table of editions, the default first. Each has a folder of this name in the other two packages."""


@dataclass(frozen=True)
class Templates:
    colours: dict[str, tuple[int, int, int]]
    """RGB in ale-py's palette, by name."""
    sprites: dict[str, NDArray[np.bool_]]
    """For each name, a stack of masks: (looks, height, width)."""
    mazes: NDArray[np.bool_]
    """Wall cells: (mazes, rows, columns)."""


def _masks(drawings: list[list[str]]) -> NDArray[np.bool_]:
    import numpy as np  # This is imported late, because `--help` reads EDITION_NAMES and must be quick.

    return np.array([[[mark == "#" for mark in row] for row in rows] for rows in drawings])


@cache
def load(edition: str) -> Templates:
    data = json.loads(files(__name__).joinpath(f"{edition}.json").read_bytes())
    channels = {name: bytes.fromhex(code[1:]) for name, code in data["colours"].items()}
    return Templates(
        colours={name: (rgb[0], rgb[1], rgb[2]) for name, rgb in channels.items()},
        sprites={name: _masks(drawings) for name, drawings in data["sprites"].items()},
        mazes=_masks(data["mazes"]),
    )
