"""The connection for any program in lock step: the user's own, or one from the table of emulators."""

import os
import random
import shlex
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

import numpy as np

from mspacbot.editions import EDITIONS
from mspacbot.emulators.connection import ConnectionSettings, Frame, LockStepConnection
from mspacbot.emulators.piped import PipedProgram
from mspacbot.errors import BadInput, Fault
from mspacbot.keys.watchdog import Watchdog
from mspacbot.model import Picture
from mspacbot_calibration import GameNotFound, calibrate
from mspacbot_calibration.viewport import Sampler

_START, _SEED, _LEVEL = "START", "MSPACBOT_SEED", "MSPACBOT_LEVEL"
_PATIENCE_FRAMES = 3600  # The game may take this long to show, and again to start.
_SEARCH_EVERY = 20  # frames
_NO_WINDOW = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}


def _split(command: str) -> list[str] | str:
    """Split a command into words, without a shell. Windows leaves the splitting to the program."""
    try:
        words = command if os.name == "nt" else shlex.split(command)
    except ValueError as error:
        raise BadInput(f"--program cannot be split into words: {error}.") from error
    if not words:
        raise BadInput("--program is empty. Give a command.")
    return words


def edition_of_program(command: str) -> str:
    """Tell the edition from the size of the program's first picture."""
    with Watchdog() as watchdog, closing(PipedProgram(_split(command), watchdog, {_SEED: "0"})) as program:
        size = program.exchange(None).shape[1::-1]
    for edition in EDITIONS.values():
        if edition.size == size:
            return edition.name
    raise BadInput(f"The program's pictures are {size[0]}x{size[1]}, which tells no edition. Give --edition.")


class ProgramConnection(LockStepConnection):
    def __init__(self, settings: ConnectionSettings, watchdog: Watchdog) -> None:
        super().__init__(settings)
        self._watchdog, self._size = watchdog, settings.game.size
        self._program: PipedProgram | None = None

    def _launch(self, seed: int) -> PipedProgram:
        settings = self._settings
        if settings.program is not None:
            environment = {_SEED: str(seed), _LEVEL: str(self.levels.of(seed))}
            return PipedProgram(_split(settings.program), self._watchdog, environment)
        folder = self._watchdog.temporary_folder()
        return PipedProgram(settings.prepare_launch(folder), self._watchdog, _NO_WINDOW, folder)

    def prepare(self, seed: int) -> None:
        super().prepare(seed)
        self.close()  # Each game gets a new process, so that the seed alone decides it.
        self._program, self._rng, self._applied = self._launch(seed), random.Random(seed), self._held
        self._sampler: tuple[object, Sampler] | None = None
        self._frames = self._idle_since = self._idle_at = 0

    def grab(self) -> Frame:
        assert self._program is not None
        arrived = self._arriving()
        # START is never sticky, so that every seed starts the game alike.
        if _START in (arrived, self._applied) or self._rng.random() >= self._settings.sticky:
            self._applied = arrived
        picture = self._program.exchange(self._applied if self._frames else None)
        self._frames += 1
        return Frame(self._native(picture), 1, self.now())

    def _native(self, picture: Picture) -> Picture:
        self._is_native = picture.shape[1::-1] == self._size
        if self._is_native:
            return picture
        if not (self._sampler and self._sampler[0] == picture.shape) and self._frames % _SEARCH_EVERY == 0:
            with suppress(GameNotFound):
                if not (found := calibrate(picture, self.edition)).rough:
                    self._sampler = picture.shape, Sampler(found.viewport, self._size)
        if self._sampler:
            return self._sampler[1](picture)
        return np.full((*self._size[::-1], 3), 128, np.uint8)

    def press_start(self, *, insist: bool = True) -> None:
        self._held = _START
        self._count_idle_frame(f"did not begin a game at {_START}")

    def search(self) -> None:
        if self._sampler is None and not self._is_native:
            self._held = _START  # The game can be found in a larger picture only once it shows a maze.
        self._count_idle_frame(f"does not show the {self.edition} game")

    def _count_idle_frame(self, trouble: str) -> None:
        if self._frames > self._idle_at + _SEARCH_EVERY:
            self._idle_since = self._frames
        self._idle_at = self._frames
        if self._frames > self._idle_since + _PATIENCE_FRAMES:
            assert self._program is not None
            raise Fault(
                f"The program {self._program.name} {trouble}, in {_PATIENCE_FRAMES:,} frames. "
                "Check --edition, and see docs/formats.md."
            )

    def keys_ignored(self, *, always: bool) -> None:
        if always and self._settings.sticky < 0.9:
            raise Fault("The program does not react to the stick. See docs/formats.md.")

    def close(self) -> None:
        if self._program:
            self._program.close()


@contextmanager
def open_program(settings: ConnectionSettings) -> Iterator[ProgramConnection]:
    with Watchdog() as watchdog, closing(ProgramConnection(settings, watchdog)) as connection:
        yield connection
