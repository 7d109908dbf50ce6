"""A private display in a window of the user's desktop."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from mspacbot.desktop.system import connect
from mspacbot.desktop.windows import bring_to_front, has_display, is_wayland, wait_for
from mspacbot.errors import Fault

TITLE, SIZE = "mspacbot private display", "800x640"
_OPENING_SECONDS = 0.5  # A window manager gives a new window the focus within this time.

when_open: list[Callable[[], None]] = []
"""These are called when a display that takes a person's keys has opened, with DISPLAY naming it."""


def server() -> str | None:
    """Return the name of an installed X server that can show its screen on this desktop, or None."""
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
    # An older Xwayland knows neither option, and fills the screen.
    known = subprocess.run([name, "-help"], capture_output=True, text=True).stderr
    options = (["-geometry", SIZE], ["-decorate"])
    return [name, "-shm", *(word for option in options if option[0] in known for word in option)]


def environment() -> dict[str, str]:
    """Return the server's environment. With LIBEI_SOCKET, Xwayland would hand keys to the desktop."""
    return {name: value for name, value in os.environ.items() if name != "LIBEI_SOCKET"}


@contextmanager
def keeping_focus() -> Iterator[None]:
    """Give the focus back if the display's window takes it on opening. Wayland does not allow this."""
    if is_wayland():
        yield
        return
    with closing(connect()) as windows:
        theirs = next(filter(windows.has_focus, windows.listed()), None)
        yield

        def took_focus() -> bool:
            return any(window.title == TITLE and windows.has_focus(window) for window in windows.listed())

        if theirs and wait_for(took_focus, _OPENING_SECONDS):
            bring_to_front(windows, theirs)


def settle(name: str) -> None:
    """Prepare the new display, which DISPLAY must name, for the keys that a person presses in it."""
    from mspacbot.desktop.x11 import X11Windows

    # Xephyr misses the release of a key that is down as the focus leaves, as in Alt-Tab.
    if name == "Xephyr":
        with closing(X11Windows()) as windows:
            windows.disable_device("Xephyr virtual keyboard")
    else:
        for call in when_open:
            call()
