"""The versions of the game that the bot can read."""

from mspacbot.editions.arcade import ARCADE
from mspacbot.editions.atari import ATARI
from mspacbot.errors import BadInput
from mspacbot.model import Edition

EDITIONS = {edition.name: edition for edition in (ATARI, ARCADE)}


def find_edition(name: str) -> Edition:
    if name not in EDITIONS:
        raise BadInput(f"This mspacbot has no edition {name!r}. Choose from: {', '.join(EDITIONS)}.")
    return EDITIONS[name]
