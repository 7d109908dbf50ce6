"""A desktop of our own on Xvfb, with emulators set up as users set them up. For benchmarks and tests."""

import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import mss
import numpy as np

from mspacbot.capture.finding import keep_trying, locate_in
from mspacbot.capture.screen import Screen
from mspacbot.desktop.private_display import private_display
from mspacbot.desktop.sdl import sdl_settings
from mspacbot.desktop.windows import Window
from mspacbot.desktop.x11 import X11Windows
from mspacbot.editions.atari.rom import find_rom
from mspacbot.emulators.table import find_program
from mspacbot.keys.watchdog import Watchdog
from mspacbot.model import Picture
from mspacbot_calibration import GameNotFound

LEAN = "-video software -tia.zoom 2 -tia.correct_aspect 0 -uimessages 0"


class Desktop:
    def __init__(self, watchdog: Watchdog, folder: Path, windows: X11Windows) -> None:
        self._watchdog, self._folder, self.windows = watchdog, folder, windows

    def start(self, *command: str) -> subprocess.Popen[bytes]:
        return self._watchdog.start(
            list(command),
            cwd=self._folder,
            env=os.environ | sdl_settings(),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )

    def window_titled(self, title: str) -> Window:
        for _ in range(600):
            for window in self.windows.listed():
                if title in window.title and self.windows.box(window):
                    return window
            time.sleep(0.05)
        raise TimeoutError(f"no window titled {title} came up")

    def start_stella(self, flags: str = LEAN) -> subprocess.Popen[bytes]:
        settings = tempfile.mkdtemp(dir=self._folder)
        stella = self.start(
            find_program("stella"),
            "-basedir",
            settings,
            "-audio.enabled",
            "0",
            *flags.split(),
            str(find_rom(None)),
        )
        self.window_titled("Ms. Pac-Man")
        with closing(Screen()) as screen, suppress(GameNotFound):  # it has yet to draw
            keep_trying(lambda: locate_in(screen, self.windows, self.window_titled("Ms. Pac-Man")), 5)
        return stella

    def screenshot(self) -> Picture:
        with mss.MSS() as capture:
            return np.ascontiguousarray(np.asarray(capture.grab(capture.monitors[0]))[..., 2::-1])


@contextmanager
def open_desktop(size: str = "1920x1200", window_manager: bool = True) -> Iterator[Desktop]:
    """Open a desktop, and set DISPLAY to it."""
    with (
        tempfile.TemporaryDirectory() as folder,
        Watchdog() as watchdog,
        private_display(watchdog.start, Path(folder), size),
        closing(X11Windows()) as windows,
    ):
        desktop = Desktop(watchdog, Path(folder), windows)
        if window_manager:
            ready = Path(folder, "ready")
            manager = desktop.start("openbox", "--startup", f"touch {ready}")
            while not ready.exists() and manager.poll() is None:
                time.sleep(0.02)
        yield desktop
