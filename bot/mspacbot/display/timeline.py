"""The slides of a replay, kept so that any can be shown at once, in a recording of hours too."""

import pickle
import tempfile
import zlib
from array import array
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from mspacbot.consoles.recording import CHUNK_FRAMES, Recording, pack_pictures, read_pictures
from mspacbot.display.slides import Slide
from mspacbot.model import Picture
from mspacbot.replay import Moment
from mspacbot_calibration.writing import writing_to

_QUICKEST = 1  # zlib's level
_LONGEST_GAP = 60  # frames; a longer one is a pause


class Timeline:
    """Slides are packed in blocks, in memory. Their pictures stay in the recording, or in a temporary folder.

    An index counts from the first slide, which need not be the source's first frame.
    """

    def __init__(self, slides: Iterator[tuple[Moment, Slide]], recording: Recording | None) -> None:
        self._slides, self._recording = slides, recording
        self._blocks: list[bytes] = []
        self._newest: list[Slide] = []
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._block, self._pictures = lru_cache(2)(self._unpack), lru_cache(2)(self._read_pictures)
        self.first_frame, self.is_whole = 0, False
        self.clock = array("q")
        """For each slide, the game's frames since the first."""
        self.deaths: list[int] = []

    def __len__(self) -> int:
        return len(self.clock)

    def read_on(self) -> None:
        """One more slide, unless the source has ended."""
        if (following := next(self._slides, None)) is None:
            self.is_whole = True
            return
        moment, slide = following
        if len(self._newest) == CHUNK_FRAMES:
            self._pack()
        if moment.death:
            self.deaths.append(len(self))
        if not self.clock:
            self.first_frame, self._shape = moment.number, slide.picture.shape
        self.clock.append(self.clock[-1] + min(moment.step.frame.elapsed, _LONGEST_GAP) if self.clock else 0)
        self._newest.append(slide)

    def index_at(self, frames: float) -> int:
        return max(bisect_right(self.clock, frames) - 1, 0)

    def __getitem__(self, index: int) -> Slide:
        block, offset = divmod(index, CHUNK_FRAMES)
        if block == len(self._blocks):
            return self._newest[offset]
        chunk, place = divmod(index + (self.first_frame if self._recording else 0), CHUNK_FRAMES)
        return Slide(self._pictures(chunk)[place], *self._block(block)[offset])  # type: ignore[arg-type]

    def _pack(self) -> None:
        if self._recording is None:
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
        if self._recording:
            return self._recording.pictures(chunk)
        assert self._folder is not None
        return read_pictures(Path(self._folder.name, str(chunk)), self._shape)

    def close(self) -> None:
        if self._folder:
            self._folder.cleanup()
