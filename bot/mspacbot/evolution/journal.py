"""A run's folder: its settings, and a line for every finished game."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import filelock
import msgspec

from mspacbot.agents.importing import same_agent
from mspacbot.agents.parameters import Params
from mspacbot.consoles.base import ConsoleSettings
from mspacbot.errors import BadInput
from mspacbot.loop import End
from mspacbot.vocabulary import Fitness, OptimiserName
from mspacbot_calibration.jsonfile import read_struct, write_json

VERSION = 1
SETTINGS, GAMES, FINAL_GAMES, BEST, REPORT = (
    "run.json",
    "games.jsonl",
    "final-games.jsonl",
    "best.json",
    "report.json",
)
_LOCK = ".lock"


class RunSettings(msgspec.Struct, frozen=True, kw_only=True):
    """All that decides a run's course. The number of generations and of workers does not."""

    version: int = VERSION
    agent: str
    optimiser: OptimiserName
    fitness: Fitness
    games: int
    seed: int
    frames: int | None = None
    population: int | None = None
    learning_rate: float | None = None
    anneal: float | None = None
    console: ConsoleSettings
    params: Params
    """Where the run starts from."""


class Entry(msgspec.Struct, frozen=True):
    generation: Annotated[int, msgspec.Meta(ge=0)]
    candidate: int
    game: int
    seed: int
    score: int
    level: int
    frames: int
    end: End
    fitness: float


class Journal:
    """Append-only. A line that a crash cut short is dropped; damage anywhere else is refused."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.fitness: dict[int, dict[tuple[int, int], float]] = {}
        """By generation, and then by candidate and game."""
        path.touch()
        whole = 0
        for entry, whole in self._scan():  # noqa: B007
            self._note(entry)
        os.truncate(path, whole)
        self._file = path.open("ab", buffering=0)

    def _scan(self) -> Iterator[tuple[Entry, int]]:
        decoder, offset = msgspec.json.Decoder(Entry), 0
        with self._path.open("rb") as file:
            for number, line in enumerate(file, 1):
                offset += len(line)
                if line.endswith(b"\n") and line.strip():
                    try:
                        yield decoder.decode(line), offset
                    except (msgspec.DecodeError, UnicodeError) as error:
                        raise BadInput(
                            f"Line {number} of {self._path} is damaged ({error}). Delete that line, "
                            "and its game is played again."
                        ) from error

    def _note(self, entry: Entry) -> None:
        self.fitness.setdefault(entry.generation, {})[entry.candidate, entry.game] = entry.fitness

    def entries(self) -> Iterator[Entry]:
        return (entry for entry, _ in self._scan())

    def add(self, entry: Entry) -> None:
        self._file.write(msgspec.json.encode(entry) + b"\n")
        self._note(entry)

    def sync(self) -> None:
        os.fsync(self._file.fileno())

    def close(self) -> None:
        self._file.close()


def _flat(settings: RunSettings) -> dict[str, Any]:
    values: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(settings))
    values |= values.pop("console")
    # Where the window is, and which copy of the one cartridge runs, do not change the game.
    return {
        name: value
        for name, value in values.items()
        if name not in ("private", "rom", "title", "region", "profile")
    }


def _check_same(folder: Path, settings: RunSettings) -> None:
    saved = _flat(read_struct(folder / SETTINGS, "run's settings file", VERSION, RunSettings))
    for name, value in _flat(settings).items():
        if not (same_agent(value, saved[name]) if name == "agent" else value == saved[name]):
            was = (
                "other values"
                if name == "params"
                else f"{'no value' if saved[name] is None else saved[name]}"
            )
            raise BadInput(
                f"The run in {folder} was started with {was} for --{name.replace('_', '-')}. "
                "Give the same settings to resume it, or choose a new folder."
            )


@contextmanager
def claim_run(folder: Path, settings: RunSettings) -> Iterator[None]:
    """Start a run in `folder` or resume it, with no other process doing so."""
    lock = filelock.FileLock(folder / _LOCK, blocking=False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        names = {path.name for path in folder.iterdir() if not path.name.startswith(".")}
        if SETTINGS not in names and names - {f"{SETTINGS}.part"}:
            raise BadInput(f"{folder} holds other files, and no {SETTINGS}. Choose a new or empty folder.")
        lock.acquire()
    except filelock.Timeout as error:
        raise BadInput(
            f"Another process is running in {folder}. Stop it, or choose another folder."
        ) from error
    except OSError as error:
        raise BadInput(f"Cannot keep a run in {folder}: {error.strerror}. Choose another folder.") from error
    try:
        if (folder / SETTINGS).exists():
            _check_same(folder, settings)
        else:
            write_json(folder / SETTINGS, settings)
        yield
    finally:
        lock.release()
