"""A virtual X display that only this user can reach."""

import os
import secrets
import shutil
import socket
import struct
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mspacbot.consoles.desktop.guardian import Guardian
from mspacbot.consoles.emulators import WITHOUT_A_WINDOW
from mspacbot.errors import Fault
from mspacbot_calibration.writing import writing_to

_LOCAL_FAMILY = 256


def is_available() -> bool:
    return sys.platform == "linux" and shutil.which("Xvfb") is not None


def _authority(number: str, cookie: bytes) -> bytes:
    fields = (socket.gethostname().encode(), number.encode(), b"MIT-MAGIC-COOKIE-1", cookie)
    return struct.pack(">H", _LOCAL_FAMILY) + b"".join(
        struct.pack(">H", len(field)) + field for field in fields
    )


@contextmanager
def private_display(guardian: Guardian, folder: Path, size: str = "1024x768") -> Iterator[None]:
    """Within, this process and its children use a new display, which the guardian will end."""
    if not is_available():
        raise Fault(
            "A private display needs Xvfb, on Linux. Install it (Debian: apt install xvfb), "
            f"or use {WITHOUT_A_WINDOW}."
        )
    authority, cookie = folder / "Xauthority", secrets.token_bytes(16)
    with writing_to(authority):
        authority.write_bytes(_authority("", cookie))
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{size}x24", "-nolisten", "tcp", "-noreset"]
    server = guardian.start(
        [*command, "-auth", str(authority)], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    )
    assert server.stdout is not None
    with server.stdout:
        number = server.stdout.readline().decode().strip()
    if not number:
        raise Fault(f"Xvfb ended as it started. Run Xvfb by hand to see why, or use {WITHOUT_A_WINDOW}.")
    with writing_to(authority), authority.open("ab") as file:
        file.write(_authority(number, cookie))
    settings = {
        "DISPLAY": f":{number}",
        "XAUTHORITY": str(authority),
        "SDL_VIDEODRIVER": "x11",
        "XDG_SESSION_TYPE": "x11",
    }
    before = {name: os.environ.get(name) for name in settings}
    os.environ.update(settings)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value
