"""The versions of the game that the bot can read. Each is a folder whose `EDITION` says all about it."""

from importlib import import_module

from mspacbot.edition import Edition
from mspacbot.errors import BadInput
from mspacbot_calibration.spelling import suggest
from mspacbot_templates import EDITION_NAMES

EDITIONS: dict[str, Edition] = {name: import_module(f"{__name__}.{name}").EDITION for name in EDITION_NAMES}
DEFAULT_EDITION = EDITION_NAMES[0]


def find_edition(name: str) -> Edition:
    if name not in EDITIONS:
        raise BadInput(
            f"This mspacbot has no edition {name!r:.80}.{suggest(str(name), EDITIONS)} "
            f"Choose from: {', '.join(EDITIONS)}."
        )
    return EDITIONS[name]


def edition_of_rom(given: str | None) -> Edition:
    """By the file's name."""
    suiting = (edition for edition in EDITIONS.values() if given and edition.rom.looks_like(given))
    return next(suiting, EDITIONS[DEFAULT_EDITION])
