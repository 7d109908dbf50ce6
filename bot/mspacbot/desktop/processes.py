"""Start and end child processes alike on every system."""

import os
import signal
import sys
from contextlib import suppress
from typing import Any

import psutil

_CREATE_NO_WINDOW = 0x08000000


def apart_from_terminal() -> dict[str, Any]:
    """Options for a process that neither the terminal's Ctrl-C nor its closing may reach."""
    return {"creationflags": _CREATE_NO_WINDOW} if sys.platform == "win32" else {"start_new_session": True}


def family(pid: int) -> set[int]:
    """A window may be a child's: wrapper scripts start one, and so does a venv's Python on Windows."""
    with suppress(psutil.Error):
        return {pid, *(child.pid for child in psutil.Process(pid).children(recursive=True))}
    return set()


def end_process_tree(pid: int) -> None:
    """Of a process that `Watchdog.start` started, with what it has started, even if it has itself ended."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)
        return
    with suppress(psutil.Error):
        for process in (*psutil.Process(pid).children(recursive=True), psutil.Process(pid)):
            with suppress(psutil.Error):
                process.kill()


def runs(pid: int | None, program: str) -> bool:
    """Whether that process is this program."""
    with suppress(psutil.Error):
        return pid is not None and psutil.Process(pid).name().lower().removesuffix(".exe") == program
    return False
