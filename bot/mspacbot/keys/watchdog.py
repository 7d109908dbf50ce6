"""A small process that releases stuck keys and ends the emulator if the bot is killed outright.

It is told what to undo through a pipe. When the pipe closes, it releases keys, ends processes
and removes folders: at a normal exit too, so that this one path is always exercised.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import Any, Self

import psutil

from mspacbot.desktop.processes import apart_from_terminal
from mspacbot.files.writing import writing_to
from mspacbot.keys.sending import Key, open_keys


class Watchdog:
    def __init__(self) -> None:
        self._children: list[subprocess.Popen[bytes]] = []
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__], stdin=subprocess.PIPE, text=True, **apart_from_terminal()
        )

    def _tell(self, **order: object) -> None:
        print(json.dumps(order), file=self._process.stdin, flush=True)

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

    def release_later(self, keys: list[Key], address: int | None = None) -> None:
        """Replace the keys that are to be released."""
        self._tell(
            keys=keys,
            address=address,
            display={name: os.environ[name] for name in ("DISPLAY", "XAUTHORITY") if name in os.environ},
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._process.communicate()
        for child in self._children:
            child.kill()  # in case the watchdog itself was killed
            child.wait()


def _release(keys: list[Key], address: int | None) -> None:
    sender = open_keys(address)
    for key in keys:
        sender.send(key, down=False)


def _end(pid: int, born: float) -> None:
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        if process.create_time() == born:  # and so not a stranger that was given the same number
            for child in process.children(recursive=True):  # a wrapper script's emulator
                with suppress(psutil.Error):
                    child.kill()
            process.terminate()
            for _ in range(100):
                if process.status() == psutil.STATUS_ZOMBIE:
                    return
                with suppress(psutil.TimeoutExpired):
                    process.wait(0.01)
            process.kill()


def main() -> None:
    orders, keys, address = [], [], None
    for order in map(json.loads, sys.stdin):
        if "keys" in order:
            keys, address = order["keys"], order["address"]
            os.environ.update(order["display"])
        else:
            orders.append(order)
    if keys:
        with suppress(Exception):  # the display may have gone, and its keys with it
            _release(keys, address)
    for order in reversed(orders):
        if "pid" in order:
            _end(order["pid"], order["born"])
        else:
            shutil.rmtree(order["folder"], ignore_errors=True)


if __name__ == "__main__":
    main()
