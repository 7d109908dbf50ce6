"""A Wayland desktop of our own, on headless sway. For tests."""

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from PIL import Image

from harness.x_desktop import Desktop
from mspacbot.desktop.xwayland import XwaylandWindows
from mspacbot.keys.watchdog import Watchdog
from mspacbot.model import Picture

_NOBODY = 65534
_SETTINGS = """
output HEADLESS-1 resolution 1280x800
xwayland force
focus_follows_mouse no
for_window [title=".*"] floating enable
exec xhost +si:localuser:root && env > session.part && mv session.part session
"""
_HEADLESS = {"WLR_BACKENDS": "headless", "WLR_RENDERER": "pixman", "WLR_LIBINPUT_NO_DEVICES": "1"}


class WaylandDesktop(Desktop):
    def tell(self, order: str) -> bool:
        """Give sway a command, such as `[title=Stella] focus`, and return whether it could obey."""
        return subprocess.run(["swaymsg", "-q", order], stderr=subprocess.DEVNULL).returncode == 0

    def screenshot(self) -> Picture:
        """What the person sees, native windows included."""
        subprocess.run(["grim", "-t", "ppm", shot := self._folder / "seen.ppm"], check=True)
        with Image.open(shot) as image:
            return np.asarray(image)

    def start_key_logger(self) -> Path:
        """A native window titled wev, which writes each event to this file."""
        with (log := self._folder / "events.txt").open("w") as file:
            self._watchdog.start(["stdbuf", "-oL", "wev"], stdout=file)
        return log


def _start_sway(watchdog: Watchdog, folder: Path) -> dict[str, str]:
    """Returns the variables by which its programs find it."""
    (folder / "settings").write_text(_SETTINGS)
    user: dict[str, Any] = {}
    if os.geteuid() == 0:  # sway refuses root
        shutil.chown(folder, _NOBODY)
        user = {"user": _NOBODY, "group": _NOBODY, "extra_groups": []}
        # Or its owner would be that user, which the next X server to start would not accept.
        Path("/tmp/.X11-unix").mkdir(exist_ok=True)
        Path("/tmp/.X11-unix").chmod(0o1777)
    places = {"PATH": os.defpath, "HOME": str(folder), "XDG_RUNTIME_DIR": str(folder)}
    with (log := folder / "sway.txt").open("w") as file:
        sway = watchdog.start(
            ["sway", "-c", "settings"], cwd=folder, env=_HEADLESS | places, stdout=file, stderr=file, **user
        )
    deadline = time.monotonic() + 60
    while not (folder / "session").exists():
        if sway.poll() is not None or time.monotonic() > deadline:
            raise RuntimeError(f"sway did not start: {log.read_text()}")
        time.sleep(0.02)
    session = dict(line.partition("=")[::2] for line in (folder / "session").read_text().splitlines())
    return {name: session[name] for name in ("DISPLAY", "WAYLAND_DISPLAY", "SWAYSOCK", "XDG_RUNTIME_DIR")}


@contextmanager
def open_wayland_desktop() -> Iterator[WaylandDesktop]:
    """Open a Wayland desktop and name it in the environment. Like sway, this sets no session type."""
    with (
        tempfile.TemporaryDirectory() as folder,
        Watchdog() as watchdog,
        patch.dict(os.environ, _start_sway(watchdog, Path(folder))),
    ):
        for name in ("XDG_SESSION_TYPE", "SDL_VIDEODRIVER"):
            os.environ.pop(name, None)
        with closing(XwaylandWindows()) as windows:
            yield WaylandDesktop(watchdog, Path(folder), windows)
