"""Open the console that the settings ask for."""

from contextlib import AbstractContextManager
from pkgutil import resolve_name

from mspacbot.consoles.base import Console, ConsoleSettings


def open_console(settings: ConsoleSettings, leave_focus: bool = False) -> AbstractContextManager[Console]:
    """With `leave_focus`, a window does not take the focus."""
    if (emulator := settings.row) and not settings.windowed:
        opened: AbstractContextManager[Console] = resolve_name(emulator.code)(settings)
        return opened
    from mspacbot.consoles.desktop.session import open_window

    return open_window(settings, leave_focus)
