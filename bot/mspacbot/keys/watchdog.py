"""A small process that releases the bot's key if the bot stalls, and cleans up if it is killed outright.

The bot tells it through a pipe what to undo. When the pipe closes, it releases the key, ends processes
and removes folders. That happens at a normal exit too, so that this one path is always exercised.
"""

import json
import os
import queue
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import psutil

from mspacbot.desktop.processes import apart_from_terminal
from mspacbot.errors import GameLost
from mspacbot.files.writing import writing_to
from mspacbot.keys.sending import Key, SystemKeys, X11Keys, open_keys

STALL_SECONDS = 0.18  # The bot's key is released after this long without a message from it.


class Watchdog:
    def __init__(self) -> None:
        self._children: list[subprocess.Popen[bytes]] = []
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__], stdin=subprocess.PIPE, text=True, **apart_from_terminal()
        )

    def _tell(self, **order: object) -> None:
        try:
            print(json.dumps(order), file=self._process.stdin, flush=True)
        except OSError as error:
            raise GameLost("The watchdog process, which releases stuck keys, has been killed.") from error

    def start(self, command: list[str] | str, **options: Any) -> subprocess.Popen[bytes]:
        """Start a process that must not outlive the bot, nor get the terminal's Ctrl-C before it."""
        options.setdefault("stdin", subprocess.DEVNULL)
        process: subprocess.Popen[bytes] = subprocess.Popen(command, **apart_from_terminal(), **options)
        self._children.append(process)
        self._tell(pid=process.pid, born=psutil.Process(process.pid).create_time())
        return process

    def temporary_folder(self) -> Path:
        with writing_to("in the temporary folder (TMPDIR)"):
            folder = Path(tempfile.mkdtemp(prefix="mspacbot-"))
        self._tell(folder=str(folder))
        return folder

    def release_soon(self, key: Key | None, address: int | None) -> None:
        """Have this key released in `STALL_SECONDS`, unless another call comes first. None names no key."""
        display = {name: os.environ[name] for name in ("DISPLAY", "XAUTHORITY") if name in os.environ}
        self._tell(key=key, address=address, display=display)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.communicate()
        for child in self._children:
            child.kill()  # The watchdog itself may have been killed.
            child.wait()


class _HeldKey:
    """The key that the bot last said was down. Its sender is opened in advance, since that is slow."""

    def __init__(self) -> None:
        self._key: Key | None = None
        self._sender: SystemKeys | X11Keys | None = None
        self._place: object = None
        self._due = 0.0

    def note(self, key: Key | None, address: int | None, display: dict[str, str]) -> None:
        self._key, self._due = key, time.monotonic() + STALL_SECONDS
        if self._place != (address, display):
            self._place = address, display
            os.environ.update(display)
            with suppress(Exception):  # The display may have gone, and its keys with it.
                if self._sender:
                    self._sender.close()
                self._sender = open_keys(address)

    def seconds_left(self) -> float | None:
        return None if self._key is None else max(self._due - time.monotonic(), 0)

    def release(self) -> None:
        key, self._key = self._key, None
        if key is not None and self._sender:
            with suppress(Exception):  # The display may have gone.
                self._sender.send(key, down=False)


def _end(pid: int, born: float) -> None:
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        if process.create_time() == born:  # Another process may have been given the same id since.
            for child in process.children(recursive=True):  # A wrapper script's child is the emulator.
                with suppress(psutil.Error):
                    child.kill()
            process.terminate()
            for _ in range(100):
                if process.status() == psutil.STATUS_ZOMBIE:
                    return
                with suppress(psutil.TimeoutExpired):
                    process.wait(0.01)
            process.kill()


def _read_lines(lines: queue.SimpleQueue[str]) -> None:
    """This runs in a thread, since Windows cannot wait on a pipe with a time limit."""
    for line in sys.stdin:
        lines.put(line)
    lines.put("")


def main() -> None:
    orders, held, lines = [], _HeldKey(), queue.SimpleQueue[str]()
    threading.Thread(target=_read_lines, args=(lines,), daemon=True).start()
    while True:
        try:
            line = lines.get(timeout=held.seconds_left())
        except queue.Empty:
            held.release()
            continue
        if not line:
            break
        if "key" in (order := json.loads(line)):
            held.note(**order)
        else:
            orders.append(order)
    held.release()
    for order in reversed(orders):
        if "pid" in order:
            _end(order["pid"], order["born"])
        else:
            shutil.rmtree(order["folder"], ignore_errors=True)


if __name__ == "__main__":
    main()
