"""Key presses that go to one window or nowhere."""

import time
from contextlib import suppress

from mspacbot.desktop.windows import Window, Windows, goes_by_place, is_wayland
from mspacbot.errors import BadInput, GameLost
from mspacbot.keys.sending import Key, open_keys
from mspacbot.keys.watchdog import Watchdog

TAP_SECONDS = 0.15  # emulators miss a shorter press
NO_FOCUS = "the game's window does not have the focus"
_RELEASE_SECONDS = 0.1  # for which a system may still report a key as down


class Keyboard:
    """Keys are named as in pynput's `Key`, or by what a US keyboard has in their place."""

    def __init__(self, windows: Windows, window: Window, watchdog: Watchdog) -> None:
        self._address = window.id if is_wayland() else None
        self._keys = open_keys(self._address)
        self._windows, self._window, self._watchdog = windows, window, watchdog
        self._held: str | None = None
        self._used: dict[str, Key] = {}
        self._released = "", 0.0

    def follow(self, window: Window) -> None:
        """Send keys to this window, which has replaced the last."""
        self.hold(None)
        self._keys.close()
        self._address = window.id if is_wayland() else None
        self._window, self._keys, self._used = window, open_keys(self._address), {}

    def obstacle(self) -> str:
        """Why a key would not do in the game what it should, if there is a reason."""
        if not self._windows.has_focus(self._window):
            return NO_FOCUS
        last, when = self._released
        own = self._held or "", last if time.monotonic() < when + _RELEASE_SECONDS else ""
        if theirs := self._windows.modifiers_down() - {name.partition("_")[0] for name in own}:
            return f"the {min(theirs).title()} key is held down, which would make shortcuts of the bot's keys"
        return ""

    def hold(self, name: str | None) -> None:
        """Have this key down and no other. While there is an obstacle, none is pressed."""
        if name == self._held:
            return
        if self._held:
            self._send(self._held, down=False)
            self._released, self._held = (self._held, time.monotonic()), None
        if name and name not in self._used:
            self._used[name] = self._windows.key_code(name) if goes_by_place(name) else name
            self._watchdog.release_later([*self._used.values()], self._address)
        if name and not self.obstacle():
            self._held = name
            self._send(name, down=True)

    def _send(self, name: str, *, down: bool) -> None:
        try:
            self._keys.send(self._used[name], down=down)
        except BadInput:
            self._held = None
            raise
        except Exception as error:  # each system has errors of its own
            raise GameLost(f"Keys can no longer be sent ({error}).") from error

    def tap(self, name: str) -> None:
        self.hold(name)
        release_at = time.monotonic() + TAP_SECONDS
        while time.monotonic() < release_at and not self.obstacle():
            time.sleep(0.01)
        self.hold(None)
        time.sleep(TAP_SECONDS)

    def close(self) -> None:
        with suppress(Exception):  # the display may have gone, and its keys with it
            self.hold(None)
            self._watchdog.release_later([])
        self._keys.close()
