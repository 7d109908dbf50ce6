"""The ghosts' speeds and turning by level, as scripts/fit_ghosts.py wrote them."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

import msgspec

from mspacbot.edition import Habits


@cache
def ghost_habits(level: int) -> Mapping[str, Habits]:
    text = files(__package__).joinpath("ghosts.json").read_bytes()
    from_level = msgspec.json.decode(text, type=dict[int, dict[str, dict[str, Any]]])
    ghosts = from_level[max(first for first in from_level if first <= level)]
    return {name: Habits(**habits) for name, habits in ghosts.items()}
