"""Which keys steer and start the game in a given window."""

import re
from typing import NamedTuple

import msgspec

from mspacbot.editions import find_edition
from mspacbot.errors import BadInput
from mspacbot.files.profile import MOST_KEYS, Arrows, Profile, key_named, spelt_out
from mspacbot.model import Stick

_LAYOUTS = {"arrows": "up,left,down,right", "numpad": "kp_8,kp_4,kp_2,kp_6"}


class Controls(NamedTuple):
    arrows: dict[Stick, str | None]
    start: tuple[str, ...]
    menu: tuple[str, ...]


def controls_for(profile: Profile | None, emulators_start: tuple[str, ...], edition: str | None) -> Controls:
    """Return the profile's keys, or else the emulator's, or else the usual ones."""
    profile = profile or Profile()
    arrows = {stick: getattr(profile.keys, stick.name.lower(), None) for stick in Stick}
    usual = emulators_start or (find_edition(edition).start_keys if edition else ())
    return Controls(arrows, profile.start or usual, profile.menu)


def _steering(text: str) -> Arrows:
    text = _LAYOUTS.get(text.strip().lower(), text)
    names = text.replace(",", " ").split()
    if len(names) == 1 and len(names[0]) == 4 and names[0].lower() not in ("left", "down", "home"):
        names = list(names[0])
    if len(names) != 4:
        raise ValueError("it needs four keys, for up, left, down and right, as in wasd or i,j,k,l")
    up, left, down, right = names
    return Arrows(up=up, left=left, down=down, right=right)


def with_keys(profile: Profile | None, steering: str | None, start: str | None) -> Profile | None:
    """Return the profile, with the values of --keys and --start-keys in place of its own."""
    if steering is None and start is None:
        return profile
    profile = profile or Profile()
    try:
        keys = profile.keys if steering is None else _steering(steering)
    except ValueError as error:
        raise BadInput(f"--keys: {error}.") from error
    try:
        names = profile.start if start is None else start.replace(",", " ").split() or [start]
        if len(names) > MOST_KEYS:
            raise ValueError(f"give {MOST_KEYS} keys at most")
        return msgspec.structs.replace(profile, keys=keys, start=tuple(map(key_named, names)))
    except ValueError as error:
        raise BadInput(f"--start-keys: {error}.") from error


def advice_on_keys(title: str, controls: Controls, *, starting: bool) -> str:
    """Return advice with a command that tries other start keys or steering keys in this window."""
    steering = [controls.arrows[way] or "" for way in (Stick.UP, Stick.LEFT, Stick.DOWN, Stick.RIGHT)]
    keys, start = (",".join(map(spelt_out, each)) for each in (steering, controls.start))
    if starting:
        start = "5,1" if "enter" in controls.start else "enter"
    else:
        keys = "wasd" if keys == _LAYOUTS["arrows"] else "arrows"
    # The command quotes only the title's first words, which need no escape in any shell.
    words = re.search(r"\w[\w .]{0,40}", title)
    named = f' "{words[0].strip()}"' if words else ""
    what = "start it" if starting else "steer up, left, down and right"
    return (
        f"Name the keys that {what}, as in: mspacbot play --attach{named} --keys {keys} --start-keys {start}"
    )
