"""The ROM set: a zip, a 7z or a folder. What it must hold is for the emulator to judge."""

import os
import shutil
from itertools import islice
from pathlib import Path
from typing import Literal, get_args
from zipfile import ZipFile

from mspacbot.editions.edition import Rom
from mspacbot.errors import BadInput

PARENT = "mspacman"
Clone = Literal["mspacmnf", "mspacmab", "mspacmat"]
CLONES: tuple[Clone, ...] = get_args(Clone)
MOST_BYTES, MOST_FILES = 20_000_000, 1000


def _set_in(folder: Path, name: str) -> Path | None:
    # Path.exists raises on an overlong name.
    return next(filter(os.path.exists, (folder / (name + end) for end in (".zip", ".7z", ""))), None)


def _looks_like(given: str) -> bool:
    name = Path(given).name.lower()
    return name.startswith("mspacm") or name.endswith((".zip", ".7z")) or os.path.isdir(given)  # noqa: PTH112


def _find(given: str | None) -> Path:
    """Return the set's path. --rom may also name a folder of sets, or a clone within its parent's set."""
    path = Path(os.path.abspath(given or ""))  # noqa: PTH100  Path.absolute keeps a last ".."
    if os.path.exists(path):  # noqa: PTH110
        return next(filter(None, (_set_in(path, name) for name in (PARENT, *CLONES))), path)
    if path.stem.lower() in CLONES and _set_in(path.parent, PARENT):
        return _set_in(path.parent, path.stem) or path
    raise BadInput(f"There is no file {given}. Give your own {PARENT}.zip to --rom.")


def _copy(source: Path, folder: Path, name: str) -> Path:
    if not os.access(source, os.R_OK):
        raise BadInput(f"Cannot read the ROM {source}: you lack the permission.")
    files = list(islice(source.rglob("*"), MOST_FILES + 1)) if source.is_dir() else [source]
    if len(files) > MOST_FILES or sum(file.stat().st_size for file in files if file.is_file()) > MOST_BYTES:
        raise BadInput(f"{source} is over 20 MB or 1,000 files, too large for the ROM set. Check the path.")
    if not source.is_dir():
        return Path(
            shutil.copyfile(source, folder / (name + (".7z" if source.suffix.lower() == ".7z" else ".zip")))
        )
    # RetroArch takes no folder.
    with ZipFile(folder / f"{name}.zip", "w", strict_timestamps=False) as archive:
        for file in filter(Path.is_file, files):
            archive.write(file, file.relative_to(source))
    return folder / f"{name}.zip"


def _place(given: str | None, folder: Path, clone: str | None) -> Path:
    source = _find(given)
    # A split clone has only the files in which it differs from its parent.
    if source.stem.lower() in CLONES and (parent := _set_in(source.parent, PARENT)):
        _copy(parent, folder, PARENT)
        source = source if source.exists() else parent
    return _copy(source, folder, clone or PARENT)


ROM = Rom(machine=PARENT, looks_like=_looks_like, find=_find, place=_place)
