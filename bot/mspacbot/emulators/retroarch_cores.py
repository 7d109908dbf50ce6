"""Find the core, the emulator proper, with which RetroArch is to run a machine."""

import os
import re
from pathlib import Path

from platformdirs import user_config_path

from mspacbot.emulators.table import find_program
from mspacbot.errors import BadInput

_CORES = {"a2600": ("stella", "stella2023", "stella2014"), "mspacman": ("fbneo",)}
_SUFFIXES = (".so", ".dll", ".dylib")
_SETTING = re.compile(r'^libretro_directory *= *"(.+)"', re.MULTILINE)


def _folders() -> list[Path]:
    """Return the folders of cores that the user's settings name, and then the usual ones."""
    beside = Path(find_program("retroarch")).parent
    snaps = (Path.home() / f"snap/retroarch/{part}/.config/retroarch" for part in ("current", "common"))
    homes = (user_config_path("retroarch", appauthor=False, roaming=True), beside, *snaps)
    files = [file for home in homes for file in (home / "retroarch.cfg", home / "config/retroarch.cfg")]
    named = [
        beside / name[2:] if name.startswith(":") else Path(name).expanduser()  # ":" is the program's folder
        for file in filter(Path.is_file, files)
        for name in _SETTING.findall(file.read_text("utf-8", errors="replace"))
    ]
    system = [*Path("/usr/lib").glob("*/libretro"), Path("/usr/lib/libretro"), Path("/usr/lib64/libretro")]
    return [*named, *(home / "cores" for home in homes), *system]


def find_core(machine: str, given: Path | None) -> Path:
    usual = _CORES[machine][0]
    if given:
        if not os.path.isfile(given):  # noqa: PTH113  Path.is_file raises on an overlong name
            raise BadInput(f"There is no core {given}. Name one, as in `play --core {usual}_libretro.so`.")
        return given.absolute()
    names = [f"{core}_libretro{suffix}" for core in _CORES[machine] for suffix in _SUFFIXES]
    if core := next(filter(Path.is_file, (folder / name for folder in _folders() for name in names)), None):
        return core
    raise BadInput(
        f"RetroArch has no {usual} core. Download {usual}_libretro from "
        "https://buildbot.libretro.com/nightly/, unpack it, and name the file, as in `play --core FILE`."
    )
