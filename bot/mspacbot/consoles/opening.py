"""Open the console that the settings ask for."""

from collections.abc import Iterator
from contextlib import contextmanager

from mspacbot.consoles.base import Console, ConsoleSettings
from mspacbot.consoles.headless import HeadlessConsole


@contextmanager
def open_console(settings: ConsoleSettings, polite: bool = False) -> Iterator[Console]:
    """With `polite`, a window leaves the focus where it is."""
    if settings.windowed:
        from mspacbot.consoles.desktop.session import open_window

        with open_window(settings, polite) as console:
            yield console
    else:
        yield HeadlessConsole(settings)
