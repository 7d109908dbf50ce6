"""The Windows and macOS back ends, against stand-ins for what those systems document."""

import importlib
import sys
from types import SimpleNamespace

import pytest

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
    system = SimpleNamespace(order=[NOTES, GAME], minimised=set())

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
        kCGWindowListOptionOnScreenOnly="all",
        kCGWindowListOptionIncludingWindow="one",
    )
    running = SimpleNamespace(runningApplicationWithProcessIdentifier_=program)
    monkeypatch.setitem(sys.modules, "Quartz", quartz)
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
    assert not windows.has_focus(game)
    windows.activate(game)
    assert (windows.has_focus(game), windows.has_focus(notes)) == (True, False)
    system.minimised.add(GAME)
    assert windows.box(game) is None
    system.order.remove(GAME)
    with pytest.raises(WindowGone):
        windows.box(game)
