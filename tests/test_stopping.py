import subprocess
import sys

SWALLOWED = """
import signal
from mspacbot import stopping
stopping.listen()
try:
    signal.raise_signal(signal.SIGINT)
except stopping.Stopped:
    print("swallowed")
signal.raise_signal(signal.SIGINT)
print("cleaning up")
try:
    stopping.check()
except stopping.Stopped as stop:
    print(stop.signal_number)
"""


def test_a_swallowed_signal_still_stops_and_a_second_does_not_interrupt():
    assert (
        subprocess.check_output([sys.executable, "-c", SWALLOWED], text=True) == "swallowed\ncleaning up\n2\n"
    )


HANGING = """
import signal, sys
from mspacbot import stopping
stopping.SAFE_MOMENT_SECONDS, stopping.CLEAN_UP_SECONDS = 0.1, 1
stopping.listen()
try:
    with stopping.deferred():
        signal.raise_signal(signal.SIGTERM)
        while True: pass
except stopping.Stopped:
    print("unwound", flush=True)
while True: pass
"""


def test_code_that_hangs_is_unwound_and_a_clean_up_that_hangs_is_ended():
    done = subprocess.run([sys.executable, "-c", HANGING], capture_output=True, text=True, timeout=20)
    assert (done.stdout, done.returncode) == ("unwound\n", 143)
