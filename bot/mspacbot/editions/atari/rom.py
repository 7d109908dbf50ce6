"""Find and check the Atari cartridge's ROM file."""

import hashlib
import shutil
from pathlib import Path

from mspacbot.editions.edition import Rom
from mspacbot.errors import BadInput

_MD5 = "87e79cd41ce136fd4f72cc6e2c161bee"
_SIZE = 8192


def find_rom(given: str | None) -> Path:
    """Return the user's file if it proves to be this game. Without one, return ale-py's copy."""
    if given is None:
        from ale_py import roms  # This is imported late, so that a Bot needs no emulator.

        return Path(str(roms.get_rom_path("ms_pacman")))
    try:
        with Path(given).open("rb") as file:
            image = file.read(_SIZE + 1)
    except OSError as error:
        raise BadInput(
            f"Cannot read the ROM {given}: {error.strerror}. Check the path, or leave out --rom."
        ) from error
    if hashlib.md5(image, usedforsecurity=False).hexdigest() != _MD5:
        raise BadInput(
            f"{given} is not the ROM of Ms. Pac-Man for the Atari 2600 (NTSC, unzipped, MD5 {_MD5}). "
            "Leave out --rom to use the copy that comes with ale-py."
        )
    return Path(given).absolute()


def _looks_like(given: str) -> bool:
    return given.lower().endswith((".bin", ".a26"))


def _place(given: str | None, folder: Path, _clone: str | None) -> Path:
    return Path(shutil.copy(find_rom(given), folder / "ms_pacman.bin"))


ROM = Rom(machine="a2600", looks_like=_looks_like, find=find_rom, place=_place, comes_with_bot=True)
