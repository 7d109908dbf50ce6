"""Windows on Microsoft Windows, through user32 and the desktop's window manager."""

import ctypes
from ctypes import wintypes
from typing import Any

from mspacbot.desktop.advice import WINDOWS_KEYS_HINT
from mspacbot.desktop.windows import Window, WindowGone, scan_code
from mspacbot_calibration.viewport import Box

_NEXT_WINDOW, _RESTORE = 2, 9
_AWARE_PER_MONITOR, _CLOAKED = -4, 14
_SCAN_TO_VIRTUAL = 1
_MODIFIERS, _DOWN = {0x10: "shift", 0x11: "ctrl", 0x12: "alt", 0x5B: "cmd", 0x5C: "cmd"}, 0x8000


class Win32Windows:
    keys_hint = WINDOWS_KEYS_HINT
    capture_hint = "Run the game in a window, not full screen, and keep the session unlocked."

    def __init__(self, user32: Any = None, dwmapi: Any = None) -> None:
        self._user32 = user32 or vars(ctypes)["WinDLL"]("user32")
        self._dwmapi = dwmapi or vars(ctypes)["WinDLL"]("dwmapi")
        # On a scaled display, windows are otherwise measured in other pixels than mss captures.
        self._user32.SetProcessDpiAwarenessContext(ctypes.c_void_p(_AWARE_PER_MONITOR))

    def missing_permissions(self) -> list[str]:
        return []

    def key_code(self, name: str) -> int:
        return int(self._user32.MapVirtualKeyW(scan_code(name), _SCAN_TO_VIRTUAL))

    def _is_shown(self, handle: int) -> bool:
        """A suspended app's window, or one on another virtual desktop, is "visible" but cloaked."""
        if not self._user32.IsWindowVisible(handle):
            return False
        cloaked = wintypes.DWORD()
        self._dwmapi.DwmGetWindowAttribute(handle, _CLOAKED, ctypes.pointer(cloaked), ctypes.sizeof(cloaked))
        return not cloaked.value

    def listed(self) -> list[Window]:
        found, handle = [], self._user32.GetTopWindow(None)
        while handle:
            title, pid = ctypes.create_unicode_buffer(512), wintypes.DWORD()
            if self._is_shown(handle) and self._user32.GetWindowTextW(handle, title, len(title)):
                self._user32.GetWindowThreadProcessId(handle, ctypes.pointer(pid))
                found.append(Window(handle, title.value, pid.value))
            handle = self._user32.GetWindow(handle, _NEXT_WINDOW)
        return found

    def box(self, window: Window) -> Box | None:
        area, corner = wintypes.RECT(), wintypes.POINT()
        if not self._user32.GetClientRect(window.id, ctypes.pointer(area)):
            raise WindowGone
        if self._user32.IsIconic(window.id) or not self._is_shown(window.id):
            return None
        self._user32.ClientToScreen(window.id, ctypes.pointer(corner))
        return Box(corner.x, corner.y, area.right, area.bottom)

    def has_focus(self, window: Window) -> bool:
        return bool(self._user32.GetForegroundWindow() == window.id)

    def modifiers_down(self) -> set[str]:
        return {name for code, name in _MODIFIERS.items() if self._user32.GetAsyncKeyState(code) & _DOWN}

    def activate(self, window: Window) -> None:
        if self._user32.IsIconic(window.id):
            self._user32.ShowWindow(window.id, _RESTORE)
        self._user32.SetForegroundWindow(window.id)

    def close(self) -> None:
        """Nothing is held open."""
