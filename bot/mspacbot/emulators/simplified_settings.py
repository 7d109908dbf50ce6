"""The settings of Gallagher and Ryan's game that their paper leaves open."""

from typing import Annotated

import msgspec


class SimplifiedSettings(msgspec.Struct, frozen=True, kw_only=True):
    ticks_per_cell: Annotated[int, msgspec.Meta(ge=1, le=16)]
    """A tick is one move, and she chooses her way at each."""
    distance_unit: Annotated[float, msgspec.Meta(gt=0, le=16)]
    """The unit of the parameter `p1`, in cells."""
    ghost_speed: Annotated[float, msgspec.Meta(gt=0, le=16)]
    """The ghost's speed, as a multiple of hers."""
    chase: Annotated[float, msgspec.Meta(ge=0, le=1)]
    """The share of its turns at which the ghost heads for her."""
    level_ticks: Annotated[int, msgspec.Meta(ge=1, le=10**8)]
    """The "maxtime" of their equation 1."""


# scripts/fit/gallagher_game.py fitted these to the three means of their Table 2.
FITTED = SimplifiedSettings(
    ticks_per_cell=8, distance_unit=1 / 8, ghost_speed=1.2, chase=0.1, level_ticks=32_000
)
# Runs of version 1 played with these, and did not store them.
UNFITTED = SimplifiedSettings(
    ticks_per_cell=1, distance_unit=1.0, ghost_speed=75 / 80, chase=0.9, level_ticks=1000
)
