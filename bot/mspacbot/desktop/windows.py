"""What the bot needs to know of a system's windows."""

import os
import sys
import time
from collections.abc import Callable
from typing import NamedTuple, Protocol, TypeVar

from mspacbot_calibration.viewport import Box

T = TypeVar("T")
_FIRST_SCAN_CODES = {"1234567890-=": 2, "qwertyuiop[]": 16, "asdfghjkl;'`": 30, "\\zxcvbnm,./": 43}
_SCAN_CODES = {key: first + row.index(key) for row, first in _FIRST_SCAN_CODES.items() for key in row}
_SCAN_CODES |= {f"kp_{digit}": code for digit, code in enumerate((82, 79, 80, 81, 75, 76, 77, 71, 72, 73))}


class Window(NamedTuple):
    id: int
    title: str
    pid: int | None


class WindowGone(Exception):
    pass


class Windows(Protocol):
    keys_hint: str
    """Why a game on this system might not get the keys."""
    capture_hint: str
    """Why a capture might be black."""

    def missing_permissions(self) -> list[str]:
        """Return a sentence of advice for each permission that is missing."""

    def key_code(self, name: str) -> int:
        """Return this system's code for the key that is where a US keyboard has the named one."""

    def listed(self) -> list[Window]:
        """Return the programs' windows, front to back."""

    def box(self, window: Window) -> Box | None:
        """Return the area inside the frame, or None if the window is not shown. May raise `WindowGone`."""

    def has_focus(self, window: Window) -> bool: ...

    def modifiers_down(self) -> set[str]:
        """Return which of shift, ctrl, alt and cmd (the Windows key) are down. Locks do not count."""

    def activate(self, window: Window) -> None: ...

    def close(self) -> None: ...


def goes_by_place(name: str) -> bool:
    """Return whether emulators know this key by its place, as they do letters, digits and punctuation."""
    return name in _SCAN_CODES


def scan_code(name: str) -> int:
    """Return the code of the key's place on a US keyboard."""
    return _SCAN_CODES[name]


def wait_for(attempt: Callable[[], T], seconds: float) -> T:
    """Call `attempt` until its result is true or the time is up, and return its last result."""
    deadline = time.monotonic() + seconds
    while not (result := attempt()) and time.monotonic() < deadline:
        time.sleep(0.01)
    return result


def bring_to_front(windows: Windows, window: Window) -> None:
    windows.activate(window)
    wait_for(lambda: windows.has_focus(window), 1)


def is_wayland() -> bool:
    """Some compositors leave the session's type unset, or as the console's from which they were started."""
    kind = os.environ.get("XDG_SESSION_TYPE")
    named = kind == "wayland" or (kind != "x11" and bool(os.environ.get("WAYLAND_DISPLAY")))
    return sys.platform == "linux" and named


def has_display() -> bool:
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY"))
