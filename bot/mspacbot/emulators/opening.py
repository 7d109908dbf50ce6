"""Open the connection that the settings ask for."""

from contextlib import AbstractContextManager, nullcontext

from mspacbot.emulators.connection import ConnectionSettings, GameConnection
from mspacbot.emulators.headless import HeadlessConnection
from mspacbot.emulators.program import open_program
from mspacbot.emulators.simulated import SimulatedConnection
from mspacbot.emulators.window_opening import open_window


def open_connection(
    settings: ConnectionSettings, leave_focus: bool = False, searches: bool = False
) -> AbstractContextManager[GameConnection]:
    """With `leave_focus`, a window does not take the focus. `searches` tells the simulator when to ask."""
    if settings.simulated:
        return nullcontext(SimulatedConnection(settings, searches))
    if settings.windowed:
        return open_window(settings, leave_focus)
    if settings.program or (settings.launched and settings.launched.program):
        return open_program(settings)
    return nullcontext(HeadlessConnection(settings))
