"""The emulators that the bot can launch: their command lines, titles and keys."""

import os
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from mspacbot.errors import Fault

_OTHER_PLACES = ("/usr/games", "/usr/local/games", "/Applications/Stella.app/Contents/MacOS")


def find_program(name: str) -> str:
    if program := shutil.which(name, path=os.pathsep.join((*os.get_exec_path(), *_OTHER_PLACES))):
        return program
    raise Fault(
        f"{name} is not installed, or not on PATH. Install it (Debian: apt install {name}), "
        "or use --emulator builtin."
    )


@dataclass(frozen=True)
class Emulator:
    program: str
    arguments: str
    """Split at spaces; then {folder}, {rom} and {speed} are filled in."""
    title: str
    """A pattern for its window's title while it runs this game."""
    start: tuple[str, ...] = ("space",)
    edition: str = "atari"

    def command(self, folder: Path, rom: Path, speed: float) -> list[str]:
        words = [word.format(folder=folder, rom=rom, speed=speed) for word in self.arguments.split()]
        return [find_program(self.program), *words]


_MAME = (
    "-window -nomaximize -sound none -skip_gameinfo -noreadconfig -cfg_directory {folder} "
    "-video soft -nofilter -nomouse -speed {speed}"
    + (" -keyboardprovider win32" if sys.platform == "win32" else "")  # raw input ignores made-up keys
)

EMULATORS = {
    ("builtin", "atari"): Emulator(
        sys.executable,
        "-P -m mspacbot.consoles.desktop.builtin --rom {rom} --speed {speed}",
        r"Ms\. Pac-Man \(mspacbot builtin\)",
    ),
    ("stella", "atari"): Emulator(
        "stella",
        # Stella saves its flags as settings, hence the private folder.
        "-basedir {folder} -video software -audio.enabled 0 -fullscreen 0 -tia.zoom 2 -tia.correct_aspect 0 "
        "-tv.phosphor byrom -pp NO -uimessages 0 -grabmouse 0 -speed {speed} {rom}",
        r"Stella .*Ms\. Pac-Man",
    ),
    ("mame", "atari"): Emulator(
        "mame",
        "a2600 -cart {rom} -nokeepaspect -resolution 704x446 " + _MAME,
        r"(?=.*MAME).*\[a2600\]",
        ("ctrl_l",),
    ),
    ("mame", "arcade"): Emulator(
        "mame",
        "mspacman -rompath {rom} -resolution 448x576 -nounevenstretch -effect none -throttle -frameskip 0 "
        + _MAME,
        r"(?=.*MAME).*\[mspacman\]",
        ("5", "1"),
        "arcade",
    ),
}


def emulator_titled(title: str) -> Emulator | None:
    return next((emulator for emulator in EMULATORS.values() if re.match(emulator.title, title)), None)
