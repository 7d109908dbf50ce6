"""Start an emulator, and wait for its window."""

import os
import subprocess
import time
from pathlib import Path

from mspacbot.desktop.processes import family
from mspacbot.desktop.sdl import sdl_settings
from mspacbot.desktop.windows import Window, Windows
from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.emulators.table import Emulator
from mspacbot.errors import Fault, GameLost
from mspacbot.keys.watchdog import Watchdog

LAUNCH_SECONDS = 30
_LEAST_HEIGHT_TO_DOUBLE = 640  # pixels of screen, for 576 of the arcade's picture and a title bar


class Launched:
    def __init__(
        self,
        emulator: Emulator,
        settings: ConnectionSettings,
        watchdog: Watchdog,
        folder: Path,
        leave_focus: bool,
        screen_height: int,
    ) -> None:
        """With `leave_focus`, the window asks not to be given the focus."""
        self._settings, self._output = settings, folder / "output.txt"
        arcade_size = "448x576" if screen_height >= _LEAST_HEIGHT_TO_DOUBLE else "224x288"
        command = settings.prepare_launch(folder, arcade_size)
        environment = sdl_settings() | os.environ | emulator.own_home(folder)
        environment["SDL_WINDOW_NO_ACTIVATION_WHEN_SHOWN"] = str(int(leave_focus))
        # With GameMode's library installed and no session bus, RetroArch would abort on a warning of D-Bus.
        environment["DBUS_FATAL_WARNINGS"] = "0"
        with self._output.open("wb") as file:
            self._process = watchdog.start(
                command, cwd=folder, env=environment, stdout=file, stderr=subprocess.STDOUT
            )
        self.deadline = time.monotonic() + LAUNCH_SECONDS

    def window(self, windows: Windows) -> Window:
        """Wait for the emulator's window. It may replace its first one, so ask until the game is seen."""
        name, process = self._settings.emulator, self._process
        while process.poll() is None:
            pids = family(process.pid)
            if window := next((window for window in windows.listed() if window.pid in pids), None):
                return window
            if time.monotonic() > self.deadline:
                raise Fault(f"{name} opened no window in {LAUNCH_SECONDS} s. Start it by hand to see why.")
            time.sleep(0.05)
        output = self._output.read_text(errors="replace")
        last_words = " ".join(output.splitlines()[-2:])
        raise GameLost(f"{name} ended as it started (status {process.returncode}). {last_words}")
