"""The Atari cartridge, and ale-py running it."""

import hashlib
from pathlib import Path

from ale_py import ALEInterface, LoggerMode, roms

from mspacbot.errors import BadInput

_MD5 = "87e79cd41ce136fd4f72cc6e2c161bee"
_SIZE = 8192


def find_rom(given: str | None) -> Path:
    """The user's file, once it proves to be this game, or else the copy that comes with ale-py."""
    if given is None:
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


def power_on(rom: Path, seed: int = 0, sticky: float = 0.0, ghosts: int = 4) -> ALEInterface:
    ALEInterface.setLoggerMode(LoggerMode.Error)
    ale = ALEInterface()
    ale.setInt("random_seed", seed % 2**31)
    ale.setFloat("repeat_action_probability", sticky)
    ale.loadROM(str(rom))
    if ghosts != 4:
        ale.setMode(ghosts)
        ale.reset_game()
    return ale
