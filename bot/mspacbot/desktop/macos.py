"""Windows on macOS, through the Quartz bindings that come with pynput. Not run on that system."""

import time
from typing import Any

import HIServices
import Quartz

from mspacbot.desktop.windows import Window, WindowGone
from mspacbot_calibration.viewport import Box

_ALLOW = "Allow your terminal under System Settings, Privacy & Security, {}, and start it again."
# This lists the keys of a US keyboard.
_KEYS_BY_CODE = "asdfhgzxcv bqweryt123465=97-80]ou[ip lj'k;\\,/nm.  `"
_KEYPAD_CODES = (82, 83, 84, 85, 86, 87, 88, 89, 91, 92)
_MODIFIER_BITS = {17: "shift", 18: "ctrl", 19: "alt", 20: "cmd"}


def _described(option: int, window_id: int = 0) -> list[Any]:
    """Return the ordinary windows, front to back. Menus and the Dock lie on other layers."""
    windows = Quartz.CGWindowListCopyWindowInfo(option, window_id) or ()
    return [info for info in windows if not info["kCGWindowLayer"]]


class MacWindows:
    keys_hint = _ALLOW.format("Accessibility")
    capture_hint = _ALLOW.format("Screen Recording")

    def missing_permissions(self) -> list[str]:
        """Return advice for each missing permission.

        macOS gives no error, but hides windows and drops keys.
        """
        granted = {
            self.capture_hint: Quartz.CGPreflightScreenCaptureAccess(),
            self.keys_hint: HIServices.AXIsProcessTrusted(),
        }
        return [hint for hint, allowed in granted.items() if not allowed]

    def key_code(self, name: str) -> int:
        return _KEYPAD_CODES[int(name[-1])] if name.startswith("kp_") else _KEYS_BY_CODE.index(name)

    def listed(self) -> list[Window]:
        return [
            Window(info["kCGWindowNumber"], info.get("kCGWindowName") or "", info["kCGWindowOwnerPID"])
            for info in _described(Quartz.kCGWindowListOptionOnScreenOnly)
        ]

    def box(self, window: Window) -> Box | None:
        found = _described(Quartz.kCGWindowListOptionIncludingWindow, window.id)
        if not found:  # That option lists a window only while it is on the screen.
            every = _described(Quartz.kCGWindowListOptionAll)
            found = [info for info in every if info["kCGWindowNumber"] == window.id]
        if not found:
            raise WindowGone
        if not found[0].get("kCGWindowIsOnscreen"):
            return None
        return Box(*(round(found[0]["kCGWindowBounds"][side]) for side in ("X", "Y", "Width", "Height")))

    def has_focus(self, window: Window) -> bool:
        return [front.id for front in self.listed()[:1]] == [window.id]

    def modifiers_down(self) -> set[str]:
        flags = Quartz.CGEventSourceFlagsState(Quartz.kCGEventSourceStateHIDSystemState)
        return {name for bit, name in _MODIFIER_BITS.items() if flags >> bit & 1}

    def activate(self, window: Window) -> None:
        """Give the focus through Accessibility, since from macOS 14 AppKit may leave it with the terminal."""
        program = HIServices.AXUIElementCreateApplication(window.pid)
        HIServices.AXUIElementSetAttributeValue(program, "AXFrontmost", True)

    def await_key(self, code: int) -> None:
        while not Quartz.CGEventSourceKeyState(Quartz.kCGEventSourceStateHIDSystemState, code):
            time.sleep(0.02)

    def close(self) -> None:
        """Nothing is held open."""
