"""The ROM set. It differs between versions of the emulator, which alone can judge it."""

import os
import shutil
from pathlib import Path

from mspacbot.editions.edition import Rom
from mspacbot.errors import BadInput

MOST_BYTES = 20_000_000


def _looks_like(given: str) -> bool:
    return Path(given).name.lower().startswith("mspacman.") or given.lower().endswith((".zip", ".7z"))


def _find(given: str | None) -> Path:
    return Path(given or "").absolute()


def _place(given: str | None, folder: Path) -> Path:
    if given and os.path.isfile(given):  # noqa: PTH113  Path.is_file raises on an overlong name
        if not os.access(given, os.R_OK):
            raise BadInput(f"Cannot read the ROM {given}: you lack the permission.")
        if Path(given).stat().st_size > MOST_BYTES:
            raise BadInput(f"{given} is over 20 MB, too large for the mspacman ROM set. Check the path.")
        shutil.copy(given, folder / ("mspacman.7z" if given.lower().endswith(".7z") else "mspacman.zip"))
    return folder


ROM = Rom(machine="mspacman", looks_like=_looks_like, find=_find, place=_place)
