"""Turn signals into an exception, at a moment when unwinding is safe."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager


class Stopped(BaseException):
    def __init__(self, signal_number: int) -> None:
        super().__init__(signal_number)
        self.signal_number = signal_number


_pending: int | None = None
_deferrals = 0


def _on_signal(number: int, _frame: object) -> None:
    global _pending
    if _pending is None:  # a second Ctrl-C must not cut the clean-up short
        _pending = number
        if not _deferrals:
            check()


def listen() -> None:
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        # A signal that the caller ignores, as nohup does, stays ignored.
        if hasattr(signal, name) and (name != "SIGHUP" or signal.getsignal(signal.SIGHUP) != signal.SIG_IGN):
            signal.signal(getattr(signal, name), _on_signal)


def is_requested() -> bool:
    return _pending is not None


def check() -> None:
    """Raise `Stopped` if a signal has come. Loops call this, as a finaliser may swallow the first."""
    if _pending:
        raise Stopped(_pending)


@contextmanager
def deferred() -> Iterator[None]:
    """Within, a signal takes effect only at `check`, and so never half-way through a key press."""
    global _deferrals
    _deferrals += 1
    try:
        yield
    finally:
        _deferrals -= 1
    if not _deferrals:
        check()
