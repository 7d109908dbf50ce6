"""The slides of a replay, kept so that any can be shown at once, in a recording of hours too."""

import pickle
import tempfile
import zlib
from array import array
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from mspacbot.consoles.recording import CHUNK_FRAMES, pack_pictures, read_pictures
from mspacbot.display.preview import Preview
from mspacbot.display.slides import Slide
from mspacbot.model import Picture
from mspacbot.replay import Moment
from mspacbot_calibration.writing import writing_to

_QUICKEST = 1  # zlib's level
_LONGEST_GAP = 60  # frames; a longer one is a pause


class Timeline:
    """Slides are packed in blocks, in memory. Their pictures stay in the recording, or in a temporary folder.

    `slides` gives None for each frame before the first of `frames`, and an index counts from that one.
    What has not been read yet comes from `preview`; without one, it is not there.
    """

    def __init__(
        self, slides: Iterator[tuple[Moment, Slide] | None], frames: slice, preview: Preview | None
    ) -> None:
        self._slides, self._preview, self.first_frame = slides, preview, frames.start
        self._blocks: list[bytes] = []
        self._newest: list[Slide] = []
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._block, self._pictures = lru_cache(2)(self._unpack), lru_cache(2)(self._read_pictures)
        self._deaths_read: list[int] = []
        self._deaths_previewed: list[int] = []
        self._search = preview.deaths() if preview else None
        self.read, self.is_whole = 0, False
        self.clock = array("q")
        """For each slide, the game's frames since the first."""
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
        """Its end and its deaths are known."""
        return self.is_whole or (self._preview is not None and self._search is None)

    def read_on(self) -> None:
        """A small piece of work: first the preview's search for deaths, and then the slides."""
        try:
            if self._search is None:
                if following := next(self._slides):
                    self._add(*following)
            elif (death := next(self._search)) is not None:
                self._deaths_previewed.append(death - self.first_frame)
        except StopIteration:
            self.is_whole, self._search = self._search is None, None

    def _add(self, moment: Moment, slide: Slide) -> None:
        if len(self._newest) == CHUNK_FRAMES:
            self._pack()
        if moment.death:
            self._deaths_read.append(self.read)
        if self.read == len(self):
            self._tick(moment.step.frame.elapsed)
        self._newest.append(slide)
        self.read, self._shape = self.read + 1, slide.picture.shape

    def index_at(self, frames: float) -> int:
        return max(bisect_right(self.clock, frames) - 1, 0)

    def __getitem__(self, index: int) -> Slide:
        if index >= self.read and self._preview:
            return self._preview.slide(self.first_frame + index)
        block, offset = divmod(index, CHUNK_FRAMES)
        if block == len(self._blocks):
            return self._newest[offset]
        chunk, place = divmod(index + (self.first_frame if self._preview else 0), CHUNK_FRAMES)
        return Slide(self._pictures(chunk)[place], *self._block(block)[offset])  # type: ignore[arg-type]

    def _pack(self) -> None:
        if self._preview is None:
            with writing_to("the viewer's pictures in the temporary folder"):
                self._folder = self._folder or tempfile.TemporaryDirectory()
                packed = pack_pictures((slide.picture for slide in self._newest), _QUICKEST)
                Path(self._folder.name, str(len(self._blocks))).write_bytes(packed)
        self._blocks.append(zlib.compress(pickle.dumps([slide[1:] for slide in self._newest]), _QUICKEST))
        self._newest = []

    def _unpack(self, block: int) -> list[tuple[object, ...]]:
        slides: list[tuple[object, ...]] = pickle.loads(zlib.decompress(self._blocks[block]))
        return slides

    def _read_pictures(self, chunk: int) -> Picture:
        if self._preview:
            return self._preview.recording.pictures(chunk)
        assert self._folder is not None
        return read_pictures(Path(self._folder.name, str(chunk)), self._shape)

    def close(self) -> None:
        if self._folder:
            self._folder.cleanup()
