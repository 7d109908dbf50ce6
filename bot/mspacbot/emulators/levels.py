"""The level on which a game begins."""

import re
from typing import NamedTuple

from mspacbot.errors import BadInput

LAST_LEVEL = 99


class Levels(NamedTuple):
    first: int = 1
    last: int | None = None
    """If it is given, each game is a trial: one level of these, which its seed chooses."""

    @property
    def are_trials(self) -> bool:
        return self.last is not None

    def of(self, seed: int) -> int:
        return self.first + seed % ((self.last or self.first) - self.first + 1)

    def __str__(self) -> str:
        return f"{self.first}-{self.last}" if self.are_trials else str(self.first)


def parse_levels(given: object) -> Levels:
    """Parse `--level`, which is a number, or two with a dash between them."""
    if given is None:
        return Levels()
    if found := re.fullmatch(r"\s*(\d{1,3})\s*(?:[-\u2013]\s*(\d{1,3})\s*)?", str(given)):
        first, last = int(found[1]), int(found[2] or found[1])
        if 1 <= first <= last <= LAST_LEVEL:
            return Levels(first, last if found[2] else None)
    raise BadInput(
        f"--level is {given!r:.40}; make it a level from 1 to {LAST_LEVEL}, "
        "or a rising range such as 1-20 for games of one level each."
    )
