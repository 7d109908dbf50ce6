"""Sends key events, with no thought of the focus. The guardian uses it too, so it imports little."""

import time
from contextlib import suppress
from typing import Any

Key = str | int
"""A name in pynput's `Key`, or a code that `Windows.key_code` gave."""


def _in_pynput(key: Key) -> Any:
    from pynput import keyboard  # the import itself needs a display

    # Never by character, which X11 would send as a made-up event. And a name holds more than its code:
    # on Windows, an arrow's code alone is the key of the numeric pad.
    return keyboard.Key[key].value if isinstance(key, str) else keyboard.KeyCode.from_vk(key)


class SystemKeys:
    """As from the keyboard, to whichever window has the focus."""

    def __init__(self) -> None:
        from pynput.keyboard import Controller

        class Quiet(Controller):  # type: ignore[misc]
            """pynput closes its connection in a finaliser, with a traceback if the display has gone."""

            def __del__(self) -> None:
                with suppress(Exception):
                    super().__del__()

        self._controller = Quiet()

    def send(self, key: Key, *, down: bool) -> None:
        self._controller.touch(_in_pynput(key), down)

    def close(self) -> None:
        del self._controller  # pynput closes its connection only then, and needs the display to be there


class AddressedKeys:
    """To one X window, and so never to another.

    XWayland may hand a keyboard's events to the compositor, or keep them until a person has allowed that.
    They would then reach whichever window has the focus by that time.
    """

    def __init__(self, window_id: int) -> None:
        from Xlib import display

        self._display = display.Display()
        self._display.set_error_handler(lambda *_: None)  # the window may close at any moment
        self._window = self._display.create_resource_object("window", window_id)

    def send(self, key: Key, *, down: bool) -> None:
        from Xlib import X
        from Xlib.protocol import event

        message = (event.KeyPress if down else event.KeyRelease)(
            detail=self._display.keysym_to_keycode(_in_pynput(key).vk),
            time=int(time.monotonic() * 1000) % 2**32,  # the server's clock; SDL tells repeats by it
            root=self._display.screen().root,
            window=self._window,
            child=X.NONE,
            same_screen=True,
            **dict.fromkeys(("root_x", "root_y", "event_x", "event_y", "state"), 0),
        )
        self._window.send_event(message, event_mask=X.KeyPressMask | X.KeyReleaseMask)
        self._display.sync()

    def close(self) -> None:
        with suppress(Exception):  # the display may have gone
            self._display.close()


def open_keys(address: int | None) -> SystemKeys | AddressedKeys:
    return SystemKeys() if address is None else AddressedKeys(address)
