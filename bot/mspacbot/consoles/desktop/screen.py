"""Screen capture."""

import cv2
import mss
import numpy as np

from mspacbot.errors import Fault
from mspacbot.model import Picture
from mspacbot_calibration import Calibration, GameNotFound, Viewport, atari, calibrate
from mspacbot_calibration.viewport import Box, Sampler


class Screen:
    def __init__(self) -> None:
        try:
            self._capture = mss.MSS()
        except mss.ScreenShotError as error:
            raise Fault(
                f"Cannot capture the screen ({error}). Use --private or --emulator headless."
            ) from error
        whole = self._capture.monitors[0]
        self.box = Box(whole["left"], whole["top"], whole["width"], whole["height"])
        self._sampler: tuple[object, Sampler] | None = None

    def _grab(self, box: Box) -> Picture:
        """BGRA, which may have more pixels than were asked for."""
        return np.asarray(self._capture.grab(box._asdict()))

    def locate(self, within: Box | None = None) -> Calibration:
        """Calibrate on part of the desktop. The viewport is in the desktop's coordinates."""
        box = (within or self.box).clipped_to(self.box)
        if not box.area:
            raise GameNotFound(
                f"That place is off the screen, which is {','.join(map(str, self.box))} (X,Y,W,H)."
            )
        shot = np.asarray(cv2.cvtColor(self._grab(box), cv2.COLOR_BGRA2RGB), np.uint8)
        found = calibrate(shot)
        return Calibration(
            found.edition, found.viewport.placed(box.left, box.top, box.width / shot.shape[1]), found.colours
        )

    def picture(self, viewport: Viewport) -> Picture | None:
        """The native picture, or None if a part that matters is off the screen."""
        box = viewport.box.clipped_to(self.box)
        # Nothing is drawn in the lowest rows.
        needed = Viewport(viewport.x + 1, viewport.y + 1, viewport.width - 2, viewport.height * 0.925).box
        if needed.clipped_to(box) != needed:
            return None
        shot = self._grab(box)
        if self._sampler is None or self._sampler[0] != (viewport, shot.shape):
            scale = shot.shape[1] / box.width
            inside = viewport.placed(-box.left * scale, -box.top * scale, scale)
            self._sampler = (viewport, shot.shape), Sampler(inside, atari.SIZE)
        return np.asarray(cv2.cvtColor(self._sampler[1](shot), cv2.COLOR_BGRA2RGB), np.uint8)

    def is_dark(self, box: Box) -> bool:
        """Whether nearly all of `box` is black, as the game is between plays."""
        box = box.clipped_to(self.box)
        return bool(box.area and np.mean(self._grab(box)[..., :3].max(axis=2) < 40) > 0.9)

    def close(self) -> None:
        self._capture.close()
