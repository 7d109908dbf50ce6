"""Keep the snapshots of a replay, so that the viewer can show any at once, even in a long recording."""

import pickle
import tempfile
import zlib
from array import array
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from mspacbot.capture.recording import CHUNK_FRAMES, pack_pictures, read_pictures
from mspacbot.display.preview import Preview
from mspacbot.display.snapshots import Snapshot
from mspacbot.files.writing import writing_to
from mspacbot.model import Picture
from mspacbot.replay import ReplayedFrame

_QUICKEST = 1  # zlib's level
_LONGEST_GAP = 60  # frames; a longer one is a pause


class Timeline:
    """Snapshots are packed in memory. Their pictures stay in the recording, or in a temporary folder.

    `snapshots` gives None for each frame before the first of `frames`, and an index counts from that one.
    What has not been read yet comes from `preview`; without one, it is not there.
    """

    def __init__(
        self,
        snapshots: Iterator[tuple[ReplayedFrame, Snapshot] | None],
        frames: slice,
        preview: Preview | None,
    ) -> None:
        self._snapshots, self._preview, self.first_frame = snapshots, preview, frames.start
        self._blocks: list[bytes] = []
        self._newest: list[Snapshot] = []
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._block, self._pictures = lru_cache(2)(self._unpack), lru_cache(2)(self._read_pictures)
        self._deaths_read: list[int] = []
        self._deaths_previewed: list[int] = []
        self._search = preview.deaths() if preview else None
        self.read, self.is_whole = 0, False
        self.clock = array("q")
        """For each snapshot, the game's frames since the first."""
        for step in preview.steps[frames] if preview else ():
            self._tick(step.elapsed)

    def __len__(self) -> int:
        return len(self.clock)

    def _tick(self, elapsed: int) -> None:
        self.clock.append(self.clock[-1] + min(elapsed, _LONGEST_GAP) if self.clock else 0)

    @property
    def deaths(self) -> list[int]:
        return self._deaths_read + [at for at in self._deaths_previewed if self.read <= at < len(self)]

    @property
    def is_searched(self) -> bool:
        """Whether the replay's end and all its deaths are known."""
        return self.is_whole or (self._preview is not None and self._search is None)

    def read_on(self) -> None:
        """Do a small piece of work: first the preview's search for deaths, and then the snapshots."""
        try:
            if self._search is None:
                if following := next(self._snapshots):
                    self._add(*following)
            elif (death := next(self._search)) is not None:
                self._deaths_previewed.append(death - self.first_frame)
        except StopIteration:
            self.is_whole, self._search = self._search is None, None

    def _add(self, moment: ReplayedFrame, snapshot: Snapshot) -> None:
        if len(self._newest) == CHUNK_FRAMES:
            self._pack()
        if moment.death:
            self._deaths_read.append(self.read)
        if self.read == len(self):
            self._tick(moment.step.frame.elapsed)
        self._newest.append(snapshot)
        self.read, self._shape = self.read + 1, snapshot.picture.shape

    def index_at(self, frames: float) -> int:
        return max(bisect_right(self.clock, frames) - 1, 0)

    def __getitem__(self, index: int) -> Snapshot:
        if index >= self.read and self._preview:
            return self._preview.snapshot(self.first_frame + index)
        block, offset = divmod(index, CHUNK_FRAMES)
        if block == len(self._blocks):
            return self._newest[offset]
        chunk, place = divmod(index + (self.first_frame if self._preview else 0), CHUNK_FRAMES)
        return Snapshot(self._pictures(chunk)[place], *self._block(block)[offset])  # type: ignore[arg-type]

    def _pack(self) -> None:
        if self._preview is None:
            with writing_to("the viewer's pictures in the temporary folder"):
                self._folder = self._folder or tempfile.TemporaryDirectory()
                packed = pack_pictures((snapshot.picture for snapshot in self._newest), _QUICKEST)
                Path(self._folder.name, str(len(self._blocks))).write_bytes(packed)
        without_pictures = [snapshot[1:] for snapshot in self._newest]
        self._blocks.append(zlib.compress(pickle.dumps(without_pictures), _QUICKEST))
        self._newest = []

    def _unpack(self, block: int) -> list[tuple[object, ...]]:
        snapshots: list[tuple[object, ...]] = pickle.loads(zlib.decompress(self._blocks[block]))
        return snapshots

    def _read_pictures(self, chunk: int) -> Picture:
        if self._preview:
            return self._preview.recording.pictures(chunk)
        assert self._folder is not None
        return read_pictures(Path(self._folder.name, str(chunk)), self._shape)

    def close(self) -> None:
        if self._folder:
            self._folder.cleanup()
