"""Screen capture."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import cv2
import mss
import numpy as np
from numpy.typing import NDArray

from mspacbot.desktop.advice import WITHOUT_THE_DESKTOP
from mspacbot.desktop.windows import Window, is_wayland
from mspacbot.editions.edition import Edition
from mspacbot.errors import Fault, GameLost
from mspacbot.model import Picture
from mspacbot_calibration import Calibration, GameNotFound, Viewport, calibrate
from mspacbot_calibration.viewport import Box, Sampler


def _open_capture() -> Any:
    if not is_wayland():
        return mss.MSS()
    from mspacbot.desktop.xwayland import XwaylandCapture

    return XwaylandCapture()


class Screen:
    def __init__(self, edition: str | None = None, black_hint: str = "") -> None:
        """Looks only for `edition`, if one is given."""
        self._edition, self._black_hint = edition, black_hint
        try:
            self._capture = _open_capture()
        except mss.ScreenShotError as error:
            raise Fault(f"Cannot capture the screen ({error}). Use {WITHOUT_THE_DESKTOP}.") from error
        whole = self._capture.monitors[0]
        self.box = Box(whole["left"], whole["top"], whole["width"], whole["height"])
        self._sampler: tuple[object, Sampler] | None = None

    def follow(self, window: Window) -> None:
        """Capture only this window from now on, on a system where windows are captured one by one."""
        if hasattr(self._capture, "only"):
            self._capture.only = window

    def _grab(self, box: Box) -> Picture:
        """Return the box in BGRA. On a scaled display it has more pixels than were asked for."""
        try:
            return np.asarray(self._capture.grab(box._asdict()))
        except (mss.ScreenShotError, AssertionError) as error:  # mss asserts if the display has closed.
            raise GameLost(f"The screen can no longer be captured ({error}).") from error

    def screenshot(self, box: Box) -> Picture:
        return np.asarray(cv2.cvtColor(self._grab(box), cv2.COLOR_BGRA2RGB), np.uint8)

    def locate(self, within: Box | None = None) -> Calibration:
        """Calibrate on part of the desktop. The viewport is in the desktop's coordinates."""
        box = (within or self.box).clipped_to(self.box)
        if not box.area:
            raise GameNotFound(
                f"That place is off the screen, which is {','.join(map(str, self.box))} (X,Y,W,H)."
            )
        shot = self.screenshot(box)
        if not shot.any():
            raise GameNotFound(f"No Ms. Pac-Man is in view: the capture is all black. {self._black_hint}")
        found = calibrate(shot, self._edition)
        return replace(found, viewport=found.viewport.placed(box.left, box.top, box.width / shot.shape[1]))

    def picture(self, viewport: Viewport, edition: Edition) -> Picture | None:
        """Return the native picture, or None if a part that matters is off the screen."""
        box = viewport.box.clipped_to(self.box)
        drawn = viewport.height * edition.drawn_rows / edition.size[1]
        needed = Viewport(viewport.x + 1, viewport.y + 1, viewport.width - 2, drawn - 2).box
        if needed.clipped_to(box) != needed:
            return None
        shot = self._grab(box)
        if self._sampler is None or self._sampler[0] != (viewport, shot.shape):
            scale = shot.shape[1] / box.width
            inside = viewport.placed(-box.left * scale, -box.top * scale, scale)
            self._sampler = (viewport, shot.shape), Sampler(inside, edition.size)
        return np.asarray(cv2.cvtColor(self._sampler[1](shot), cv2.COLOR_BGRA2RGB), np.uint8)

    def is_largely_black(self, box: Box) -> bool:
        """Return whether the box is as black as a game between plays. Even a dark theme is less black."""
        box = box.clipped_to(self.box)
        return bool(box.area and np.mean(self._grab(box)[..., :3].max(axis=2) < 16) > 0.2)

    def usual_colour(self, box: Box) -> NDArray[np.float64]:
        return np.asarray(np.median(self._grab(box.clipped_to(self.box))[..., 2::-1], axis=(0, 1)))

    def close(self) -> None:
        with suppress(mss.ScreenShotError):  # The display may have gone.
            self._capture.close()
