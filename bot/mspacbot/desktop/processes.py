"""Start and end child processes alike on every system."""

import os
import signal
import sys
from contextlib import suppress
from typing import Any

import psutil

_CREATE_NO_WINDOW = 0x08000000


def apart_from_terminal() -> dict[str, Any]:
    """Return Popen's options for a process that neither Ctrl-C nor the terminal's closing may reach."""
    return {"creationflags": _CREATE_NO_WINDOW} if sys.platform == "win32" else {"start_new_session": True}


def family(pid: int) -> set[int]:
    """Return the ids of a process and its descendants. A wrapper script's window belongs to its child."""
    with suppress(psutil.Error):
        return {pid, *(child.pid for child in psutil.Process(pid).children(recursive=True))}
    return set()


def end_process_tree(pid: int) -> None:
    """Kill a process that `Watchdog.start` started, and its descendants, even if it has itself ended."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)
        return
    with suppress(psutil.Error):
        for process in (*psutil.Process(pid).children(recursive=True), psutil.Process(pid)):
            with suppress(psutil.Error):
                process.kill()


def runs(pid: int | None, program: str) -> bool:
    """Return whether that process is running this program."""
    with suppress(psutil.Error):
        return pid is not None and psutil.Process(pid).name().lower().removesuffix(".exe") == program
    return False
