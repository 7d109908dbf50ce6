"""The facts of each edition, a version of the game: its mazes, speeds, ghosts and ROM."""

from mspacbot.editions import arcade, atari
from mspacbot.editions.edition import Edition
from mspacbot.errors import BadInput
from mspacbot.spelling import suggest
from mspacbot_templates import EDITION_NAMES

EDITIONS = {edition.name: edition for edition in (atari.EDITION, arcade.EDITION)}
DEFAULT_EDITION = EDITION_NAMES[0]


def find_edition(name: str) -> Edition:
    if name not in EDITIONS:
        raise BadInput(
            f"This mspacbot has no edition {name!r:.80}.{suggest(str(name), EDITIONS)} "
            f"Choose from: {', '.join(EDITIONS)}."
        )
    return EDITIONS[name]


def edition_of_rom(given: str | None) -> Edition:
    """Return the edition that a ROM's file name suggests."""
    suiting = (edition for edition in EDITIONS.values() if given and edition.rom.looks_like(given))
    return next(suiting, EDITIONS[DEFAULT_EDITION])
