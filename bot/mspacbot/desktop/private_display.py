"""A virtual X display that only this user can reach."""

import os
import secrets
import shutil
import socket
import struct
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from mspacbot.desktop import visible_display
from mspacbot.desktop.advice import WITHOUT_A_WINDOW
from mspacbot.errors import Fault
from mspacbot.files.writing import writing_to

_LOCAL_FAMILY = 256


def is_available() -> bool:
    return sys.platform == "linux" and shutil.which("Xvfb") is not None


def _server_command(size: str, visible: bool) -> list[str]:
    if sys.platform != "linux":
        raise Fault(f"A private display exists only on Linux. Play in one window, or use {WITHOUT_A_WINDOW}.")
    if visible:
        return visible_display.command()
    if not is_available():
        raise Fault(
            f"A private display needs Xvfb. Install it (Debian: apt install xvfb), or use {WITHOUT_A_WINDOW}."
        )
    return ["Xvfb", "-screen", "0", f"{size}x24"]


def _authority(number: str, cookie: bytes) -> bytes:
    fields = (socket.gethostname().encode(), number.encode(), b"MIT-MAGIC-COOKIE-1", cookie)
    return struct.pack(">H", _LOCAL_FAMILY) + b"".join(
        struct.pack(">H", len(field)) + field for field in fields
    )


@contextmanager
def private_display(
    start: Callable[..., subprocess.Popen[bytes]], folder: Path, size: str = "1024x768", visible: bool = False
) -> Iterator[None]:
    """Make this process and its children use a new display for a while. `start` launches its server."""
    command = [*_server_command(size, visible), "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
    authority, cookie = folder / "Xauthority", secrets.token_bytes(16)
    with writing_to(authority):
        authority.write_bytes(_authority("", cookie))
    with visible_display.keeping_focus() if visible else nullcontext():
        server = start(
            [*command, "-auth", str(authority)],
            env=visible_display.environment(),
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        assert server.stdout is not None
        with server.stdout:
            number = server.stdout.readline().decode().strip()
    if not number:
        raise Fault(
            f"{command[0]} ended as it started. Run it by hand to see why, or use {WITHOUT_A_WINDOW}."
        )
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
        if visible:
            visible_display.settle(command[0])
        yield
    finally:
        for name, value in before.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value
