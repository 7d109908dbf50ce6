"""A line for every finished game, so that a run can be resumed."""

import itertools
import logging
import os
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import msgspec

from mspacbot.agents.parameters import Params
from mspacbot.errors import BadInput
from mspacbot.loop import End
from mspacbot_calibration.writing import appending, replacing, writing_to

Count = Annotated[int, msgspec.Meta(ge=0)]
_ENTRY_START = b'{"generation"'

log = logging.getLogger(__name__)


class Entry(msgspec.Struct, frozen=True, omit_defaults=True):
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
    """Of the parameters that played it. Runs of version 1 have none."""


def checksum_of(params: Params) -> str:
    """To fewer digits than another computer's arithmetic would change."""
    text = ",".join(f"{name}={value:.7g}" for name, value in sorted(params.items()))
    return f"{zlib.crc32(text.encode()):08x}"


def _whole_entries(line: bytes) -> Iterator[Entry]:
    for piece in re.findall(rb"\{[^{}]*\}", line):
        with suppress(msgspec.DecodeError, UnicodeError):
            yield msgspec.json.decode(piece, type=Entry)


class Journal:
    """What a crash or a full disk cut short is dropped; any other damage is refused."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.games: dict[int, dict[tuple[int, int], Entry]] = {}
        """By generation, and then by candidate and game."""
        self._glued = self._unfinished = False
        with suppress(FileNotFoundError), path.open("rb") as file:
            for number, line in enumerate(file, 1):
                self._unfinished = not line.endswith(b"\n")
                for entry in self._entries_in(line.removeprefix(b"\xef\xbb\xbf"), number):
                    self._note(entry)

    def _entries_in(self, line: bytes, number: int) -> list[Entry]:
        try:
            return [msgspec.json.decode(line, type=Entry)] if line.strip() else []
        except (msgspec.DecodeError, UnicodeError) as error:
            whole = list(_whole_entries(line))
            if whole and line.rfind(_ENTRY_START) > 0:
                self._glued = True
            elif not self._unfinished:
                raise BadInput(
                    f"Line {number} of {self._path} is damaged ({error}). Delete that line, "
                    "and its game is played again."
                ) from error
            return whole

    def _note(self, entry: Entry) -> None:
        self.games.setdefault(entry.generation, {})[entry.candidate, entry.game] = entry

    def entries(self) -> Iterator[Entry]:
        return (entry for generation in self.games.values() for entry in generation.values())

    def repair(self) -> None:
        """Call this before adding to it."""
        if self._glued:
            copy = self._keep_copy()
            log.warning(
                "%s had lines glued together, as by a full disk. It is repaired; the old one is %s.",
                self._path,
                copy,
            )
        if self._glued or self._unfinished:
            self._rewrite()
        with appending(self._path, b""):
            self._glued = self._unfinished = False

    def set_aside(self, is_doubtful: Callable[[Entry], bool], reason: str) -> None:
        if doubtful := [entry for entry in self.entries() if is_doubtful(entry)]:
            copy = self._keep_copy()
            for entry in doubtful:
                del self.games[entry.generation][entry.candidate, entry.game]
            self._rewrite()
            log.warning(
                "%s Games set aside, to be played again: %d. The old journal is %s.",
                reason,
                len(doubtful),
                copy,
            )

    def _keep_copy(self) -> Path:
        names = (self._path.with_name(f"{self._path.name}.{number}.bak") for number in itertools.count(1))
        with replacing(copy := next(name for name in names if not name.exists())) as file:
            file.write(self._path.read_bytes())
        return copy

    def _rewrite(self) -> None:
        with replacing(self._path) as file:
            file.write(msgspec.json.Encoder().encode_lines(self.entries()))

    def add(self, entry: Entry) -> None:
        with appending(self._path, msgspec.json.encode(entry) + b"\n"):
            self._note(entry)

    def sync(self) -> None:
        with writing_to(self._path), self._path.open("ab") as file:
            os.fsync(file.fileno())
