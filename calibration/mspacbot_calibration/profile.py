"""What is known of one program: where its picture was, its colours, and its keys."""

import string
from pathlib import Path
from typing import Annotated

import msgspec

from mspacbot_calibration.errors import BadFile
from mspacbot_calibration.jsonfile import read_struct
from mspacbot_calibration.locate import locators
from mspacbot_calibration.viewport import Viewport
from mspacbot_templates import EDITION_NAMES

VERSION = 1

Channel = Annotated[int, msgspec.Meta(ge=0, le=255)]
KeySequence = Annotated[tuple[str, ...], msgspec.Meta(max_length=8)]

_NAMED_KEYS = "up down left right space enter tab esc backspace home end page_up page_down"
_MODIFIERS = [name + side for name in ("shift", "ctrl", "alt") for side in ("", "_l", "_r")]
_KEYS = {*_NAMED_KEYS.split(), *_MODIFIERS, *string.ascii_lowercase, *string.digits}
_KEYS |= {f"f{number}" for number in range(1, 13)}
_ALIASES = {"return": "enter", "escape": "esc", "control": "ctrl", " ": "space"}


def key_named(text: str) -> str:
    name = text.strip().lower() or text
    if (name := _ALIASES.get(name, name)) not in _KEYS:
        raise ValueError(
            f"{text!r:.40} is not a key. Give a letter, a digit, f1 to f12, shift, ctrl, alt, "
            f"or one of: {_NAMED_KEYS}"
        )
    return name


class Arrows(msgspec.Struct, forbid_unknown_fields=True):
    up: str = "up"
    right: str = "right"
    down: str = "down"
    left: str = "left"

    def __post_init__(self) -> None:
        self.up, self.right, self.down, self.left = keys = [*map(key_named, msgspec.structs.astuple(self))]
        if len(set(keys)) < len(keys):
            raise ValueError("each direction needs a key of its own")


class Profile(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    version: int = VERSION
    edition: str | None = None
    title: str | None = None
    """Part of the window's title."""
    viewport: Viewport | None = None
    colours: dict[str, tuple[Channel, Channel, Channel]] = {}
    keys: Arrows = msgspec.field(default_factory=Arrows)
    start: KeySequence = ()
    """Pressed in turn, over and over, while no game is on. Empty for the emulator's usual keys."""
    menu: KeySequence = ()
    """Pressed once, if the window opens on a menu of its own."""

    def __post_init__(self) -> None:
        if self.edition not in (None, *EDITION_NAMES):
            raise ValueError(f'"edition" is {self.edition!r:.40}; make it one of: {", ".join(EDITION_NAMES)}')
        self.start, self.menu = tuple(map(key_named, self.start)), tuple(map(key_named, self.menu))


def read_profile(path: Path) -> Profile:
    profile = read_struct(path, "profile", VERSION, Profile)
    known = {name: None for locator in locators(profile.edition) for name in locator.COLOUR_NAMES}
    if unknown := sorted(profile.colours.keys() - known.keys()):
        raise BadFile(f"{path} names an unknown colour, {unknown[0]!r}. The names are: {', '.join(known)}.")
    return profile
