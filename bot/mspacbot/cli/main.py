"""The entry point. Commands are imported only once chosen, so that `--help` is quick."""

import logging
import os
import sys
from contextlib import redirect_stdout
from importlib import import_module

from mspacbot import stopping
from mspacbot.cli.arguments import parse
from mspacbot.errors import BadInput, Fault, agent_traceback


def printable(text: str) -> str:
    """Titles and paths may hold control characters, which a terminal would obey."""
    return "".join(mark if mark.isprintable() else repr(mark)[1:-1] for mark in text)


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(printable(record.getMessage()), file=sys.stderr, flush=True)


def _run(arguments: list[str]) -> int:
    options = parse(arguments)
    log = logging.getLogger("mspacbot")
    log.handlers, log.propagate = [_Messages()], False
    log.setLevel(logging.INFO)
    # The pictures are small: more threads only get in the emulator's way.
    for name in ("OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ.setdefault(name, "1")
    try:
        from mspacbot_calibration import BadFile, GameNotFound
    except ImportError as error:  # OpenCV's wheel links to libraries that it does not bring
        log.error("mspacbot: %s. Install it (Debian: apt install libgl1 libglib2.0-0).", error)
        return 1

    try:
        with redirect_stdout(sys.stderr if options.json else sys.stdout):  # an agent may print
            import_module(f"mspacbot.cli.{options.command}").run(options)
        sys.stdout.flush()
    except BrokenPipeError:  # as in `mspacbot replay ... | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + 13
    except (Exception, SystemExit) as error:
        if trace := agent_traceback(error):
            print(*map(printable, trace.splitlines()), sep="\n", file=sys.stderr)
            return 1
        if not isinstance(error, BadInput | BadFile | Fault | GameNotFound | OSError):
            raise
        log.error("mspacbot: %s", error)
        return 2 if isinstance(error, BadInput | BadFile) else 1
    return 0


def main() -> int:
    stopping.listen()
    try:
        return _run(sys.argv[1:])
    except stopping.Stopped as stop:
        return 128 + stop.signal_number
