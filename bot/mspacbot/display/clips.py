"""Keep the last half minute of play, and save it as a video when asked."""

import logging
import threading
import time
import zlib
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mspacbot.editions.edition import Edition
from mspacbot.errors import BadInput, WriteFailed
from mspacbot.loop import Step
from mspacbot.model import World
from mspacbot.vision.editions import VISION

CLIP_FRAMES = 1800
_HELD_SECONDS = 2  # Another press this soon is only the keyboard repeating the key.

log = logging.getLogger(__name__)


class _Kept(NamedTuple):
    packed_picture: bytes
    world: World
    elapsed: int


class ClipKeeper:
    """Keeps the latest steps. Videos are made on a thread of their own, so that play goes on."""

    def __init__(self, edition: Edition, asked: threading.Event, folder: Path) -> None:
        self._edition, self._asked, self._folder = edition, asked, folder
        asked.clear()  # A press from before the game does not count.
        self._kept: deque[_Kept] = deque()
        self._frames, self._asked_at = 0, -float(_HELD_SECONDS)
        self._writer = ThreadPoolExecutor(1)

    def see(self, step: Step) -> None:
        if not step.waiting:
            packed = zlib.compress(step.frame.picture.tobytes(), 1)
            self._kept.append(_Kept(packed, step.world, step.frame.elapsed))
            self._frames += step.frame.elapsed
            while self._frames - self._kept[0].elapsed >= CLIP_FRAMES:
                self._frames -= self._kept.popleft().elapsed
        if self._asked.is_set():
            self._asked.clear()
            repeated, self._asked_at = time.monotonic() < self._asked_at + _HELD_SECONDS, time.monotonic()
            if not (step.waiting or repeated):  # while the bot waits, the key was typed in another window
                path = self._folder / time.strftime("mspacbot-%Y%m%d-%H%M%S.mp4")
                log.info("Saving the last %.0f seconds as %s.", self._frames / 60, path)
                self._writer.submit(self._save, list(self._kept), path)

    def _save(self, kept: list[_Kept], path: Path) -> None:
        from mspacbot.display.overlay import game_alone
        from mspacbot.display.video import VideoFile

        new_filler = VISION[self._edition.name].new_flicker_filler
        fill_flicker, shape = new_filler and new_filler(), (*self._edition.size[::-1], 3)
        try:
            with closing(VideoFile(path)) as video:
                for packed, world, elapsed in kept:
                    picture = np.frombuffer(bytearray(zlib.decompress(packed)), np.uint8).reshape(shape)
                    picture = fill_flicker(picture, world) if fill_flicker else picture
                    video.show(elapsed, partial(game_alone, picture))
                video.finish()
        except (BadInput, WriteFailed) as error:
            log.warning("%s", error)
        else:
            log.info("Saved %s.", path)

    def close(self) -> None:
        """Wait for the videos that have been asked for."""
        self._writer.shutdown()
