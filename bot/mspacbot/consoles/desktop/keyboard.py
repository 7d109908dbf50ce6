"""Key presses that go to one window or nowhere."""

import _thread
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from mspacbot.consoles.desktop.guardian import Guardian
from mspacbot.consoles.desktop.windows import Window, Windows

TAP_SECONDS = 0.15  # emulators miss a shorter press


class Keyboard:
    """Keys are named as in pynput's `Key`, or by a letter or a digit."""

    def __init__(self, windows: Windows, window: Window, guardian: Guardian) -> None:
        from pynput.keyboard import Controller, Key, KeyCode  # the import itself needs a display

        self._controller = Controller()
        # By code, and not by character: X11 would send that as a made-up event, which emulators ignore.
        self._key: Callable[[str], Any] = lambda name: (
            KeyCode.from_vk(windows.key_code(name)) if len(name) == 1 else Key[name].value
        )
        self._has_focus, self._guardian = partial(windows.has_focus, window), guardian
        self._held: str | None = None
        self._used: dict[str, Any] = {}

    def hold(self, name: str | None) -> None:
        """Have this key down and no other. Keys follow the focus, so without it none is pressed."""
        if name == self._held:
            return
        if self._held:
            self._controller.release(self._used[self._held])
            self._held = None
        if name and name not in self._used:
            self._used[name] = self._key(name)
            self._guardian.release_later([key.vk for key in self._used.values()])
        if name and self._has_focus():
            self._held = name
            self._controller.press(self._used[name])

    def tap(self, name: str) -> None:
        self.hold(name)
        release_at = time.monotonic() + TAP_SECONDS
        while time.monotonic() < release_at and self._has_focus():
            time.sleep(0.01)
        self.hold(None)
        time.sleep(TAP_SECONDS)

    def close(self) -> None:
        with suppress(Exception):  # the display may have gone, and its keys with it
            self.hold(None)
            self._guardian.release_later([])
        del self._controller  # pynput closes its connection only then, and needs the display to be there


def listen_for_stop_key(name: str) -> None:
    """From now on this key does what Ctrl-C does, whichever window has the focus."""
    with suppress(ImportError):  # no display answers, which is reported when the game is looked for
        from pynput.keyboard import Key, KeyCode, Listener

        stop = KeyCode.from_char(name) if len(name) == 1 else Key[name]

        def on_press(key: object) -> None:
            if key == stop:
                _thread.interrupt_main()

        def listen() -> None:
            with suppress(Exception):  # the display has closed, which the console reports
                Listener(on_press).run()

        threading.Thread(target=listen, daemon=True).start()
