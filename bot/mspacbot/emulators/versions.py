"""Find the versions of the code that plays a game."""

import hashlib
import os
import re
import subprocess
import sys
import tempfile
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from mspacbot.emulators.connection import ConnectionSettings

_PACKAGE = Path(__file__).parents[1]


def _own_version() -> str:
    """Return mspacbot's version with a checksum of its code, which may change between releases too."""
    digest = hashlib.sha256()
    for path in sorted([*_PACKAGE.rglob("*.py"), *_PACKAGE.rglob("*.rules")]):
        digest.update(path.read_bytes())
    return f"{version('mspacbot')}+{digest.hexdigest()[:8]}"


def versions_of(connection: ConnectionSettings) -> dict[str, str]:
    """Return the versions of mspacbot and, if it tells, of the emulator."""
    versions, emulator = {"mspacbot": _own_version()}, connection.launched
    if emulator and emulator.program in ("", sys.executable):
        versions.setdefault(emulator.version_from, version(emulator.version_from))
    elif emulator and emulator.version_from:
        with tempfile.TemporaryDirectory() as folder, suppress(subprocess.TimeoutExpired):
            command = emulator.command(Path(folder), emulator.version_from)
            environment = os.environ | emulator.own_home(Path(folder))
            said = subprocess.run(command, capture_output=True, timeout=20, cwd=folder, env=environment)
            if found := re.search(rb"\d+(\.\d+)+", said.stdout):
                versions[emulator.program] = found[0].decode()
    if connection.core:
        with Path(connection.core).open("rb") as core:
            versions["core"] = hashlib.file_digest(core, "sha256").hexdigest()[:8]
    return versions
