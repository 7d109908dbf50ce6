"""Which keys steer and start the game in a given window."""

from typing import NamedTuple

from mspacbot.editions import find_edition
from mspacbot.files.profile import Profile
from mspacbot.model import Stick


class Controls(NamedTuple):
    arrows: dict[Stick, str | None]
    start: tuple[str, ...]
    menu: tuple[str, ...]


def controls_for(profile: Profile | None, emulators_start: tuple[str, ...], edition: str | None) -> Controls:
    """The profile's keys, or else the emulator's, or else the usual ones."""
    profile = profile or Profile()
    arrows = {stick: getattr(profile.keys, stick.name.lower(), None) for stick in Stick}
    usual = emulators_start or (find_edition(edition).start_keys if edition else ())
    return Controls(arrows, profile.start or usual, profile.menu)
