"""Choose this system's back end."""

import sys

from mspacbot.desktop.advice import WITHOUT_THE_DESKTOP, XWAYLAND_HINT
from mspacbot.desktop.windows import Windows, has_display, is_wayland
from mspacbot.errors import Fault


def connect() -> Windows:
    """Connect to this system's windows, or raise `Fault` if they may not be watched or typed in."""
    windows = _for_this_system()
    if missing := windows.missing_permissions():
        raise Fault(" ".join(missing))
    return windows


def _for_this_system() -> Windows:
    if is_wayland() and not has_display():
        raise Fault(f"This desktop has no XWayland (DISPLAY is not set). {XWAYLAND_HINT}")
    if not has_display():
        raise Fault(
            f"There is no display (DISPLAY is not set). Run this on a desktop, or use {WITHOUT_THE_DESKTOP}."
        )
    system = sys.platform  # The variable makes mypy check every branch.
    if system == "win32":
        from mspacbot.desktop.win32 import Win32Windows

        return Win32Windows()
    if system == "darwin":
        from mspacbot.desktop.macos import MacWindows

        return MacWindows()
    from mspacbot.desktop.x11 import X11Windows
    from mspacbot.desktop.xwayland import XwaylandWindows

    return XwaylandWindows() if is_wayland() else X11Windows()
