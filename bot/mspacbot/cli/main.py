"""The entry point: run a command, and turn its errors into a message and an exit status."""

import gc
import io
import logging
import os
import sys
from collections.abc import Callable
from contextlib import redirect_stdout, suppress

from mspacbot import stopping
from mspacbot.cli.app import parse
from mspacbot.display.output import printable
from mspacbot.errors import BadInput, Fault, OutputFailed, WriteFailed, agent_traceback, writing_output

_READER_LEFT = 128 + 13  # SIGPIPE gives this status, as in `mspacbot ... | head`.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # At Python's 700, collecting takes a tenth of the start-up.
_OPENCV_CURES = {
    "linux": "Install it (Debian: apt install libgl1 libglib2.0-0).",
    "win32": "Install the Visual C++ Redistributable, and on an N edition of Windows the Media Feature Pack.",
}

log = logging.getLogger("mspacbot")


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):  # A message that nobody reads must not stop a run.
            print(printable(record.getMessage()), file=sys.stderr, flush=True)


def _prepare_streams() -> None:
    """Open the null device for any closed stream, or the next file to be opened would get its output."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            nothing = open(os.devnull, mode)  # noqa: PTH123, SIM115  for the life of the process
            os.set_inheritable(nothing.fileno(), True)
            setattr(sys, name, nothing)
            setattr(sys, f"__{name}__", nothing)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def _flush_streams() -> None:
    """Flush the streams, and discard what they refuse, or Python would complain as it exits."""
    for stream in (sys.stderr, sys.stdout):
        try:
            stream.flush()
        except OSError as error:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
            if stream is sys.stdout:
                raise OutputFailed(error) from error


def _run(arguments: list[str]) -> int:
    # The pictures are small: more threads only get in the emulator's way.
    for name in ("OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ.setdefault(name, "1")
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        command, options = parse(arguments)
        if options is None:
            with writing_output():
                command()
            return 0
        return _run_command(command, options.json)
    except (BadInput, Fault, WriteFailed, OSError) as error:
        log.error("mspacbot: %s", error)
        return 2 if isinstance(error, BadInput) else 1


def _run_command(command: Callable[[], object], as_json: bool) -> int:
    try:
        import mspacbot.bot  # noqa: F401  brings numba and OpenCV
        from mspacbot_calibration import GameNotFound
    except ImportError as error:  # OpenCV's wheel links to libraries that it does not bring
        raise Fault(f"{error}. {_OPENCV_CURES.get(sys.platform, 'Install opencv-python again.')}") from error
    gc.freeze()  # Otherwise Python would go through all of numba's objects as it exits.
    try:
        with redirect_stdout(sys.stderr if as_json else sys.stdout):  # an agent may print
            command()
    except (Exception, SystemExit) as error:
        if trace := agent_traceback(error):
            for line in trace.splitlines():
                log.error("%s", line)
            return 1
        if isinstance(error, GameNotFound):
            raise Fault(error) from error
        raise
    return 0


def main() -> int:
    _prepare_streams()
    log.handlers, log.propagate = [_Messages()], False
    log.setLevel(logging.INFO)
    stopping.listen()
    try:
        try:
            return _run(sys.argv[1:])
        finally:
            _flush_streams()
    except stopping.Stopped as stop:
        return 128 + stop.signal_number
    except OutputFailed as error:
        if error.reader_left:
            return _READER_LEFT
        log.error("mspacbot: %s", error)
        return 1
