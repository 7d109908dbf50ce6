"""Which versions play a game."""

import os
import re
import subprocess
import sys
import tempfile
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from mspacbot.consoles.base import ConsoleSettings
from mspacbot.consoles.emulators import find_program


def versions_of(console: ConsoleSettings) -> dict[str, str]:
    """Of mspacbot and of the emulator, if that is known and tells."""
    versions, emulator = {"mspacbot": version("mspacbot")}, console.row
    if emulator and emulator.program in ("", sys.executable):
        versions[emulator.version_from] = version(emulator.version_from)
    elif emulator and emulator.version_from:
        with tempfile.TemporaryDirectory() as folder, suppress(subprocess.TimeoutExpired):
            arguments = [word.format(folder=folder) for word in emulator.version_from.split()]
            said = subprocess.run(
                [find_program(emulator.program), *arguments],
                capture_output=True,
                timeout=20,
                cwd=folder,
                env=os.environ | emulator.own_home(Path(folder)),
            )
            if found := re.search(rb"\d+(\.\d+)+", said.stdout):
                versions[emulator.program] = found[0].decode()
    return versions
