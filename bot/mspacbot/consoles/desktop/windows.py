"""What the bot needs to know of a system's windows."""

import os
import sys
from typing import NamedTuple, Protocol

from mspacbot.errors import Fault
from mspacbot_calibration.viewport import Box


class Window(NamedTuple):
    id: int
    title: str
    pid: int | None


class WindowGone(Exception):
    pass


class Windows(Protocol):
    keys_hint: str
    """Why a game on this system might not get the keys."""

    def listed(self) -> list[Window]:
        """Programs' windows, front to back."""

    def box(self, window: Window) -> Box | None:
        """The area inside the frame, or None while minimised. Raises `WindowGone`."""

    def has_focus(self, window: Window) -> bool: ...

    def activate(self, window: Window) -> None: ...

    def close(self) -> None: ...


def has_display() -> bool:
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY"))


def connect() -> Windows:
    if not has_display():
        raise Fault(
            "There is no display (DISPLAY is not set). Run this on a desktop, "
            "or use --private or --emulator headless."
        )
    system = sys.platform  # through a name, so that mypy checks every branch
    if system == "win32":
        from mspacbot.consoles.desktop.win32 import Win32Windows

        return Win32Windows()
    if system == "darwin":
        from mspacbot.consoles.desktop.macos import MacWindows

        return MacWindows()
    from mspacbot.consoles.desktop.x11 import X11Windows

    return X11Windows()
