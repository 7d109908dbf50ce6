"""XWayland, through which a Wayland desktop shows X11 programs. It has their windows, and no screen."""

from contextlib import suppress

import numpy as np
from Xlib import X, error

from mspacbot.desktop.advice import XWAYLAND_HINT
from mspacbot.desktop.windows import Window, WindowGone
from mspacbot.desktop.x11 import X11Windows, while_connected
from mspacbot.model import Picture
from mspacbot_calibration.viewport import Box


class XwaylandWindows(X11Windows):
    keys_hint = "Check the emulator's key settings. If it ignores programs' keys, use `play --emulator NAME`."
    capture_hint = XWAYLAND_HINT
    keys_follow_pointer = False  # The pointer's last X window need not have the focus.

    def missing_permissions(self) -> list[str]:
        return []

    def desktop(self) -> Box:
        size = self._root.get_geometry()
        return Box(0, 0, size.width, size.height)

    @while_connected()
    def paint(self, window: Window, picture: Picture, box: Box) -> None:
        """Draw the window where it falls in `picture`, which shows `box` of the desktop, as BGRA."""
        with suppress(WindowGone, error.XError):  # The next frame shows that the window has closed or shrunk.
            if (place := self.box(window)) and (part := box.clipped_to(place)).area:
                handle = self._display.create_resource_object("window", window.id)
                within = part.left - place.left, part.top - place.top, part.width, part.height
                pixels = np.frombuffer(handle.get_image(*within, X.ZPixmap, 0xFFFFFFFF).data, np.uint8)
                if pixels.size == 4 * part.area:
                    left, top = part.left - box.left, part.top - box.top
                    shown = picture[top : top + part.height, left : left + part.width]
                    shown[:] = pixels.reshape(shown.shape)


class XwaylandCapture:
    """Captures the desktop as it would look with only its X windows. mss would get only black."""

    def __init__(self) -> None:
        self._windows = XwaylandWindows()
        self.monitors = [self._windows.desktop()._asdict()]
        self.only: Window | None = None

    def grab(self, region: dict[str, int]) -> Picture:
        box = Box(**region)
        picture = np.zeros((box.height, box.width, 4), np.uint8)
        for window in [self.only] if self.only else reversed(self._windows.listed()):
            self._windows.paint(window, picture, box)
        return picture

    def close(self) -> None:
        self._windows.close()
