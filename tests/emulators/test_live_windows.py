"""The game's window misbehaves, and the bot survives it or names it."""

import json
import os
import subprocess
import threading
import time
from contextlib import closing

import psutil
import pytest
from Xlib import X, display, error

from harness.support import (
    FRAMES_TO_SCORE,
    assert_refused,
    hear,
    lines,
    playing,
    require,
    run,
    wait_for,
    wait_until_steering,
    without_display,
)
from mspacbot.desktop import visible_display
from mspacbot.desktop.windows import bring_to_front
from mspacbot.emulators.choosing import choose_connection
from mspacbot.errors import BadInput, Fault
from mspacbot.keys import hotkey
from mspacbot.keys.keyboard import Keyboard
from mspacbot.keys.watchdog import Watchdog
from mspacbot.options import ConnectionOptions
from mspacbot_calibration import calibrate

SLOW = ["--agent", "handa", "--speed", 0.5]  # she lasts through the test


def test_it_waits_says_why_and_goes_on_with_the_same_game(desktop, bystander):
    with playing("play", "--emulator", "stella", *SLOW) as bot:
        wait_until_steering(bystander)
        game = desktop.window_titled("Stella")
        troubles = {
            "covered": (lambda: bystander.cover(desktop.windows.box(game)), lambda: bystander.cover(None)),
            "off the screen": (
                lambda: bystander.place(game, x=1300),
                lambda: bystander.place(game, x=200, y=200),
            ),
            "minimised": (lambda: bystander.minimise(game), lambda: desktop.windows.activate(game)),
            "paused": (lambda: bystander.tap("Pause"), lambda: bystander.tap("Pause")),
            "menu": (lambda: bystander.tap("Tab"), lambda: bystander.tap("Escape")),
        }
        for words, (begin, end) in troubles.items():
            begin()
            hear(bot, words)
            wait_for(lambda: not bystander.any_key_down())
            end()
            hear(bot, "Playing again")
            wait_for(bystander.any_key_down)
        bot.terminate()
        (result,) = map(json.loads, bot.communicate()[0].splitlines())
    assert (result["end"], bystander.any_key_down()) == ("stopped", False)


@pytest.mark.slow
def test_a_window_that_is_moved_and_resized_is_followed(desktop, bystander, tmp_path):
    with playing("play", "--emulator", "builtin", "--agent", "handa", "--record", tmp_path) as bot:
        wait_until_steering(bystander)
        game = desktop.window_titled("builtin")
        for geometry in ({"x": 700, "y": 300}, {"x": 200, "y": 40, "width": 900, "height": 700}):
            bystander.place(game, **geometry)
            time.sleep(1)
        wait_for(lambda: len(list(tmp_path.glob("frames-*"))) >= 4)
        bot.terminate()
        bot.communicate()
    frames = lines("replay", tmp_path)
    assert frames[-1]["phase"] == "playing"
    assert frames[-1]["score"] > frames[-100]["score"]


def test_several_windows_with_the_game_are_listed(desktop, bystander):
    for left in (160, 850):
        stella = desktop.start_stella()
        own = wait_for(
            lambda pid=stella.pid: [w for w in desktop.windows.listed() if w.pid == pid and "Pac" in w.title]
        )
        bystander.place(own[0], x=left, y=200)
    time.sleep(1)
    done = run("play", "--attach", env=os.environ)
    assert_refused(done, 1, "Several windows")
    assert done.stderr.count("Stella") == 2


@pytest.mark.parametrize(
    ("profile", "named"),
    [
        ({"keys": {"up": "i", "left": "x", "down": "v", "right": "b"}}, "i, b, x, v"),
        ({"start": ["x"]}, "(x)"),
    ],
    ids=["arrows", "start"],
)
def test_keys_that_do_nothing_are_named(desktop, tmp_path, profile, named):
    path = tmp_path / "clés à moi.json"
    path.write_text(json.dumps(profile))
    done = run("play", "--emulator", "stella", "--speed", 2, "--profile", path, env=os.environ)
    assert_refused(done, 1, "does not react", named, "key settings")


@pytest.mark.parametrize("moment", ["in play", "while waiting"])
def test_the_stop_key(desktop, bystander, tmp_path, moment):
    with playing("play", "--emulator", "stella", "--record", tmp_path) as bot:
        wait_until_steering(bystander)
        if moment == "while waiting":
            bystander.take_focus()
            hear(bot, "focus")
        bystander.tap("F8")
        output, errors = bot.communicate(timeout=30)
    assert (bot.returncode, json.loads(output)["end"], bystander.any_key_down()) == (130, "stopped", False)
    assert "Traceback" not in errors
    assert lines("replay", tmp_path)[-1]["phase"] in ("ready", "playing")


def test_a_relaunched_emulator_leaves_the_focus_with_the_person(desktop, bystander, tmp_path):
    with playing("evolve", tmp_path, "--emulator", "stella", "--agent", "handa") as bot:
        wait_until_steering(bystander)
        bystander.take_focus()
        hear(bot, "focus")
        next(child for child in psutil.Process(bot.pid).children() if child.name() == "stella").kill()
        hear(bot, "Launching it again")
        hear(bot, "does not have the focus")
        assert desktop.windows.has_focus(bystander.known_as)
        assert bystander.presses() == 0


def test_a_starved_bot_drops_frames_and_warns(desktop):
    with playing("play", "--emulator", "builtin", "--speed", 2, "--agent", "handa") as bot:
        hear(bot, "Found")
        process, began = psutil.Process(bot.pid), time.monotonic()
        os.set_blocking(bot.stderr.fileno(), False)
        while "of the frames" not in bot.stderr.readline():
            assert time.monotonic() < began + 90
            process.suspend()
            time.sleep(0.05)
            process.resume()
            time.sleep(0.02)


@pytest.mark.parametrize("layout", ["us", "fr", "ru", "us -variant dvp"])
def test_keys_have_the_same_places_on_any_layout(desktop, bystander, layout):
    require("setxkbmap")
    subprocess.run(["setxkbmap", *layout.split()], check=True)
    bystander.take_focus()
    with closing(type(desktop.windows)()) as windows, Watchdog() as watchdog:
        with closing(Keyboard(windows, bystander.known_as, watchdog)) as keyboard:
            for key, place in (("5", 14), ("1", 10), ("w", 25), ("a", 38), ("m", 58), ("up", 111)):
                keyboard.hold(key)
                down = int.from_bytes(bytes(bystander.server.query_keymap()), "little")
                assert down == 1 << place
        assert not bystander.any_key_down()


def test_a_key_that_the_layout_lacks_is_refused_by_name(desktop, bystander):
    require("setxkbmap")
    subprocess.run(["setxkbmap", "fr"], check=True)  # its right Alt is AltGr
    bystander.take_focus()
    with (
        Watchdog() as watchdog,
        closing(Keyboard(desktop.windows, bystander.known_as, watchdog)) as keyboard,
        pytest.raises(BadInput, match="no alt_r key"),
    ):
        keyboard.hold("alt_r")


def test_a_letter_stops_the_bot_on_a_layout_without_it(desktop, bystander):
    require("setxkbmap")
    subprocess.run(["setxkbmap", "ru"], check=True)
    stopped = threading.Event()
    assert hotkey.listen_for_key("q", stopped.set)
    bystander.tap("F8")
    assert not stopped.is_set()
    bystander.server.xtest_fake_input(X.KeyPress, 24)
    bystander.server.sync()
    assert stopped.wait(10)


def test_a_stop_key_that_cannot_be_heard_is_not_announced():
    done = run("play", "--attach", env=without_display() | {"DISPLAY": "nonsense"})
    assert ("F8" in done.stderr, "stop key cannot be heard" in done.stderr) == (False, True)


def test_stellas_new_window_is_followed_after_a_zoom(desktop, bystander):
    options = "--agent", "handa", "--games", 1, "--frames", FRAMES_TO_SCORE
    with playing("play", "--emulator", "stella", *options) as bot:
        wait_until_steering(bystander)
        old = desktop.window_titled("Stella")
        bystander.hold("Alt_L")
        bystander.tap("equal")
        bystander.hold("Alt_L", down=False)
        wait_for(lambda: desktop.window_titled("Stella").id != old.id, 10)
        hear(bot, "Playing again")
        time.sleep(3.5)  # for which a window that has closed is waited for
        wait_for(bystander.any_key_down, 10)
        (result,) = map(json.loads, bot.communicate(timeout=60)[0].splitlines())
    assert (result["end"], result["score"] > 0) == ("time_limit", True)


def test_a_private_display_has_no_port_and_admits_nobody_else(desktop, monkeypatch, tmp_path):
    (server,) = (child for child in psutil.Process().children() if child.name() == "Xvfb")
    assert server.net_connections("inet") == []
    monkeypatch.setenv("XAUTHORITY", str(tmp_path / "none"))
    with pytest.raises(error.DisplayConnectionError):
        display.Display()


def test_a_visible_private_display_lets_a_person_watch_and_go_on_typing(desktop, bystander):
    require("Xephyr")
    bystander.take_focus()
    with playing("play", "--emulator", "stella", "--agent", "handa", "--private", "--visible") as bot:
        hear(bot, "Found")
        assert desktop.windows.has_focus(bystander.known_as)
        assert calibrate(desktop.screenshot()).edition == "atari"
        # As in Alt-Tab, a key goes down in its window and comes up in another.
        bring_to_front(desktop.windows, desktop.window_titled("private display"))
        bystander.hold("Alt_L")
        time.sleep(0.1)
        bystander.take_focus()
        bystander.hold("Alt_L", down=False)
        time.sleep(1.5)
        assert (bystander.presses(), bystander.any_key_down()) == (0, False)
        bystander.tap("F8")
        errors = bot.communicate(timeout=30)[1]
    assert (bot.returncode, "Waiting" in errors) == (130, False), errors


def test_visible_is_refused_with_nothing_to_show_or_nowhere_to_show_it(monkeypatch):
    with pytest.raises(BadInput, match="add --private"):
        choose_connection(ConnectionOptions(emulator="builtin", visible=True))
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(Fault, match="no desktop to show"):
        visible_display.command()


def test_doctor_tries_keys_in_its_own_window_only(desktop, bystander):
    bystander.take_focus()
    found = {line["check"]: line["status"] for line in lines("doctor", env=os.environ)}
    assert {
        found[check] for check in ("libraries", "display", "capture", "keys", "stella", "ROM", "cache")
    } == {"ok"}
    assert (bystander.presses(), bystander.any_key_down()) == (0, False)


def test_doctor_names_what_is_wrong(tmp_path):
    (rom := tmp_path / "[red]not it.bin").write_bytes(b"text")
    done = run("doctor", "--rom", rom, env=without_display() | {"DISPLAY": "nonsense"})
    assert_refused(done, 1, "display, ROM")
    assert "Cannot open the display" in done.stdout
    assert "[red]not it.bin is not the ROM" in done.stdout


@pytest.mark.slow
def test_a_game_that_is_unpaused_just_after_attaching_is_played(desktop, bystander):
    desktop.start_stella()
    time.sleep(1)
    bystander.tap("space")
    time.sleep(6)  # with no key she runs into a wall
    bystander.tap("Pause")
    with playing("play", "--attach", "--agent", "handa", "--frames", 400, "--games", 1) as bot:
        wait_for(bystander.any_key_down)
        bystander.tap("Pause")
        errors = bot.communicate()[1]
    assert (bot.returncode, "does not react" in errors) == (0, False), errors
