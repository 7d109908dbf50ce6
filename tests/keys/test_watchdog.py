import time
from contextlib import closing

import psutil
import pytest

from harness.support import wait_for
from mspacbot.errors import GameLost
from mspacbot.keys.keyboard import Keyboard
from mspacbot.keys.watchdog import Watchdog


def test_an_emulator_behind_a_wrapper_script_is_ended_too():
    with Watchdog() as watchdog:
        wrapper = watchdog.start(["sh", "-c", "sleep 100; true"])
        (emulator,) = wait_for(psutil.Process(wrapper.pid).children)
    wait_for(lambda: not emulator.is_running() or emulator.status() == psutil.STATUS_ZOMBIE, 10)


def test_a_key_never_repeats_comes_up_in_a_stall_and_is_pressed_again_after_it(desktop, bystander):
    bystander.take_focus()
    usual = bystander.server.get_keyboard_control().auto_repeats
    with Watchdog() as watchdog, closing(Keyboard(desktop.windows, bystander.known_as, watchdog)) as keyboard:
        keyboard.hold("up")
        wait_for(lambda: not bystander.any_key_down(), 10)
        wait_for(lambda: keyboard.hold("up") or bystander.any_key_down(), 10)
        for _ in range(100):  # X would begin to repeat the key after 0.66 s
            keyboard.hold("up")
            time.sleep(0.01)
    assert 2 <= bystander.presses() < 6  # a busy computer may add a stall or two
    assert bystander.server.get_keyboard_control().auto_repeats == usual


def test_no_key_is_pressed_once_the_watchdog_has_been_killed(desktop, bystander):
    bystander.take_focus()
    with Watchdog() as watchdog, closing(Keyboard(desktop.windows, bystander.known_as, watchdog)) as keyboard:
        watchdog._process.kill()
        watchdog._process.wait()
        with pytest.raises(GameLost, match="watchdog"):
            keyboard.hold("up")
    assert bystander.presses() == 0
