"""The entry point. Commands are imported only once chosen, so that `--help` is quick."""

import gc
import io
import logging
import os
import sys
from contextlib import redirect_stdout, suppress
from importlib import import_module

from mspacbot import stopping
from mspacbot.cli.arguments import parse
from mspacbot.errors import BadInput, Fault, OutputFailed, agent_traceback

_READER_LEFT = 128 + 13  # as SIGPIPE gives, in `mspacbot ... | head`
_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # at Python's 700, collecting takes a tenth of the start
_OPENCV_CURES = {
    "linux": "Install it (Debian: apt install libgl1 libglib2.0-0).",
    "win32": "Install the Visual C++ Redistributable, and on an N edition of Windows the Media Feature Pack.",
}

log = logging.getLogger("mspacbot")


def printable(text: str) -> str:
    """Titles and paths may hold control characters, which a terminal would obey."""
    return "".join(mark if mark.isprintable() else repr(mark)[1:-1] for mark in text)


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):  # a message that nobody reads must not stop a run
            print(printable(record.getMessage()), file=sys.stderr, flush=True)


def _prepare_streams() -> None:
    """A closed one is opened on nothing, or the next file to be opened would get its output."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            nothing = open(os.devnull, mode)  # noqa: PTH123, SIM115  for the life of the process
            os.set_inheritable(nothing.fileno(), True)
            setattr(sys, name, nothing)
            setattr(sys, f"__{name}__", nothing)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def _flush_streams() -> None:
    """Python would try again as it exits, and complain."""
    for stream in (sys.stderr, sys.stdout):
        try:
            stream.flush()
        except OSError as error:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
            if stream is sys.stdout:
                raise OutputFailed(error) from error


def _run(arguments: list[str]) -> int:
    try:
        options = parse(arguments)
    except SystemExit as done:  # after --help, or a mistake
        return int(done.code or 0)
    # The pictures are small: more threads only get in the emulator's way.
    for name in ("OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ.setdefault(name, "1")
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        from mspacbot_calibration import BadFile, GameNotFound, WriteFailed
    except ImportError as error:  # OpenCV's wheel links to libraries that it does not bring
        log.error("mspacbot: %s. %s", error, _OPENCV_CURES.get(sys.platform, "Install opencv-python again."))
        return 1

    try:
        with redirect_stdout(sys.stderr if options.json else sys.stdout):  # an agent may print
            command = import_module(f"mspacbot.cli.{options.command}")
            gc.freeze()  # or Python would go through all of numba's objects as it exits
            command.run(options)
    except (Exception, SystemExit) as error:
        if trace := agent_traceback(error):
            for line in trace.splitlines():
                log.error("%s", line)
            return 1
        if not isinstance(error, BadInput | BadFile | Fault | GameNotFound | WriteFailed | OSError):
            raise
        log.error("mspacbot: %s", error)
        return 2 if isinstance(error, BadInput | BadFile) else 1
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
