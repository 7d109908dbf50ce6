"""Turn signals into an exception, at a moment when unwinding is safe."""

import _thread
import os
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager

SAFE_MOMENT_SECONDS, CLEAN_UP_SECONDS = 3, 20


class Stopped(BaseException):
    def __init__(self, signal_number: int) -> None:
        super().__init__(signal_number)
        self.signal_number = signal_number


_pending: int | None = None
_deferrals = 0
_raised = _overdue = False


def _enforce(number: int) -> None:
    """Force the stop after a while, as code that hangs, such as an agent's, never calls `check`."""
    global _overdue
    time.sleep(SAFE_MOMENT_SECONDS)
    if not _raised:
        _overdue = True
        _thread.interrupt_main(signal.Signals(number))
    time.sleep(CLEAN_UP_SECONDS)
    os._exit(128 + number)  # the watchdog releases the keys and ends the emulator


def _on_signal(number: int, _frame: object) -> None:
    global _pending
    if _pending is None:  # a second Ctrl-C must not cut the clean-up short
        _pending = number
        _thread.start_new_thread(_enforce, (number,))  # `threading` takes locks that may be held just now
        if not _deferrals:
            check()
    elif _overdue and not _raised:
        check()


def listen() -> None:
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        # A signal that the caller ignores, as nohup does, stays ignored.
        if hasattr(signal, name) and (name != "SIGHUP" or signal.getsignal(signal.SIGHUP) != signal.SIG_IGN):
            signal.signal(getattr(signal, name), _on_signal)


def is_requested() -> bool:
    return _pending is not None


def check() -> None:
    """Raise `Stopped` if a signal has come. Loops call this, as a finaliser may have swallowed it before."""
    global _raised
    if _pending:
        _raised = True
        raise Stopped(_pending)


@contextmanager
def deferred() -> Iterator[None]:
    """Have a signal wait a few seconds for `check`, so that it does not interrupt a key press."""
    global _deferrals
    _deferrals += 1
    try:
        yield
    finally:
        _deferrals -= 1
    if not _deferrals:
        check()
