"""Which versions play a game."""

import re
import subprocess
import sys
import tempfile
from contextlib import suppress
from importlib.metadata import version

from mspacbot.consoles.base import ConsoleSettings
from mspacbot.consoles.emulators import find_program


def versions_of(console: ConsoleSettings) -> dict[str, str]:
    """Of mspacbot and of the emulator, if that is known and tells."""
    versions, emulator = {"mspacbot": version("mspacbot")}, console.row
    if emulator and emulator.program in ("", sys.executable):
        versions[emulator.version_from] = version(emulator.version_from)
    elif emulator:
        with tempfile.TemporaryDirectory() as folder, suppress(subprocess.TimeoutExpired):
            arguments = [word.format(folder=folder) for word in emulator.version_from.split()]
            said = subprocess.run(
                [find_program(emulator.program), *arguments], capture_output=True, timeout=20, cwd=folder
            )
            if found := re.search(rb"\d+(\.\d+)+", said.stdout):
                versions[emulator.program] = found[0].decode()
    return versions
