"""Press keys in the game's window, and never in another."""

import time
from contextlib import suppress

from mspacbot.desktop.windows import Window, Windows, goes_by_place, is_wayland
from mspacbot.errors import GameLost
from mspacbot.keys.sending import Key, open_keys
from mspacbot.keys.watchdog import STALL_SECONDS, Watchdog

TAP_SECONDS = 0.15  # Emulators miss a shorter press.
NO_FOCUS = "the game's window does not have the focus"
_RELEASE_SECONDS = 0.1  # A system may report a released key as down for this long.
_SURELY_HELD_SECONDS = STALL_SECONDS - 0.04  # The margin allows for a message to reach the watchdog.


class Keyboard:
    """Keys are named as in pynput's `Key`, or by what a US keyboard has in their place.

    A key stays down only while `hold` or `obstacle` keeps being called. Otherwise the watchdog releases it.
    """

    def __init__(self, windows: Windows, window: Window, watchdog: Watchdog, *, polled: bool = False) -> None:
        """Set `polled` for a program that reads the keyboard's state, and ignores keys sent to it."""
        self._windows, self._watchdog, self._addressed = windows, watchdog, is_wayland() and not polled
        self._held: str | None = None
        self._released, self._renewed_at = ("", 0.0), 0.0
        self._open(window)

    def _open(self, window: Window) -> None:
        self._window, self._address = window, window.id if self._addressed else None
        self._keys = open_keys(self._address)
        self._watchdog.release_soon(None, self._address)

    def follow(self, window: Window) -> None:
        """Send keys to this window, which has replaced the last."""
        self.close()
        self._open(window)

    def obstacle(self) -> str:
        """Return the reason why no key may be pressed now, or an empty string if there is none."""
        self._renew()
        if not self._windows.has_focus(self._window):
            return NO_FOCUS
        last, when = self._released
        own = self._held or "", last if time.monotonic() < when + _RELEASE_SECONDS else ""
        if theirs := self._windows.modifiers_down() - {name.partition("_")[0] for name in own}:
            return f"the {min(theirs).title()} key is held down, which would make shortcuts of the bot's keys"
        return ""

    def hold(self, name: str | None) -> None:
        """Hold this key down and no other. While there is an obstacle, no key is pressed."""
        if name == self._held:
            self._renew()
        if name == self._held:
            return
        self._release()
        if name:
            key = self._code(name)
            # The watchdog is told first, so that the press follows the check as closely as possible.
            self._renewed_at = time.monotonic()
            self._watchdog.release_soon(key, self._address)
            if self.obstacle() or self._has_stalled():
                self._watchdog.release_soon(None, self._address)
            else:
                self._held = name
                self._send(key, down=True)

    def _has_stalled(self) -> bool:
        return time.monotonic() > self._renewed_at + _SURELY_HELD_SECONDS

    def _renew(self) -> None:
        """Keep the key down. After a stall the watchdog may have released it, so it counts as up."""
        if self._held and self._has_stalled():
            self._release()
        elif self._held:
            self._renewed_at = time.monotonic()
            self._watchdog.release_soon(self._code(self._held), self._address)

    def _release(self) -> None:
        if self._held:
            self._send(self._code(self._held), down=False)
            self._released, self._held = (self._held, time.monotonic()), None
            self._watchdog.release_soon(None, self._address)

    def _code(self, name: str) -> Key:
        return self._keys.keycode(self._windows.key_code(name) if goes_by_place(name) else name)

    def _send(self, key: Key, *, down: bool) -> None:
        try:
            self._keys.send(key, down=down)
        except Exception as error:  # Each system has errors of its own.
            raise GameLost(f"Keys can no longer be sent ({error}).") from error

    def tap(self, name: str) -> None:
        self.hold(name)
        release_at = time.monotonic() + TAP_SECONDS
        while time.monotonic() < release_at and not self.obstacle():
            time.sleep(0.01)
        self.hold(None)
        time.sleep(TAP_SECONDS)

    def close(self) -> None:
        with suppress(Exception):  # The display may have gone, and its keys with it.
            self.hold(None)
        self._keys.close()
