"""Which keys steer and start the game in a given window."""

from typing import NamedTuple

from mspacbot.consoles.desktop.emulators import Emulator
from mspacbot.model import Stick
from mspacbot_calibration.profile import Profile

USUAL_START = {"atari": ("space",), "arcade": ("5", "1")}


class Controls(NamedTuple):
    arrows: dict[Stick, str | None]
    start: tuple[str, ...]
    menu: tuple[str, ...]


def controls_for(profile: Profile | None, emulator: Emulator | None, edition: str | None) -> Controls:
    """The profile's keys, or else the emulator's, or else the usual ones."""
    profile = profile or Profile()
    arrows = {stick: getattr(profile.keys, stick.name.lower(), None) for stick in Stick}
    usual = emulator.start if emulator else USUAL_START.get(edition or "", ())
    return Controls(arrows, profile.start or usual, profile.menu)
