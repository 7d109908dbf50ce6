"""Recordings: a folder of header.json, steps.jsonl and compressed chunks of frames."""

import itertools
import logging
import queue
import threading
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, BinaryIO

import msgspec
import numpy as np

from mspacbot.agents.migration import is_retired
from mspacbot.editions import find_edition
from mspacbot.errors import BadInput, WriteFailed
from mspacbot.files.jsonfile import read_struct, write_json
from mspacbot.files.profile import Channel
from mspacbot.files.writing import appending, replacing, writing_to
from mspacbot.model import Picture

VERSION = 2
HEADER, STEPS = "header.json", "steps.jsonl"
CHUNK_FRAMES = 120
_LONGEST_LINE = 1_000_000
_DAMAGE = (ValueError, zlib.error, msgspec.DecodeError)

log = logging.getLogger(__name__)


class Header(msgspec.Struct, frozen=True, kw_only=True):
    """What is needed to build the same bot again for a replay."""

    version: int
    edition: str
    agent: str
    params: dict[str, float]
    delay: float | None
    colours: dict[str, tuple[Channel, Channel, Channel]]
    rules: str | None = None
    """The rule file that it was played with. Version 1 has none."""
    measures: str | None = None
    """The Python file that supplied the user's own measures. It is only named, and never run from here."""
    mspacbot: Annotated[str, msgspec.Meta(pattern=r"^[\w.+!-]{1,40}$")] = "0.1.0"
    """The version of mspacbot that made it. Recordings of 0.1.0 do not say."""


class RecordedStep(msgspec.Struct, frozen=True, omit_defaults=True):
    time: float
    stick: Annotated[str, msgspec.Meta(pattern="^(NOOP|UP|RIGHT|LEFT|DOWN)$")]
    elapsed: Annotated[int, msgspec.Meta(ge=1)] = 1
    seed: int | None = None
    """This is set on the step at which the bot was reset for a new game."""
    ended: bool = False
    """The emulator stopped here, at game over."""
    rules: str | None = None
    """This is set on the step at which an edited rule file took over."""


def _chunk_path(folder: Path, number: int) -> Path:
    return folder / f"frames-{number:06d}.zlib"


def _read_step(lines: BinaryIO) -> RecordedStep:
    return msgspec.json.decode(lines.readline(_LONGEST_LINE), type=RecordedStep)


def pack_pictures(pictures: Iterable[Picture], level: int = -1) -> bytes:
    """Compress the pictures, each as its difference from the one before."""
    packer, packed = zlib.compressobj(level), []
    before: Picture | None = None
    for picture in pictures:
        packed.append(packer.compress((picture if before is None else picture ^ before).tobytes()))
        before = picture
    return b"".join(packed) + packer.flush()


def read_pictures(path: Path, shape: tuple[int, ...]) -> Picture:
    most = CHUNK_FRAMES * int(np.prod(shape))
    unpacker = zlib.decompressobj()
    with path.open("rb") as file:
        raw = unpacker.decompress(file.read(2 * most), most + 1)
    if not unpacker.eof:
        raise ValueError("it does not end where a chunk should")
    pictures = np.frombuffer(bytearray(raw), np.uint8).reshape(-1, *shape)
    for before, picture in itertools.pairwise(pictures):
        picture ^= before
    return pictures


def claim_folder(folder: Path) -> None:
    with writing_to(folder):
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise BadInput(f"{folder} is not empty. Record into a new folder.")


class Recorder:
    """Compresses and writes on a thread of its own, so that play does not wait for the disk.

    If the disk fails, play goes on without it, and `close` raises.
    """

    def __init__(self, folder: Path, header: Header) -> None:
        claim_folder(folder)
        write_json(folder / HEADER, header)
        self._folder, self._failure = folder, ""
        self._queue: queue.Queue[tuple[Picture, RecordedStep] | None] = queue.Queue(maxsize=5 * CHUNK_FRAMES)
        self._writer = threading.Thread(target=self._write, daemon=True)
        self._writer.start()

    def add(self, picture: Picture, step: RecordedStep) -> None:
        self._queue.put((picture, step))

    def close(self) -> None:
        self._queue.put(None)
        self._writer.join()
        if self._failure:
            raise WriteFailed(self._failure)

    def _write(self) -> None:
        entries = iter(self._queue.get, None)
        try:
            for number in itertools.count():
                if not self._write_chunk(number, itertools.islice(entries, CHUNK_FRAMES)):
                    return
        except (BadInput, WriteFailed) as error:
            cause = getattr(error.__cause__, "strerror", None) or error
            self._failure = (
                f"Recording into {self._folder} stopped after {number * CHUNK_FRAMES:,} pictures: {cause}. "
                "Those can be replayed. Make room before you record again."
            )
            log.warning("%s", self._failure)
            for _ in entries:
                pass

    def _write_chunk(self, number: int, entries: Iterator[tuple[Picture, RecordedStep]]) -> bool:
        steps = []

        def pictures() -> Iterator[Picture]:  # They are packed as they come, which spreads the work evenly.
            for picture, step in entries:
                steps.append(step)
                yield picture

        packed = pack_pictures(pictures())
        if steps:
            # The steps are written first, so that a whole chunk proves that its steps are there.
            lines, chunk = msgspec.json.Encoder().encode_lines(steps), _chunk_path(self._folder, number)
            with appending(self._folder / STEPS, lines), replacing(chunk) as file:
                file.write(packed)
        return bool(steps)


class Recording:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        header = read_struct(folder / HEADER, "recording's header", VERSION, Header)
        params = {
            name: value
            for name, value in header.params.items()
            if not is_retired(header.agent, name, header.edition)
        }
        self.header = msgspec.structs.replace(header, params=params)
        width, height = find_edition(self.header.edition).size
        self._shape = (height, width, 3)

    @contextmanager
    def _reading(self, chunk: int) -> Iterator[None]:
        try:
            yield
        except _DAMAGE as error:
            name = _chunk_path(self.folder, chunk).name
            raise BadInput(
                f"The recording {self.folder} is damaged at {name} or its steps: {error}."
            ) from error
        except OSError as error:
            raise BadInput(
                f"The recording is incomplete: cannot read {error.filename} ({error.strerror})."
            ) from error

    def _chunks(self) -> int:
        return sum(1 for _ in self.folder.glob("frames-*.zlib"))

    def __iter__(self) -> Iterator[tuple[Picture, RecordedStep]]:
        """Yield each picture and step, up to the last whole chunk. Damage before that is an error."""
        chunks = self._chunks()
        with self._reading(0):
            lines = (self.folder / STEPS).open("rb")
        with lines:
            for number in range(max(chunks, 1)):
                with self._reading(number):
                    try:
                        pictures = read_pictures(_chunk_path(self.folder, number), self._shape)
                        steps = [_read_step(lines) for _ in pictures]
                    except _DAMAGE:
                        if number == 0 or number < chunks - 1:
                            raise
                        log.warning("The recording was cut off; its last chunk is left out.")
                        return
                yield from zip(pictures, steps, strict=True)

    def steps(self) -> list[RecordedStep]:
        """Return the steps up to any damage. This is quick, as it reads only the last chunk's pictures."""
        steps: list[RecordedStep] = []
        last = self._chunks() - 1
        with self._reading(0), (self.folder / STEPS).open("rb") as lines, suppress(BadInput, *_DAMAGE):
            for number in range(last + 1):
                steps += [
                    _read_step(lines)
                    for _ in range(CHUNK_FRAMES if number < last else len(self.pictures(last)))
                ]
        return steps

    def pictures(self, chunk: int) -> Picture:
        with self._reading(chunk):
            return read_pictures(_chunk_path(self.folder, chunk), self._shape)

    def first_picture(self, chunk: int) -> Picture:
        size = int(np.prod(self._shape))
        with self._reading(chunk), _chunk_path(self.folder, chunk).open("rb") as file:
            raw = zlib.decompressobj().decompress(file.read(2 * size), size)
            return np.frombuffer(bytearray(raw), np.uint8).reshape(self._shape)
