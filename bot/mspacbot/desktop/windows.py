"""What the bot needs to know of a system's windows."""

import os
import sys
import time
from typing import NamedTuple, Protocol

from mspacbot_calibration.viewport import Box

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
        """A sentence for each, with the cure."""

    def key_code(self, name: str) -> int:
        """This system's code for the key that is where a US keyboard has this one, which `goes_by_place`."""

    def listed(self) -> list[Window]:
        """Programs' windows, front to back."""

    def box(self, window: Window) -> Box | None:
        """The area inside the frame, or None while minimised or on another desktop. Raises `WindowGone`."""

    def has_focus(self, window: Window) -> bool: ...

    def modifiers_down(self) -> set[str]:
        """Of shift, ctrl, alt and cmd, which is also the Windows key. Locks do not count."""

    def activate(self, window: Window) -> None: ...

    def close(self) -> None: ...


def goes_by_place(name: str) -> bool:
    """Letters, digits, punctuation and the numeric pad: emulators go by their place, on any layout."""
    return name in _SCAN_CODES


def scan_code(name: str) -> int:
    """The key's place on a US keyboard."""
    return _SCAN_CODES[name]


def bring_to_front(windows: Windows, window: Window) -> None:
    windows.activate(window)
    deadline = time.monotonic() + 1
    while not windows.has_focus(window) and time.monotonic() < deadline:
        time.sleep(0.01)


def is_wayland() -> bool:
    """Some compositors leave the session's type unset, or as the console's from which they were started."""
    kind = os.environ.get("XDG_SESSION_TYPE")
    named = kind == "wayland" or (kind != "x11" and bool(os.environ.get("WAYLAND_DISPLAY")))
    return sys.platform == "linux" and named


def has_display() -> bool:
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY"))
