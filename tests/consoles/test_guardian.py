import psutil

from mspacbot.consoles.desktop.guardian import Guardian
from support import wait_for


def test_an_emulator_behind_a_wrapper_script_is_ended_too():
    with Guardian() as guardian:
        wrapper = guardian.start(["sh", "-c", "sleep 100; true"])
        (emulator,) = wait_for(psutil.Process(wrapper.pid).children)
    wait_for(lambda: not emulator.is_running() or emulator.status() == psutil.STATUS_ZOMBIE, 10)
