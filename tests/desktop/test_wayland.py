"""On a Wayland desktop the game can be seen, and keys reach its window and no other."""

import json
import os
import subprocess
import time
from contextlib import closing, suppress

import psutil
import pytest
from Xlib import XK, X, display

from harness.bystander import Bystander
from harness.support import assert_refused, hear, playing, require, run, wait_for
from harness.wayland_desktop import open_wayland_desktop
from mspacbot.desktop import visible_display
from mspacbot.display.live_view import LiveView
from mspacbot.emulators.choosing import choose_connection, needs_live_view
from mspacbot.keys.sending import open_keys
from mspacbot.options import ConnectionOptions
from mspacbot_calibration import GameNotFound, calibrate


@pytest.fixture
def wayland():
    require("sway", "Xwayland", "Xephyr", "xhost", "grim", "wev", "wtype", "stella")
    with open_wayland_desktop() as opened:
        yield opened


class NativeWindow:
    def __init__(self, wayland):
        self._wayland, self._log = wayland, wayland.start_key_logger()
        wait_for(lambda: wayland.tell("[app_id=wev] resize set 150 100, move position 0 0"))

    def take_focus(self):
        assert self._wayland.tell("[app_id=wev] focus")

    def assert_only_a_persons_key_arrives(self):
        self.take_focus()
        subprocess.run(["wtype", "-s", "300", "q"], check=True)
        wait_for(lambda: "sym: q" in self._log.read_text())
        assert self._log.read_text().count("(pressed)") == 1


class KeysIn:
    """The key events that an X window gets."""

    def __init__(self, server, window):
        self._server, self._down, self.presses = server, set(), 0
        handle = server.create_resource_object("window", window.id)
        handle.change_attributes(event_mask=X.KeyPressMask | X.KeyReleaseMask)
        server.sync()

    def down(self):
        self._server.sync()
        for _ in range(self._server.pending_events()):
            event = self._server.next_event()
            if event.type == X.KeyPress:
                self._down.add(event.detail)
                self.presses += 1
            elif event.type == X.KeyRelease:
                self._down.discard(event.detail)
        return self._down


def game_on_screen(wayland):
    with suppress(GameNotFound):
        return calibrate(wayland.screenshot(), "atari")


def press_f8(environment):
    """As the person would, on the display that a program with this environment uses."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XAUTHORITY", environment.get("XAUTHORITY", ""))
        with closing(display.Display(environment["DISPLAY"])) as server:
            for kind in (X.KeyPress, X.KeyRelease):
                server.xtest_fake_input(kind, server.keysym_to_keycode(XK.XK_F8))
            server.sync()


@pytest.mark.parametrize("server", ["Xephyr", "Xwayland"])
def test_plain_play_shows_the_game_and_steers_while_a_person_works_elsewhere(wayland, monkeypatch, server):
    native = NativeWindow(wayland)
    if server == "Xwayland":
        monkeypatch.delenv("DISPLAY")  # Xephyr needs one
    with playing("play", "--agent", "handa", "--speed", 2) as bot:
        hear(bot, "Found")
        children = psutil.Process(bot.pid).children()
        assert server in [child.name() for child in children]
        wait_for(lambda: game_on_screen(wayland))
        native.take_focus()
        inside = next(child for child in children if "--rom" in child.cmdline()).environ()
        with monkeypatch.context() as patch:
            patch.setenv("XAUTHORITY", inside["XAUTHORITY"])
            with closing(display.Display(inside["DISPLAY"])) as private:
                arrow = 1 << private.keysym_to_keycode(XK.XK_Up)
                wait_for(lambda: int.from_bytes(bytes(private.query_keymap()), "little") == arrow)
        press_f8(inside if server == "Xwayland" else os.environ)
        output, errors = bot.communicate(timeout=30)
    assert (bot.returncode, json.loads(output)["end"]) == (130, "stopped"), errors
    assert not any(child.is_running() for child in children)
    native.assert_only_a_persons_key_arrives()


def test_attaching_under_xwayland_keeps_the_promise_about_keys(wayland):
    native = NativeWindow(wayland)
    with closing(Bystander(wayland)) as bystander, closing(display.Display()) as server:
        wayland.tell('[title="notes on"] move position 0 200')
        wayland.start_stella()
        with playing("play", "--attach", "--show", "--agent", "handa", "--edition", "atari") as bot:
            hear(bot, "Found")
            game = KeysIn(server, wayland.window_titled("Stella"))
            for other in ("[app_id=wev]", '[title="notes on"]'):
                wait_for(game.down)
                assert wayland.tell(f"{other} focus")
                hear(bot, "does not have the focus")
                wait_for(lambda: not game.down())
                before = game.presses
                time.sleep(0.4)
                assert (game.down(), game.presses) == (set(), before)
                wayland.tell("[title=Stella] focus")
                hear(bot, "Playing again")
            wait_for(game.down)
            bot.kill()
            bot.communicate()  # the watchdog holds its pipes
        assert (game.down(), bystander.any_key_down()) == (set(), False)
        # Even a press that is too late to be held back goes to the game.
        wayland.tell('[title="notes on"] focus')
        with closing(open_keys(wayland.window_titled("Stella").id)) as keys:
            keys.send("up", down=True)
        assert (len(game.down()), bystander.presses()) == (1, 0)
    native.assert_only_a_persons_key_arrives()


def test_a_native_window_is_refused_with_the_way_to_xwayland(wayland):
    native = NativeWindow(wayland)
    assert_refused(
        run("play", "--attach", "wev", "--agent", "handa", "--edition", "atari", env=os.environ),
        1,
        "SDL_VIDEODRIVER=x11 stella",
    )
    native.assert_only_a_persons_key_arrives()


def test_the_live_view_opens_as_a_native_window(wayland):
    with closing(LiveView(os.environ | {"SDL_VIDEODRIVER": "wayland"})) as view:
        assert view.is_open
        wait_for(lambda: wayland.tell('[shell=xdg_shell title="live view"] focus'))


def test_with_no_server_to_show_it_the_live_view_opens_by_itself(monkeypatch):
    require("Xvfb")
    monkeypatch.setenv("XDG_SESSION_TYPE", "wayland")
    monkeypatch.setattr(visible_display, "server", lambda: None)
    for options, wanted in ((ConnectionOptions(), True), (ConnectionOptions(private=True), False)):
        assert needs_live_view(options, choose_connection(options, "builtin")) is wanted
