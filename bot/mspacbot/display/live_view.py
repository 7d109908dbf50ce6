"""The live view. Its window belongs to another process, so that drawing never holds up play."""

import itertools
import logging
import pickle
import queue
import subprocess
import sys
import threading
import time
from contextlib import suppress

from mspacbot.desktop.processes import apart_from_terminal, end_process_tree
from mspacbot.display.overlay import SIZE, STACKED_SIZE
from mspacbot.display.snapshots import Snapshot, SnapshotMaker
from mspacbot.loop import Step
from mspacbot_calibration.viewport import Box

_MARGIN = 30  # room for window frames
_SMALLEST_SCALE, _SNAPSHOTS_A_SECOND = 0.35, 30

log = logging.getLogger(__name__)


def place_beside(game: Box, desktop: Box) -> Box | None:
    """Return the largest place for the view that is clear of the game, or None if there is no room."""
    right, bottom = game.left + game.width, game.top + game.height
    sides = (
        Box(right, desktop.top, desktop.left + desktop.width - right, desktop.height),
        Box(desktop.left, desktop.top, game.left - desktop.left, desktop.height),
        Box(desktop.left, bottom, desktop.width, desktop.top + desktop.height - bottom),
        Box(desktop.left, desktop.top, desktop.width, game.top - desktop.top),
    )

    def scale_in(side: Box, size: tuple[int, int]) -> float:
        return min((side.width - _MARGIN) / size[0], (side.height - 2 * _MARGIN) / size[1], 1.0)

    side, size = max(itertools.product(sides, (SIZE, STACKED_SIZE)), key=lambda pair: scale_in(*pair))
    if (scale := scale_in(side, size)) < _SMALLEST_SCALE:
        return None
    width, height = int(size[0] * scale), int(size[1] * scale)
    left = min(max(game.left, side.left + _MARGIN // 2), side.left + side.width - width - _MARGIN // 2)
    top = min(max(game.top, side.top + _MARGIN), side.top + side.height - height - _MARGIN)
    return Box(left, top, width, height)


class LiveView:
    """`environment` names the user's display. `beside` is the boxes of a game on it, and of the desktop."""

    def __init__(self, environment: dict[str, str], beside: tuple[Box, Box] | None = None) -> None:
        self._snapshots, self._sent_at = SnapshotMaker(), 0.0
        self._waiting: queue.Queue[Snapshot] = queue.Queue(maxsize=1)
        self._process: subprocess.Popen[bytes] | None = None
        place = place_beside(*beside) if beside else None
        if sys.platform == "linux" and not (environment.get("DISPLAY") or environment.get("WAYLAND_DISPLAY")):
            log.warning("There is no display for the live view. Use --record, and later `replay --video`.")
        elif beside and place is None:
            log.warning("There is no room for the live view beside the game. Move the game aside.")
        else:
            self._open(environment, place)

    @property
    def is_open(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def _open(self, environment: dict[str, str], place: Box | None) -> None:
        command = [sys.executable, "-P", "-m", "mspacbot.display.view_window", *map(str, place or ())]
        pipe = subprocess.PIPE
        self._process = process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, env=environment, **apart_from_terminal()
        )
        assert process.stdout is not None
        with process.stdout:
            answer = process.stdout.readline().decode().strip()
        if answer == "ready":
            threading.Thread(target=self._send, args=(process,), daemon=True).start()
        else:
            log.warning("The live view cannot open (%s). Going on without it.", answer)
            self.close()

    def _send(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin is not None
        with suppress(OSError, ValueError):  # the user has closed the window
            while True:
                pickle.dump(self._waiting.get(), process.stdin)
                process.stdin.flush()

    def show(self, step: Step) -> None:
        self._snapshots.see(step)
        is_due = time.monotonic() > self._sent_at + 0.9 / _SNAPSHOTS_A_SECOND
        if self._process and self._waiting.empty() and is_due:
            self._sent_at = time.monotonic()
            self._waiting.put(self._snapshots.make(step))

    def close(self) -> None:
        if self._process:
            if self.is_open:  # Once a process has been waited for, its id may be another's.
                end_process_tree(self._process.pid)
            self._process.wait()
            self._process = None
