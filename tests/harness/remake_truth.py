"""The jspacman remake in lock step, with its own state beside each picture. For scripts and tests only."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, TextIO

from mspacbot.emulators.piped import PipedProgram
from mspacbot.keys.watchdog import Watchdog
from mspacbot.model import Picture

ADAPTER = Path(__file__).parents[2] / "scripts/jspacman/adapter.js"

Truth = dict[str, Any]
"""As `truthOf` in the adapter gives it."""


class OpenRemake:
    def __init__(self, program: PipedProgram, truths: TextIO) -> None:
        self._program, self._truths = program, truths

    def step(self, stick: str | None) -> tuple[Picture, Truth]:
        """The first picture needs no stick."""
        return self._program.exchange(stick), json.loads(self._truths.readline())


@contextmanager
def open_remake(folder: Path, seed: int, level: int = 1, *options: str) -> Iterator[OpenRemake]:
    """A game with lives without end, from `level` on. `options` are the adapter's."""
    with Watchdog() as watchdog:
        path = watchdog.temporary_folder() / "truth.jsonl"
        command = ["node", str(ADAPTER), str(folder), "--endless", f"--truth={path}"]
        command += options
        with (
            path.open("w+") as truths,
            closing(
                PipedProgram(command, watchdog, {"MSPACBOT_SEED": str(seed), "MSPACBOT_LEVEL": str(level)})
            ) as program,
        ):
            yield OpenRemake(program, truths)
