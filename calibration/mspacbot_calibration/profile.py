"""A saved calibration: where the game was, and its colours."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec

import mspacbot_templates
from mspacbot_calibration.errors import BadFile
from mspacbot_calibration.jsonfile import read_struct
from mspacbot_calibration.viewport import Viewport

VERSION = 1

Channel = Annotated[int, msgspec.Meta(ge=0, le=255)]


class Profile(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    version: int = VERSION
    edition: Literal["atari"] = "atari"
    title: str | None = None
    """Part of the window's title, when the game was found by it."""
    viewport: Viewport | None = None
    colours: dict[str, tuple[Channel, Channel, Channel]] = {}


def read_profile(path: Path) -> Profile:
    profile = read_struct(path, "profile", VERSION, Profile)
    known = mspacbot_templates.load(profile.edition).colours
    if unknown := sorted(profile.colours.keys() - known.keys()):
        raise BadFile(f"{path} names an unknown colour, {unknown[0]!r}. The names are: {', '.join(known)}.")
    return profile
