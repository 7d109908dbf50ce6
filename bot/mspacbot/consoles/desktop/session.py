"""Launch or find the game, and undo everything afterwards."""

import logging
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import psutil

from mspacbot import stopping
from mspacbot.consoles.base import ConsoleSettings
from mspacbot.consoles.cartridge import find_rom
from mspacbot.consoles.desktop import finding
from mspacbot.consoles.desktop.console import WindowConsole
from mspacbot.consoles.desktop.emulators import EMULATORS, Emulator, emulator_titled
from mspacbot.consoles.desktop.guardian import Guardian
from mspacbot.consoles.desktop.keyboard import Keyboard
from mspacbot.consoles.desktop.private_display import private_display
from mspacbot.consoles.desktop.screen import Screen
from mspacbot.consoles.desktop.windows import Window, Windows, connect
from mspacbot.errors import Fault
from mspacbot_calibration import Calibration, GameNotFound

_LAUNCH_SECONDS = 30
_SDL_SETTINGS = {"SDL_AUDIODRIVER": "dummy", "SDL_FRAMEBUFFER_ACCELERATION": "0"}

log = logging.getLogger(__name__)


def _launch(
    emulator: Emulator,
    settings: ConsoleSettings,
    guardian: Guardian,
    folder: Path,
    screen: Screen,
    windows: Windows,
) -> tuple[Window, Calibration]:
    rom = Path(shutil.copy(find_rom(settings.rom), folder / "ms_pacman.bin"))  # emulators go by the name
    command, output = emulator.command(folder, rom, settings.speed), folder / "output.txt"
    with output.open("wb") as file:
        process = guardian.start(
            command, cwd=folder, env=_SDL_SETTINGS | os.environ, stdout=file, stderr=subprocess.STDOUT
        )
    started = time.monotonic()
    reason = "It opened no window."
    while time.monotonic() < started + _LAUNCH_SECONDS:
        if process.poll() is not None:
            complaint = " ".join(output.read_text(errors="replace").splitlines()[-2:])
            raise Fault(f"{settings.emulator} ended as it started (status {process.returncode}). {complaint}")
        pids = {process.pid, *(child.pid for child in psutil.Process(process.pid).children(recursive=True))}
        # An emulator may replace its first window, so it is looked up each time.
        for window in (window for window in windows.listed() if window.pid in pids):
            try:
                return window, finding.locate_in(screen, windows, window)
            except GameNotFound as error:
                reason = str(error)
                if time.monotonic() > started + 2:
                    windows.activate(window)  # it opened behind something
        time.sleep(0.05)
    raise Fault(f"{settings.emulator} did not show the game within {_LAUNCH_SECONDS} s. {reason}")


def _bring_out(window: Window, screen: Screen, windows: Windows, keyboard: Keyboard) -> Calibration:
    """Calibrate on a window that may be behind others, or on the black screen that follows a game."""
    windows.activate(window)
    try:
        return finding.keep_trying(lambda: finding.locate_in(screen, windows, window), 1)
    except GameNotFound:
        emulator = emulator_titled(window.title)
        box = windows.box(window)
        if emulator is None or box is None or not screen.is_dark(box):
            raise
    with stopping.deferred():
        keyboard.hold(emulator.start_key)
        time.sleep(0.1)
        keyboard.hold(None)
    return finding.keep_trying(lambda: finding.locate_in(screen, windows, window), 2)


@contextmanager
def open_window(settings: ConsoleSettings) -> Iterator[WindowConsole]:
    with ExitStack() as stack:
        guardian = stack.enter_context(Guardian())
        folder = Path(tempfile.mkdtemp(prefix="mspacbot-"))
        guardian.remove_later(folder)
        if settings.private:
            stack.enter_context(private_display(guardian, folder))
        windows = stack.enter_context(closing(connect()))
        screen = stack.enter_context(closing(Screen()))
        found: Calibration | None
        if settings.emulator:
            window, found = _launch(EMULATORS[settings.emulator], settings, guardian, folder, screen, windows)
        else:
            window, found = finding.find_running(screen, windows, settings)
        keyboard = stack.enter_context(closing(Keyboard(lambda: windows.has_focus(window), guardian)))
        found = found or _bring_out(window, screen, windows, keyboard)
        log.info("Found the game in %r at %d,%d, %dx%d.", window.title, *found.viewport.box)
        emulator = EMULATORS.get(settings.emulator or "") or emulator_titled(window.title)
        yield WindowConsole(
            settings, screen, windows, window, keyboard, found, emulator.start_key if emulator else "space"
        )
