"""A profile holds what is known of one game's program: where its picture was, its colours and its keys."""

import re
import string
from pathlib import Path
from typing import Annotated, Any

import msgspec

from mspacbot.files.jsonfile import read_object, refuse_unknown, to_struct
from mspacbot_calibration.locate import locators
from mspacbot_calibration.viewport import Viewport
from mspacbot_templates import EDITION_NAMES

VERSION = 1
MOST_KEYS = 8

Channel = Annotated[int, msgspec.Meta(ge=0, le=255)]
KeySequence = Annotated[tuple[str, ...], msgspec.Meta(max_length=MOST_KEYS)]

_NAMED_KEYS = "up down left right space enter tab esc backspace home end page_up page_down"
_MODIFIERS = [name + side for name in ("shift", "ctrl", "alt") for side in ("", "_l", "_r")]
_PUNCTUATION = "minus equal bracket_left bracket_right semicolon quote backquote backslash comma period slash"
_KEYS = {*_NAMED_KEYS.split(), *_MODIFIERS, *string.ascii_lowercase, *string.digits}
_KEYS |= {f"f{number}" for number in range(1, 13)} | {f"kp_{digit}" for digit in string.digits}
_MARKS = dict(zip(_PUNCTUATION.split(), "-=[];'`\\,./", strict=True))
_KEYS |= set(_MARKS.values())
_ALIASES = _MARKS | {"return": "enter", "escape": "esc", "control": "ctrl", " ": "space"}


def key_named(text: str) -> str:
    name = text.strip().lower() or text
    name = re.sub(r"^(?:kp|num|numpad|keypad)[ _-]?(\d)$", r"kp_\1", name)
    if (name := _ALIASES.get(name, name)) not in _KEYS:
        raise ValueError(
            f"{text!r:.40} is not a key. Give a letter, a digit, an unshifted punctuation mark, "
            f"kp_0 to kp_9 for the numeric pad, f1 to f12, shift, ctrl, alt, or one of: {_NAMED_KEYS}"
        )
    return name


def spelt_out(key: str) -> str:
    """Return a name for the key that is safe in a shell and in a list with commas."""
    return next((name for name, mark in _MARKS.items() if mark == key), key)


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
    """The keys that are pressed in turn while no game is on. If empty, the emulator's usual keys are."""
    menu: KeySequence = ()
    """The keys that are pressed once, if the window opens on a menu of its own."""

    def __post_init__(self) -> None:
        self.edition = self.edition and self.edition.strip().lower()
        if self.edition not in (None, *EDITION_NAMES):
            raise ValueError(f'"edition" is {self.edition!r:.40}; make it one of: {", ".join(EDITION_NAMES)}')
        self.start, self.menu = tuple(map(key_named, self.start)), tuple(map(key_named, self.menu))


def _as_key(value: Any) -> Any:
    return str(value) if type(value) is int else value


def _as_meant(path: Path, content: dict[str, Any]) -> dict[str, Any]:
    """Refuse unknown names, and accept a digit key without quotes and a single key without brackets."""
    refuse_unknown(path, content, Profile.__struct_fields__)
    for name, shape in (("keys", Arrows), ("viewport", Viewport)):
        if isinstance(inner := content.get(name), dict):
            refuse_unknown(path, inner, shape.__struct_fields__)
    if isinstance(keys := content.get("keys"), dict):
        content["keys"] = {way: _as_key(key) for way, key in keys.items()}
    for name in content.keys() & {"start", "menu"}:
        keys = content[name]
        content[name] = [_as_key(key) for key in (keys if isinstance(keys, list) else [keys])]
    return content


def read_profile(path: Path) -> Profile:
    profile = to_struct(path, "profile", _as_meant(path, read_object(path, "profile", VERSION)), Profile)
    known = {name: None for locator in locators(profile.edition) for name in locator.COLOUR_NAMES}
    refuse_unknown(path, profile.colours, known)
    return profile
