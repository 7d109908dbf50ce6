"""A private display in a window of the user's desktop."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from mspacbot.desktop.system import connect
from mspacbot.desktop.windows import bring_to_front, has_display, is_wayland
from mspacbot.errors import Fault

TITLE, SIZE = "mspacbot private display", "800x640"
_OPENING_SECONDS = 0.5  # within which a window manager gives a new window the focus

when_open: list[Callable[[], None]] = []
"""Called with DISPLAY naming the new display, if it takes a person's keys."""


def server() -> str | None:
    """An X server that can show its screen on this desktop."""
    usable = {"Xephyr": has_display(), "Xwayland": is_wayland()} if sys.platform == "linux" else {}
    return next((name for name in usable if usable[name] and shutil.which(name)), None)


def command() -> list[str]:
    if not (has_display() or is_wayland()):
        raise Fault("There is no desktop to show the private display on. Use `play --private` alone.")
    if not (name := server()):
        raise Fault(
            "A visible private display needs Xephyr. Install it (Debian: apt install xserver-xephyr)."
        )
    if name == "Xephyr":
        return [name, "-screen", f"{SIZE}x24", "-title", TITLE, "-no-host-grab"]
    # An older one knows neither option, and fills the screen.
    known = subprocess.run([name, "-help"], capture_output=True, text=True).stderr
    options = (["-geometry", SIZE], ["-decorate"])
    return [name, "-shm", *(word for option in options if option[0] in known for word in option)]


def environment() -> dict[str, str]:
    """With that socket, Xwayland would hand the bot's keys to the desktop."""
    return {name: value for name, value in os.environ.items() if name != "LIBEI_SOCKET"}


@contextmanager
def keeping_focus() -> Iterator[None]:
    """A window that opens within does not keep the focus. On Wayland, that is the compositor's to decide."""
    if is_wayland():
        yield
        return
    with closing(connect()) as windows:
        theirs = next(filter(windows.has_focus, windows.listed()), None)
        yield
        deadline = time.monotonic() + _OPENING_SECONDS
        while theirs and time.monotonic() < deadline:
            if any(window.title == TITLE and windows.has_focus(window) for window in windows.listed()):
                bring_to_front(windows, theirs)
                return
            time.sleep(0.01)


def settle(name: str) -> None:
    """With DISPLAY naming the new display."""
    from mspacbot.desktop.x11 import X11Windows

    if name == "Xephyr":  # it misses the release of a key that is down as the focus leaves, as in Alt-Tab
        with closing(X11Windows()) as windows:
            windows.disable_device("Xephyr virtual keyboard")
    else:
        for call in when_open:
            call()
