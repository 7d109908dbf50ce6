"""Send key events without checking the focus. The watchdog imports this, so it imports little."""

import sys
import time
from contextlib import suppress
from typing import Any

from mspacbot.errors import BadInput

Key = str | int
"""A name in pynput's `Key`, or a code that `Windows.key_code` gave."""


def _in_pynput(key: Key) -> Any:
    from pynput import keyboard  # The import itself needs a display.

    # A name holds more than its code: on Windows, an arrow's code alone is the key of the numeric pad.
    return keyboard.Key[key].value if isinstance(key, str) else keyboard.KeyCode.from_vk(key)


class SystemKeys:
    """Sends keys on Windows and macOS, to whichever window has the focus."""

    def __init__(self) -> None:
        from pynput.keyboard import Controller

        self._controller = Controller()

    def keycode(self, key: Key) -> Key:
        """Return the key unchanged, since pynput learns more from a name than from its code."""
        return key

    def send(self, key: Key, *, down: bool) -> None:
        self._controller.touch(_in_pynput(key), down)

    def close(self) -> None:
        """Nothing is held open."""


class X11Keys:
    """Sends keys on X11 by their codes. pynput sends only symbols there, which depend on the layout."""

    def __init__(self) -> None:
        from Xlib import display

        self._display = display.Display()
        self._display.set_error_handler(lambda *_: None)  # The window may close at any moment.
        self._repeating = int.from_bytes(self._display.get_keyboard_control().auto_repeats, "little")

    def keycode(self, key: Key) -> int:
        """Return the key's code, or raise `BadInput` if the layout has no key of that name."""
        if isinstance(key, int):
            return key
        if not (code := int(self._display.keysym_to_keycode(_in_pynput(key).vk))):
            raise BadInput(f"This keyboard layout has no {key} key. Choose another key.")
        return code

    def send(self, key: Key, *, down: bool) -> None:
        """Press or release a key, without the auto-repeat that would follow the focus into another window.

        The server decides about repeating as the key goes down, so the user's setting is restored at once.
        """
        from Xlib import X

        code = self.keycode(key)
        repeats = down and self._repeating >> code & 1
        if repeats:
            self._display.change_keyboard_control(key=code, auto_repeat_mode=X.AutoRepeatModeOff)
        self._display.xtest_fake_input(X.KeyPress if down else X.KeyRelease, code)
        if repeats:
            self._display.change_keyboard_control(key=code, auto_repeat_mode=X.AutoRepeatModeOn)
        self._display.sync()

    def close(self) -> None:
        with suppress(Exception):  # The display may have gone.
            self._display.close()


class AddressedKeys(X11Keys):
    """Sends keys to one X window, so that they can never reach another.

    XWayland may hand a keyboard's events to the compositor, or keep them until a person has allowed that.
    They would then reach whichever window has the focus by that time.
    """

    def __init__(self, window_id: int) -> None:
        super().__init__()
        self._window = self._display.create_resource_object("window", window_id)

    def send(self, key: Key, *, down: bool) -> None:
        from Xlib import X
        from Xlib.protocol import event

        message = (event.KeyPress if down else event.KeyRelease)(
            detail=self.keycode(key),
            time=int(time.monotonic() * 1000) % 2**32,  # SDL tells repeats by this time.
            root=self._display.screen().root,
            window=self._window,
            child=X.NONE,
            same_screen=True,
            **dict.fromkeys(("root_x", "root_y", "event_x", "event_y", "state"), 0),
        )
        self._window.send_event(message, event_mask=X.KeyPressMask | X.KeyReleaseMask)
        self._display.sync()


def open_keys(address: int | None) -> SystemKeys | X11Keys:
    if address is not None:
        return AddressedKeys(address)
    return X11Keys() if sys.platform == "linux" else SystemKeys()
