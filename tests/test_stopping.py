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
