"""The Windows and macOS back ends, against stand-ins for what those systems document."""

import ctypes
import importlib
import runpy
import shutil
import sys
import threading
from types import SimpleNamespace

import pytest

from mspacbot.desktop import advice
from mspacbot.desktop.sdl import sdl_settings
from mspacbot.desktop.win32 import Win32Windows
from mspacbot.desktop.windows import WindowGone
from mspacbot.emulators import table as emulators
from mspacbot.emulators import versions
from mspacbot.errors import Fault
from mspacbot.evaluation import workers
from mspacbot.keys import hotkey, watchdog
from mspacbot.keys.keyboard import Keyboard

GAME, NOTES = 11, 12


class User32:
    def __init__(self):
        self.order, self.minimised, self.elsewhere = [NOTES, GAME], set(), set()
        self.GetTopWindow = self.GetForegroundWindow = lambda *_: self.order[0]
        self.GetWindow = lambda handle, _: [*self.order, 0][self.order.index(handle) + 1]
        self.IsWindowVisible = lambda handle: True
        self.IsIconic = lambda handle: handle in self.minimised
        self.ShowWindow = lambda handle, _: self.minimised.discard(handle)
        self.SetForegroundWindow = lambda handle: self.order.sort(key=lambda other: other != handle)
        self.SetProcessDpiAwarenessContext = lambda context: setattr(self, "dpi_context", context.value)
        self.GetAsyncKeyState = lambda code: -0x8000 if code == 0x12 else 1  # bit 0 is an earlier press
        self.MapVirtualKeyW = lambda scan_code, _: ord("1234567890....QWERTYUIOP"[scan_code - 2])

    def DwmGetWindowAttribute(self, handle, attribute, value, size):
        assert (attribute, size) == (14, ctypes.sizeof(value.contents))
        value.contents.value = 2 * (handle in self.elsewhere)  # cloaked by the shell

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
    return Win32Windows(system, system), system


def on_macos(monkeypatch):
    system = SimpleNamespace(order=[NOTES, GAME], minimised=set(), elsewhere=set(), allowed=True, down=set())

    def describe(option, wanted):
        on_screen = [handle for handle in system.order if handle not in system.minimised | system.elsewhere]
        listed = {"all": system.order, "on screen": on_screen, "one": {wanted} & {*on_screen}}[option]
        menu_bar = [{"kCGWindowLayer": 25}] * (option != "one")
        return menu_bar + [
            {
                "kCGWindowLayer": 0,
                "kCGWindowNumber": handle,
                "kCGWindowName": "Stella é" if handle == GAME else "Notes",
                "kCGWindowOwnerPID": 100 + handle,
                "kCGWindowBounds": {"X": -700.0, "Y": 30.0, "Width": 640.0, "Height": 456.0},
            }
            | ({"kCGWindowIsOnscreen": True} if handle in on_screen else {})
            for handle in listed
        ]

    def set_attribute(pid, name, value):
        if (name, value) == ("AXFrontmost", True):
            system.order.sort(key=lambda other: other != pid - 100)

    quartz = SimpleNamespace(
        CGWindowListCopyWindowInfo=describe,
        CGPreflightScreenCaptureAccess=lambda: system.allowed,
        CGEventSourceFlagsState=lambda state: 0x80000 | 0x10000,  # Option and Caps Lock
        CGEventSourceKeyState=lambda state, code: code in system.down,
        kCGEventSourceStateHIDSystemState=1,
        kCGWindowListOptionAll="all",
        kCGWindowListOptionOnScreenOnly="on screen",
        kCGWindowListOptionIncludingWindow="one",
    )
    accessibility = SimpleNamespace(
        AXIsProcessTrusted=lambda: system.allowed,
        AXUIElementCreateApplication=lambda pid: pid,
        AXUIElementSetAttributeValue=set_attribute,
    )
    monkeypatch.setitem(sys.modules, "Quartz", quartz)
    monkeypatch.setitem(sys.modules, "HIServices", accessibility)
    return importlib.reload(importlib.import_module("mspacbot.desktop.macos")).MacWindows(), system


def stand_in_for_pynput(monkeypatch, **parts):
    keyboard = SimpleNamespace(**parts)
    monkeypatch.setitem(sys.modules, "pynput", SimpleNamespace(keyboard=keyboard))
    monkeypatch.setitem(sys.modules, "pynput.keyboard", keyboard)


def table_on(monkeypatch, platform):
    """The module of emulators, as that system would import it."""
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        return SimpleNamespace(**runpy.run_path(emulators.__file__))


def stella_in(table):
    return next(row for row in table.EMULATORS if row.name == "stella")


def program_at(path, script=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


@pytest.mark.parametrize("stand_in", [on_windows, on_macos])
def test_finding_focusing_and_losing_a_window(monkeypatch, stand_in):
    windows, system = stand_in(monkeypatch)
    notes, game = windows.listed()
    assert (game, windows.box(game)) == ((GAME, "Stella é", 111), (-700, 30, 640, 456))
    assert (windows.has_focus(game), windows.modifiers_down()) == (False, {"alt"})
    windows.activate(game)
    assert (windows.has_focus(game), windows.has_focus(notes)) == (True, False)
    system.elsewhere.add(GAME)  # on another virtual desktop, or Space
    assert (windows.box(game), windows.listed()) == (None, [notes])
    system.elsewhere.clear()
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


def test_on_windows_all_is_measured_in_real_pixels(monkeypatch):
    assert on_windows(monkeypatch)[1].dpi_context == ctypes.c_void_p(-4).value
    assert sdl_settings()["SDL_WINDOWS_DPI_AWARENESS"] == "permonitorv2"


def test_on_windows_mame_gets_its_size_and_takes_made_up_keys(monkeypatch):
    rows = [row for row in table_on(monkeypatch, "win32").EMULATORS if row.name == "mame"]
    assert [row.arguments.endswith(" -maximize -keyboardprovider win32") for row in rows] == [True] * 2


def test_on_windows_stella_is_found_where_its_installer_puts_it(monkeypatch, tmp_path):
    program_at(installed := tmp_path / "Stella" / "stella")
    monkeypatch.setenv("PROGRAMFILES", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path / "empty"))
    assert table_on(monkeypatch, "win32").find_program("stella") == str(installed)


def test_on_windows_a_pool_has_no_more_workers_than_can_be_waited_for(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert workers._LocalPool(128)._count == 61


def test_on_windows_the_watchdog_releases_the_very_key_that_was_pressed(monkeypatch):
    events, orders, windows = [], [], on_windows(monkeypatch)[0]
    extended = SimpleNamespace(vk=0x26, extended=True)
    stand_in_for_pynput(
        monkeypatch,
        Controller=type("Controller", (), {"touch": lambda _, key, down: events.append((key, down))}),
        Key={"up": SimpleNamespace(value=extended)},
    )
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(windows, "modifiers_down", set)
    told = SimpleNamespace(release_soon=lambda *order: orders.append(order))
    Keyboard(windows, windows.listed()[0], told).hold("up")
    (held := watchdog._HeldKey()).note(*orders[-1], {})
    held.release()
    assert events == [(extended, True), (extended, False)]


def test_on_macos_stella_is_kept_from_the_users_settings(monkeypatch, tmp_path):
    # As its source has it there: -basedir does nothing, and ~ is HOME.
    settings = "Library/Application Support/Stella"
    program_at(tmp_path / "stella", f'echo flags > "$HOME/{settings}/stella.sqlite3" && echo Stella 7.0')
    (tmp_path / settings).mkdir(parents=True)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    stella = stella_in(table_on(monkeypatch, "darwin"))
    assert versions.versions_of(SimpleNamespace(launched=stella, core=None))["stella"] == "7.0"
    assert list((tmp_path / settings).iterdir()) == []
    assert stella.arguments.endswith("-NSTreatUnknownArgumentsAsOpen NO {rom}")


def test_on_macos_sdl_may_draw_in_the_only_way_that_it_has(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert "SDL_FRAMEBUFFER_ACCELERATION" not in sdl_settings()


def test_on_macos_the_stop_key_is_heard_without_pynputs_listener(monkeypatch):
    system, stopped = on_macos(monkeypatch)[1], threading.Event()
    f8 = SimpleNamespace(value=SimpleNamespace(vk=0x64))
    stand_in_for_pynput(monkeypatch, Key={"f8": f8}, KeyCode=None, Listener=None)
    monkeypatch.setattr(sys, "platform", "darwin")
    hotkey.listen_for_key("f8", stopped.set)
    assert not stopped.wait(0.1)
    system.down.add(0x64)
    assert stopped.wait(10)


@pytest.mark.parametrize(
    ("platform", "cure"),
    [("linux", "apt install mame"), ("darwin", "brew install mame"), ("win32", "to PATH")],
)
def test_advice_is_that_of_the_system(monkeypatch, platform, cure):
    table = table_on(monkeypatch, platform)
    monkeypatch.setattr(shutil, "which", lambda *_, **__: None)
    with pytest.raises(Fault, match=cure):
        table.find_program("mame")
    monkeypatch.setattr(sys, "platform", platform)
    assert ("--private" in runpy.run_path(advice.__file__)["WITHOUT_THE_DESKTOP"]) == (platform == "linux")


@pytest.mark.parametrize(
    ("installed", "cure"),
    [
        ({"org.mamedev.MAME": "/var/lib/flatpak/exports/bin/org.mamedev.MAME"}, "flatpak run .* --attach"),
        ({"mame": "/snap/bin/mame"}, "Snap.*TMPDIR"),
    ],
    ids=["Flatpak", "Snap"],
)
def test_an_emulator_in_a_sandbox_is_named_with_the_way_round(monkeypatch, tmp_path, installed, cure):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(shutil, "which", lambda name, path: installed.get(name))
    with pytest.raises(Fault, match=cure):
        emulators.find_program("mame")
