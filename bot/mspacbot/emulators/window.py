"""The connection for a game in a window."""

import itertools
import logging
import math
import time
from contextlib import suppress

import numpy as np

from mspacbot.capture.finding import locate_in
from mspacbot.capture.screen import Screen
from mspacbot.desktop.windows import Window, WindowGone, Windows, bring_to_front
from mspacbot.editions import find_edition
from mspacbot.emulators.connection import ConnectionSettings, Frame, GameConnection
from mspacbot.emulators.levels import Levels
from mspacbot.errors import Fault, GameLost
from mspacbot.keys.controls import Controls, advice_on_keys
from mspacbot.keys.keyboard import NO_FOCUS, TAP_SECONDS, Keyboard
from mspacbot.model import Picture, Stick
from mspacbot_calibration import Calibration, GameNotFound

_START_EVERY, _START_PRESSES = 0.4, 16  # seconds, and presses before giving up
_HELD_UP_AFTER, _SEARCH_EVERY, _FOCUS_EVERY = 1.0, 0.4, 0.025
_REOPENING = 3.0  # seconds within which an emulator's new window must follow its old one
_SETTLING = 0.6  # seconds; half a second after it starts, an emulator may forget the keys that are down

log = logging.getLogger(__name__)


class WindowConnection(GameConnection):
    lock_step, levels = False, Levels()

    def __init__(
        self,
        settings: ConnectionSettings,
        screen: Screen,
        windows: Windows,
        window: Window,
        keyboard: Keyboard,
        found: Calibration,
        controls: Controls,
        may_activate: bool,
    ) -> None:
        self.edition, self.viewport, self._rough = found.edition, found.viewport, found.rough
        self.delay: float | None = settings.delay
        self.colours = found.colours | (settings.profile.colours if settings.profile else {})
        self.desktop, self.window_box = screen.box, windows.box(window) or found.viewport.box
        self._screen, self._windows, self._keyboard = screen, windows, keyboard
        listed = windows.listed()
        self._window = next((each for each in listed if each.id == window.id), window)  # its title by now
        self._other_windows, self._gone_at = {each.id for each in listed} - {window.id}, math.inf
        self._controls, self._start_keys = controls, itertools.cycle(controls.start)
        self._start_pressed_at, self._start_presses, self._focus_read_at = -1.0, 0, -1.0
        self._edition = edition = find_edition(found.edition)
        self._period = 1 / (edition.frame_rate * settings.speed)
        self._nothing: Picture = np.full((*edition.size[::-1], 3), 128, np.uint8)
        self._last = self._nothing
        self._may_activate, self._obstacle, self.focus_elsewhere = may_activate, NO_FOCUS, False
        self._attached = settings.emulator is None
        self._settled_at = self.now() + (_SETTLING if settings.emulator else 0)
        self._counted_to = self._shown_at = self._changed_at = self._searched_at = self.now()

    def prepare(self, seed: int) -> None:
        if self._may_activate:  # The bot takes the focus only once. After that it is the user's.
            self._may_activate = False
            bring_to_front(self._windows, self._window)
        self._start_presses = 0
        self._counted_to = self._shown_at = self._changed_at = self.now()

    def grab(self) -> Frame:
        """Return the newest picture. Frames that were missed are counted, and never queued."""
        self._sleep(self._shown_at + 0.55 * self._period - self.now())
        # The focus is read first, because a window that closes also loses it, through no person's doing.
        self._check_focus()
        trouble = self._follow_window()
        self.focus_elsewhere = self.focus_elsewhere if trouble else self._obstacle == NO_FOCUS
        if self._rough:
            self.search()
        picture, fresh = self._nothing, False
        while not trouble:
            if (seen := self._screen.picture(self.viewport, self._edition)) is None:
                trouble = "the game is partly off the screen"
                break
            picture, fresh = seen, not np.array_equal(seen, self._last)
            if fresh or self.now() > self._shown_at + 1.6 * self._period:
                break
            self._sleep(0.001)
        now, last_shown = self.now(), self._shown_at
        self._shown_at = now
        if now > last_shown + _HELD_UP_AFTER:
            trouble = trouble or "the bot was held up while the game ran on"
        self._last, self._changed_at = picture, now if fresh else self._changed_at
        trouble = trouble or self._obstacle
        elapsed = max(int((now - self._counted_to) / self._period + 0.3), 1)
        self._counted_to = min(self._counted_to + elapsed * self._period, now + 0.5 * self._period)
        return Frame(picture, elapsed, now, fresh, trouble=trouble, still=now - self._changed_at)

    def _check_focus(self) -> None:
        self._obstacle, self._focus_read_at = self._keyboard.obstacle(), self.now()
        if self._obstacle:
            self._keyboard.hold(None)

    def _sleep(self, seconds: float) -> None:
        """Sleep, and keep checking the focus, since a slow game's frames are far apart."""
        end = self.now() + seconds
        while (left := end - self.now()) > 0:
            time.sleep(min(left, _FOCUS_EVERY))
            if self.now() > self._focus_read_at + _FOCUS_EVERY:
                self._check_focus()

    def _follow_window(self) -> str:
        try:
            box = self._windows.box(self._window)
        except WindowGone as error:
            self._gone_at = min(self._gone_at, self.now())
            if not self._take_new_window() and self.now() > self._gone_at + _REOPENING:
                raise GameLost("The game's window has closed. Start the game again.") from error
            return "the game's window has gone"
        if box is None:
            return "the game's window is minimised"
        if box != (before := self.window_box):
            self.window_box = box
            self.viewport = self.viewport.placed(box.left - before.left, box.top - before.top)
            if box[2:] != before[2:]:
                self._searched_at = 0
                self.search()
        return ""

    def _take_new_window(self) -> bool:
        """Follow a new window with the same process and title, which Stella opens when it is zoomed."""
        old = self._window
        for new in self._windows.listed():
            if old.pid and (new.pid, new.title) == (old.pid, old.title) and new.id not in self._other_windows:
                self._window, self._gone_at, self._rough = new, math.inf, True
                self._screen.follow(new)
                self._keyboard.follow(new)
                return True
        return False

    def search(self) -> None:
        if self.now() > self._searched_at + _SEARCH_EVERY:
            self._keyboard.hold(None)
            with suppress(GameNotFound):
                found = locate_in(self._screen, self._windows, self._window)
                if found.edition == self.edition:
                    self.viewport, self._rough = found.viewport, found.rough
            self._searched_at = self.now()

    def hold(self, stick: Stick) -> None:
        if self._obstacle:
            self._keyboard.hold(None)
            return
        stick = stick if self.now() > self._settled_at else Stick.NOOP
        if stick is not Stick.NOOP or self.now() > self._start_pressed_at + TAP_SECONDS:
            self._keyboard.hold(self._controls.arrows[stick])

    def release(self) -> None:
        with suppress(Exception):  # the display may have gone, and its keys with it
            self._keyboard.hold(None)

    def press_start(self, *, insist: bool = True) -> None:
        if not self._obstacle and self.now() > self._start_pressed_at + _START_EVERY:
            if self._start_presses == _START_PRESSES:
                raise Fault(self._ignores(starting=True))
            self._start_pressed_at, self._start_presses = self.now(), self._start_presses + insist
            self._keyboard.hold(next(self._start_keys))

    def press_afresh(self) -> None:
        self._keyboard.hold(None)

    def keys_ignored(self, *, always: bool) -> None:
        message = self._ignores(starting=False)
        if always:
            raise Fault(message)
        log.warning(message)

    def _ignores(self, *, starting: bool) -> str:
        keys = self._controls.start if starting else filter(None, self._controls.arrows.values())
        said = f"The game does not react to the keys that the bot presses ({', '.join(keys)})."
        advice = advice_on_keys(self._window.title, self._controls, starting=starting)
        return " ".join(filter(None, (said, self._windows.keys_hint, advice * self._attached)))
