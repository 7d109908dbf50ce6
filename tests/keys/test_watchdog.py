import psutil

from harness.support import wait_for
from mspacbot.keys.watchdog import Watchdog


def test_an_emulator_behind_a_wrapper_script_is_ended_too():
    with Watchdog() as watchdog:
        wrapper = watchdog.start(["sh", "-c", "sleep 100; true"])
        (emulator,) = wait_for(psutil.Process(wrapper.pid).children)
    wait_for(lambda: not emulator.is_running() or emulator.status() == psutil.STATUS_ZOMBIE, 10)
