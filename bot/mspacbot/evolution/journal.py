"""A journal is a file of JSON lines that only grows. A run keeps its games and generations in them."""

import logging
import os
import re
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Generic, TypeVar

import msgspec

from mspacbot.errors import BadInput
from mspacbot.files.writing import appending, keep_copy, replacing, writing_to
from mspacbot.loop import End

Count = Annotated[int, msgspec.Meta(ge=0)]
Line = TypeVar("Line")
_LINE_START = b'{"generation"'

log = logging.getLogger(__name__)


class Entry(msgspec.Struct, frozen=True, omit_defaults=True):
    """A finished game."""

    generation: Count
    candidate: Count
    game: Count
    seed: int
    score: int
    level: int
    frames: int
    end: End
    fitness: int | float
    checksum: str | None = None
    """A checksum of the parameters and code that played it. The game is reused only if that matches."""


def checksum_of(params: Mapping[str, object], code: object) -> str:
    """Return a checksum. Parameters count to seven digits, as another computer may change the later ones."""
    text = ",".join(f"{name}={value:.7g}" for name, value in sorted(params.items()))
    return f"{zlib.crc32(text.encode() + msgspec.json.encode(code, order='sorted')):08x}"


class Journal(Generic[Line]):
    """A line that a crash or a full disk cut short is dropped; any other damage is refused."""

    def __init__(self, path: Path, shape: type[Line]) -> None:
        self._path, self._decoder = path, msgspec.json.Decoder(shape)
        self.lines: list[Line] = []
        self._glued = self._unfinished = False
        with suppress(FileNotFoundError), path.open("rb") as file:
            for number, line in enumerate(file, 1):
                self._unfinished = not line.endswith(b"\n")
                self.lines += self._decode(line.removeprefix(b"\xef\xbb\xbf"), number)

    def _decode(self, line: bytes, number: int) -> list[Line]:
        try:
            return [self._decoder.decode(line)] if line.strip() else []
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            whole = []
            for piece in re.findall(rb"\{[^{}]*\}", line):
                with suppress(msgspec.DecodeError, UnicodeError):
                    whole.append(self._decoder.decode(piece))
            if whole and line.rfind(_LINE_START) > 0:
                self._glued = True
            elif not self._unfinished:
                raise BadInput(f"Line {number} of {self._path} is damaged ({error}). Delete it.") from error
            return whole

    def repair(self) -> None:
        """Mend what a crash or a full disk has left. Call this before adding a line."""
        if self._glued:
            copy = keep_copy(self._path)
            log.warning("%s had lines glued together, and is repaired. The old one is %s.", self._path, copy)
        if self._glued or self._unfinished or not self._path.exists():
            with replacing(self._path) as file:
                file.write(msgspec.json.Encoder().encode_lines(self.lines))
        self._glued = self._unfinished = False

    def add(self, line: Line) -> None:
        with appending(self._path, msgspec.json.encode(line) + b"\n"):
            self.lines.append(line)

    def sync(self) -> None:
        with writing_to(self._path), self._path.open("ab") as file:
            os.fsync(file.fileno())
