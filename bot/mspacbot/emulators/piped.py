"""A program that returns a picture for each joystick input, over its pipes. See docs/formats.md."""

import os
import re
import subprocess
import time
from collections import deque
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread

import cv2
import numpy as np

from mspacbot import stopping
from mspacbot.desktop.processes import end_process_tree
from mspacbot.errors import BadInput, Fault
from mspacbot.keys.watchdog import Watchdog
from mspacbot.model import Picture

FIRST_PICTURE_SECONDS, PICTURE_SECONDS = 30, 10
LONGEST_SIDE = 2048
_HEADER = re.compile(rb"(\d{1,9}) (\d{1,9}) (rgb|rgba|bgra)(?: (0|90|180|270))?\r?\n")
_TO_RGB = {b"rgba": cv2.COLOR_RGBA2RGB, b"bgra": cv2.COLOR_BGRA2RGB}
_TURNS = {b"90": cv2.ROTATE_90_CLOCKWISE, b"180": cv2.ROTATE_180, b"270": cv2.ROTATE_90_COUNTERCLOCKWISE}
_PIPE_BYTES = 1 << 19  # A whole picture fits, so that it crosses in one go.


class PipedProgram:
    def __init__(
        self,
        command: list[str] | str,
        watchdog: Watchdog,
        environment: dict[str, str],
        folder: Path | None = None,
    ) -> None:
        self.name = command if isinstance(command, str) else Path(command[0]).name
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        try:
            self._process = watchdog.start(
                command, env=os.environ | environment, cwd=folder, pipesize=_PIPE_BYTES, **pipes
            )
        except OSError as error:
            raise BadInput(f"Cannot start {self.name}: {error.strerror}. Check --program.") from error
        self._last_words: deque[bytes] = deque(maxlen=3)
        self._waiting_since: float | None = None
        self._allowed, self._hung = FIRST_PICTURE_SECONDS, False
        self._closed = Event()
        self._threads = [Thread(target=job, daemon=True) for job in (self._read_messages, self._watch)]
        for thread in self._threads:
            thread.start()

    def _read_messages(self) -> None:
        assert self._process.stderr is not None
        with self._process.stderr as messages:
            self._last_words.extend(filter(bytes.strip, iter(lambda: messages.readline(300), b"")))

    def _watch(self) -> None:
        """End the program if it hangs, because a read cannot be given a time limit on every system."""
        waited, since = 0.0, None
        while not self._closed.wait(0.1):
            # The wait is counted here and not by the clock, which runs on while the computer sleeps.
            waited, since = waited + 0.1 if since and since == self._waiting_since else 0, self._waiting_since
            self._hung = waited > self._allowed
            if self._hung or (waited and stopping.is_requested()) or self._process.poll() is not None:
                end_process_tree(self._process.pid)
                return

    def exchange(self, stick: str | None) -> Picture:
        """Send a stick, except before the first picture, and return the next picture as RGB."""
        assert self._process.stdin is not None and self._process.stdout is not None
        self._waiting_since = time.monotonic()
        if stick:
            with suppress(OSError):  # If the program has ended, the read reports it.
                os.write(self._process.stdin.fileno(), stick.encode() + b"\n")
        line = self._process.stdout.readline(64)
        if not (header := _HEADER.fullmatch(line)):
            rubbish = f"sent {line[:40]!r} where a line such as '224 288 rgb' should be"
            raise self._failure(rubbish if line else None)
        width, height, layout, turn = int(header[1]), int(header[2]), header[3], header[4]
        if not (min(width, height) >= 16 and max(width, height) <= LONGEST_SIDE):
            raise self._failure(f"announced a {width}x{height} picture; a side must be 16 to {LONGEST_SIDE}")
        picture = np.empty((height, width, len(layout)), np.uint8)
        if self._process.stdout.readinto(picture) != picture.size:  # type: ignore[attr-defined]
            raise self._failure(None)
        self._waiting_since, self._allowed = None, PICTURE_SECONDS
        converted = cv2.cvtColor(picture, _TO_RGB[layout]) if layout in _TO_RGB else picture
        return np.asarray(cv2.rotate(converted, _TURNS[turn]) if turn in _TURNS else converted, np.uint8)

    def _failure(self, cause: str | None) -> Fault:
        if not (cause or self._hung):
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(1)
        status = self._process.poll()
        self.close()
        stopping.check()
        if self._hung:
            cause = f"sent no whole picture for {self._allowed} s. It must flush its output after each"
        ending = "closed its output" if status is None else f"ended with status {status} before the game did"
        said = " ".join(b" ".join(self._last_words).decode(errors="replace").split())
        advice = f'It said: "{said}"' if said else "See docs/formats.md."
        return Fault(f"The program {self.name} {cause or ending}. {advice}")

    def close(self) -> None:
        if self._closed.is_set():
            return
        self._closed.set()
        end_process_tree(self._process.pid)
        self._process.wait()
        for thread in self._threads:
            thread.join(1)
        for pipe in (self._process.stdin, self._process.stdout):
            assert pipe is not None
            pipe.close()
