"""Open the console that the settings ask for."""

from collections.abc import Iterator
from contextlib import contextmanager

from mspacbot.consoles.base import Console, ConsoleSettings
from mspacbot.consoles.headless import HeadlessConsole


@contextmanager
def open_console(settings: ConsoleSettings) -> Iterator[Console]:
    if settings.windowed:
        from mspacbot.consoles.desktop.session import open_window

        with open_window(settings) as console:
            yield console
    else:
        yield HeadlessConsole(settings)
