"""Key presses that go to one window or nowhere."""

from collections.abc import Callable
from contextlib import suppress

from mspacbot.consoles.desktop.guardian import Guardian


class Keyboard:
    """Keys are named as in pynput's `Key`."""

    def __init__(self, has_focus: Callable[[], bool], guardian: Guardian) -> None:
        from pynput.keyboard import Controller, Key  # the import itself needs a display

        self._controller, self._keys = Controller(), Key
        self._has_focus, self._guardian = has_focus, guardian
        self._held: str | None = None
        self._used: list[str] = []

    def hold(self, name: str | None) -> None:
        """Have this key down and no other. Keys follow the focus, so without it none is pressed."""
        if name == self._held:
            return
        if self._held:
            self._controller.release(self._keys[self._held])
            self._held = None
        if name and self._has_focus():
            self._held = name
            if name not in self._used:
                self._used.append(name)
                self._guardian.release_later(self._used)
            self._controller.press(self._keys[name])

    def close(self) -> None:
        with suppress(Exception):  # the display may have gone, and its keys with it
            self.hold(None)
            self._guardian.release_later([])
        del self._controller  # pynput closes its connection only then, and needs the display to be there
