"""Try what playing needs on this computer, one thing at a time."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing
from ctypes.util import find_library
from pathlib import Path
from typing import Literal, NamedTuple

from mspacbot import compiled
from mspacbot.capture.screen import Screen
from mspacbot.desktop import private_display, probe_window, visible_display
from mspacbot.desktop.advice import WITHOUT_THE_DESKTOP
from mspacbot.desktop.processes import family
from mspacbot.desktop.sdl import sdl_settings
from mspacbot.desktop.system import connect
from mspacbot.desktop.windows import Window, Windows, bring_to_front, has_display, is_wayland, wait_for
from mspacbot.editions import edition_of_rom, find_edition
from mspacbot.emulators import ale, mame_roms
from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.emulators.retroarch_cores import find_core
from mspacbot.emulators.table import EMULATORS, find_program
from mspacbot.emulators.window_opening import open_window
from mspacbot.errors import BadInput, Fault
from mspacbot.keys.keyboard import Keyboard
from mspacbot.keys.watchdog import Watchdog
from mspacbot.maze import search

_LIBRARIES = {name: f"lib{name}0" for name in ("xcb-randr", "xcb-render", "xcb-shm", "xcb-xfixes")}
_COLOUR_SLACK = 60  # macOS passes captures through the display's colour profile.


class Finding(NamedTuple):
    check: str
    status: Literal["ok", "note", "failed"]
    """A note reports something missing that the bot can do without."""
    detail: str


def _libraries() -> Finding:
    wanted = _LIBRARIES if sys.platform == "linux" else {}
    if missing := " ".join(package for name, package in wanted.items() if not find_library(name)):
        return Finding(
            "libraries", "failed", f"Screen capture needs more libraries. On Debian: apt install {missing}"
        )
    return Finding("libraries", "ok", "OpenCV, numba and what capture needs are there.")


def _cache() -> Finding:
    if folder := compiled.cache_folder(search.distances_from):
        return Finding("cache", "ok", f"Compiled code is kept in {folder}.")
    cure = "Set NUMBA_CACHE_DIR to a folder that you may write in."
    return Finding("cache", "note", f"Compiled code cannot be kept, so every start is slow. {cure}")


def _launch(name: str) -> Finding:
    """Run the cartridge in this emulator on a private display, so that no window disturbs the user."""
    try:
        program = find_program(name)
        core = str(find_core("a2600", None)) if name == "retroarch" else None
    except (BadInput, Fault) as error:
        return Finding(name, "note", str(error))
    if not private_display.is_available():
        return Finding(name, "ok", f"{program} is installed. It was not started.")
    try:
        with open_window(ConnectionSettings(emulator=name, core=core, private=True)):
            return Finding(name, "ok", f"{program} starts and shows the game.")
    except (BadInput, Fault) as error:
        return Finding(name, "failed", str(error))


def _emulators() -> Iterator[Finding]:
    yield from map(
        _launch, dict.fromkeys(each.program for each in EMULATORS if each.program not in ("", sys.executable))
    )
    if sys.platform == "linux":
        if private_display.is_available():
            yield Finding("Xvfb", "ok", "`play --private` can be used.")
        else:
            yield Finding("Xvfb", "note", "`play --private` needs it. On Debian: apt install xvfb")
        if server := visible_display.server():
            yield Finding("visible", "ok", f"`play --private --visible` can be used, through {server}.")
        elif has_display():
            yield Finding(
                "visible", "note", "`play --visible` needs Xephyr. On Debian: apt install xserver-xephyr"
            )


def _rom(given: str | None, edition: str | None) -> Finding:
    rom = (find_edition(edition) if edition else edition_of_rom(given)).rom
    try:
        if rom.comes_with_bot:
            ale.power_on(rom.find(given))
            name = given or "The copy that comes with ale-py"
            return Finding("ROM", "ok", f"{name} is the cartridge, and runs.")
        if given is None:
            raise BadInput(f"No --rom was given. Give your own {rom.machine}.zip.")
        found = mame_roms.identify(str(rom.find(given)))
        return Finding("ROM", "note" if found.wrong else "ok", found.verdict)
    except (BadInput, Fault) as error:
        return Finding("ROM", "failed", str(error))


def _own_window(windows: Windows, screen: Screen, watchdog: Watchdog) -> Iterator[Finding]:
    process = watchdog.start(
        [sys.executable, "-P", "-m", probe_window.__name__], env=sdl_settings() | os.environ
    )

    def own() -> Window | None:
        pids = family(process.pid)
        return next((w for w in windows.listed() if w.pid in pids and windows.box(w)), None)

    if not (first := wait_for(own, 30)):
        raise Fault(f"A window of the bot's own did not open, or cannot be found. Use {WITHOUT_THE_DESKTOP}.")

    def shows(colour: tuple[int, int, int]) -> bool:
        box = (window := own()) and windows.box(window)
        return bool(box and abs(screen.usual_colour(box) - colour).max() < _COLOUR_SLACK)

    wait_for(lambda: shows(probe_window.GREEN), 2)
    window = own() or first  # SDL may replace its first window.
    bring_to_front(windows, window)
    if not wait_for(lambda: shows(probe_window.GREEN), 3):
        yield Finding("capture", "failed", f"The bot cannot see its own window. {windows.capture_hint}")
        yield Finding("keys", "note", "Keys were not tried, because their effect could not be seen.")
        return
    yield Finding("capture", "ok", "The bot sees its own window.")
    with closing(Keyboard(windows, window, watchdog)) as keyboard:
        keyboard.tap("up")
    if wait_for(lambda: shows(probe_window.BLUE), 3):
        yield Finding("keys", "ok", "A key reached that window.")
    elif windows.has_focus(window):
        yield Finding("keys", "failed", f"A key did not reach that window. {windows.keys_hint}")
    else:
        yield Finding("keys", "failed", "That window did not get the focus. Click on it as it opens.")


def _desktop(private: bool, watchdog: Watchdog, folder: Path) -> Iterator[Finding]:
    unusable = "This is Wayland" if is_wayland() else None if has_display() else "There is no display"
    try:
        with ExitStack() as stack:
            if private or is_wayland() or (unusable and private_display.is_available()):
                # `play` chooses in the same way.
                visible = is_wayland() and not private and visible_display.server() is not None
                stack.enter_context(private_display.private_display(watchdog.start, folder, visible=visible))
            windows, screen = stack.enter_context(closing(connect())), stack.enter_context(closing(Screen()))
            if unusable and not private:
                yield Finding("display", "note", f"{unusable}, so launched games run on a private display.")
            else:
                yield Finding("display", "ok", f"{screen.box.width}x{screen.box.height}.")
            yield from _own_window(windows, screen, watchdog)
    except Fault as error:
        yield Finding("display", "failed", str(error))


def run_checks(rom: str | None, edition: str | None, private: bool) -> Iterator[Finding]:
    with Watchdog() as watchdog:
        folder = watchdog.temporary_folder()
        yield _libraries()
        yield from _desktop(private, watchdog, folder)
        yield from _emulators()
        yield _rom(rom, edition)
        yield _cache()
