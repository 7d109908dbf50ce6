"""Start an emulator, and wait for its window."""

import os
import shutil
import subprocess
import time
from pathlib import Path

import psutil

from mspacbot.consoles.base import ConsoleSettings
from mspacbot.consoles.cartridge import find_rom
from mspacbot.consoles.desktop.emulators import Emulator, find_program
from mspacbot.consoles.desktop.guardian import Guardian
from mspacbot.consoles.desktop.windows import Window, Windows
from mspacbot.errors import BadInput, Fault, GameLost

LAUNCH_SECONDS = 30
MOST_ROM_BYTES = 20_000_000
SDL_SETTINGS = {"SDL_AUDIODRIVER": "dummy", "SDL_FRAMEBUFFER_ACCELERATION": "0"}
_ROM_COMPLAINTS = ("NOT FOUND", "WRONG", "INCORRECT", "romset")


def place_rom(edition: str, given: str | None, folder: Path) -> Path:
    """Emulators go by the file's name, so they get a copy. Of the arcade set, MAME is the judge."""
    if edition == "atari":
        return Path(shutil.copy(find_rom(given), folder / "ms_pacman.bin"))
    if given and os.path.isfile(given):  # noqa: PTH113  Path.is_file raises on an overlong name
        if Path(given).stat().st_size > MOST_ROM_BYTES:
            raise BadInput(f"{given} is over 20 MB, too large for the mspacman ROM set. Check the path.")
        shutil.copy(given, folder / ("mspacman.7z" if given.lower().endswith(".7z") else "mspacman.zip"))
    return folder


def rom_complaint(output: str, given: str | None) -> str | None:
    """MAME's own words about the arcade set, if it has any, with the cure."""
    lines = [" ".join(line.split()) for line in output.splitlines() if line.strip()]
    if not (about := [line for line in lines if any(word in line for word in _ROM_COMPLAINTS)]):
        return None
    cause = f"There is no file {given}." if given else "No --rom was given."
    if given and os.path.exists(given):  # noqa: PTH110
        cause = f"{given} is not the whole set" + (", but a folder." if Path(given).is_dir() else ".")
    said = " ... ".join(dict.fromkeys((about[0], lines[-1])))
    return f'MAME says: "{said}" {cause} Give your own mspacman.zip to --rom.'


def verify_set(given: str | None, folder: Path) -> None:
    """Raises MAME's complaint, if it has one, about the arcade set that lies in `folder`."""
    command = [find_program("mame"), "-noreadconfig", "-rompath", str(folder), "-verifyroms", "mspacman"]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", cwd=folder)
    if done.returncode:
        raise BadInput(rom_complaint(done.stdout + done.stderr, given) or done.stderr)


class Launched:
    def __init__(
        self, emulator: Emulator, settings: ConsoleSettings, guardian: Guardian, folder: Path, polite: bool
    ) -> None:
        """With `polite`, the window asks not to be given the focus."""
        self._settings, self._output = settings, folder / "output.txt"
        command = emulator.command(folder, place_rom(emulator.edition, settings.rom, folder), settings.speed)
        environment = SDL_SETTINGS | os.environ | {"SDL_WINDOW_NO_ACTIVATION_WHEN_SHOWN": str(int(polite))}
        with self._output.open("wb") as file:
            self._process = guardian.start(
                command, cwd=folder, env=environment, stdout=file, stderr=subprocess.STDOUT
            )
        self.deadline = time.monotonic() + LAUNCH_SECONDS

    def check_rom(self) -> None:
        """With wrong checksums, MAME waits on a warning and does not end."""
        if self._settings.edition == "arcade":
            verify_set(self._settings.rom, self._output.parent)

    def window(self, windows: Windows) -> Window:
        """An emulator may replace its first window, so ask again until the game is seen."""
        name, process = self._settings.emulator, self._process
        while process.poll() is None:
            pids = {
                process.pid,
                *(child.pid for child in psutil.Process(process.pid).children(recursive=True)),
            }
            if window := next((window for window in windows.listed() if window.pid in pids), None):
                return window
            if time.monotonic() > self.deadline:
                raise Fault(
                    f"{name} opened no window within {LAUNCH_SECONDS} s. Start it by hand to see why."
                )
            time.sleep(0.05)
        output = self._output.read_text(errors="replace")
        if complaint := rom_complaint(output, self._settings.rom):
            raise BadInput(complaint)
        last_words = " ".join(output.splitlines()[-2:])
        raise GameLost(f"{name} ended as it started (status {process.returncode}). {last_words}")
