"""Have an emulator say whether it can run a ROM."""

from pathlib import Path

from mspacbot.emulators import ale, mame_roms

_CHECKS = {"a2600": ale.check_rom, "mspacman": mame_roms.check_rom}


def check_rom(machine: str, given: str | None, placed: Path) -> str:
    """Takes --rom and its placed copy. Returns a sentence that all is well, or raises `BadInput`."""
    return _CHECKS[machine](given, placed)
