"""The Windows and macOS back ends, against stand-ins for what those systems document."""

import ctypes
import importlib
import runpy
import sys
from types import SimpleNamespace

import pytest

from mspacbot.consoles import emulators
from mspacbot.consoles.desktop.win32 import Win32Windows
from mspacbot.consoles.desktop.windows import WindowGone

GAME, NOTES = 11, 12


class User32:
    def __init__(self):
        self.order, self.minimised = [NOTES, GAME], set()
        self.GetTopWindow = self.GetForegroundWindow = lambda *_: self.order[0]
        self.GetWindow = lambda handle, _: [*self.order, 0][self.order.index(handle) + 1]
        self.IsWindowVisible = lambda handle: True
        self.IsIconic = lambda handle: handle in self.minimised
        self.ShowWindow = lambda handle, _: self.minimised.discard(handle)
        self.SetForegroundWindow = lambda handle: self.order.sort(key=lambda other: other != handle)
        self.SetProcessDpiAwarenessContext = lambda context: setattr(self, "dpi_context", context.value)
        self.GetAsyncKeyState = lambda code: -0x8000 if code == 0x12 else 1  # bit 0 is an earlier press
        self.MapVirtualKeyW = lambda scan_code, _: ord("1234567890"[scan_code - 2])

    def GetWindowTextW(self, handle, text, _):
        text.value = "Stella é" if handle == GAME else "Notes"
        return len(text.value)

    def GetWindowThreadProcessId(self, handle, pid):
        pid.contents.value = 100 + handle

    def GetClientRect(self, handle, area):
        area.contents.right, area.contents.bottom = 640, 456
        return handle in self.order

    def ClientToScreen(self, handle, corner):
        corner.contents.x, corner.contents.y = -700, 30


def on_windows(monkeypatch):
    system = User32()
    return Win32Windows(system), system


def on_macos(monkeypatch):
    system = SimpleNamespace(order=[NOTES, GAME], minimised=set(), allowed=True)

    def describe(option, wanted):
        shown = (
            [wanted]
            if option == "one"
            else [handle for handle in system.order if handle not in system.minimised]
        )
        menu_bar = [{"kCGWindowLayer": 25}] * (option == "all")
        return menu_bar + [
            {
                "kCGWindowLayer": 0,
                "kCGWindowNumber": handle,
                "kCGWindowName": "Stella é" if handle == GAME else "Notes",
                "kCGWindowOwnerPID": 100 + handle,
                "kCGWindowIsOnscreen": handle not in system.minimised,
                "kCGWindowBounds": {"X": -700.0, "Y": 30.0, "Width": 640.0, "Height": 456.0},
            }
            for handle in shown
            if handle in system.order
        ]

    def program(pid):
        return SimpleNamespace(
            activateWithOptions_=lambda _: system.order.sort(key=lambda other: other != pid - 100)
        )

    quartz = SimpleNamespace(
        CGWindowListCopyWindowInfo=describe,
        CGPreflightScreenCaptureAccess=lambda: system.allowed,
        CGEventSourceFlagsState=lambda state: 0x80000 | 0x10000,  # Option and Caps Lock
        kCGEventSourceStateHIDSystemState=1,
        kCGWindowListOptionOnScreenOnly="all",
        kCGWindowListOptionIncludingWindow="one",
    )
    running = SimpleNamespace(runningApplicationWithProcessIdentifier_=program)
    monkeypatch.setitem(sys.modules, "Quartz", quartz)
    monkeypatch.setitem(sys.modules, "HIServices", SimpleNamespace(AXIsProcessTrusted=lambda: system.allowed))
    monkeypatch.setitem(
        sys.modules,
        "AppKit",
        SimpleNamespace(NSRunningApplication=running, NSApplicationActivateIgnoringOtherApps=2),
    )
    return importlib.reload(importlib.import_module("mspacbot.consoles.desktop.macos")).MacWindows(), system


@pytest.mark.parametrize("stand_in", [on_windows, on_macos])
def test_finding_focusing_and_losing_a_window(monkeypatch, stand_in):
    windows, system = stand_in(monkeypatch)
    notes, game = windows.listed()
    assert (game, windows.box(game)) == ((GAME, "Stella é", 111), (-700, 30, 640, 456))
    assert (windows.has_focus(game), windows.modifiers_down()) == (False, {"alt"})
    windows.activate(game)
    assert (windows.has_focus(game), windows.has_focus(notes)) == (True, False)
    system.minimised.add(GAME)
    assert windows.box(game) is None
    system.order.remove(GAME)
    with pytest.raises(WindowGone):
        windows.box(game)


@pytest.mark.parametrize(
    ("stand_in", "codes"), [(on_windows, [0x35, 0x31, 0x57]), (on_macos, [0x17, 0x12, 0x0D])]
)
def test_coin_start_and_a_letter_have_the_documented_codes(monkeypatch, stand_in, codes):
    windows, _ = stand_in(monkeypatch)
    assert [windows.key_code(key) for key in "51w"] == codes


def test_macos_names_the_permissions_that_are_missing(monkeypatch):
    windows, system = on_macos(monkeypatch)
    assert windows.missing_permissions() == []
    system.allowed = False
    capture, keys = windows.missing_permissions()
    assert ("Screen Recording" in capture, "Accessibility" in keys) == (True, True)


def test_windows_is_measured_in_real_pixels_and_mame_takes_made_up_keys(monkeypatch):
    assert on_windows(monkeypatch)[1].dpi_context == ctypes.c_void_p(-4).value
    monkeypatch.setattr(sys, "platform", "win32")
    as_on_windows = runpy.run_path(emulators.__file__)["EMULATORS"]
    assert [
        row.arguments.endswith("-keyboardprovider win32") for row in as_on_windows if row.name == "mame"
    ] == [True] * 2
