"""Launch or find the game, and undo everything afterwards."""

import logging
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress

from mspacbot import stopping
from mspacbot.capture import finding
from mspacbot.capture.screen import Screen
from mspacbot.desktop.advice import XWAYLAND_HINT
from mspacbot.desktop.private_display import private_display
from mspacbot.desktop.processes import runs
from mspacbot.desktop.system import connect
from mspacbot.desktop.windows import Window, WindowGone, Windows, bring_to_front, is_wayland
from mspacbot.editions import find_edition
from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.emulators.launching import LAUNCH_SECONDS, Launched
from mspacbot.emulators.table import Emulator, emulator_titled
from mspacbot.emulators.window import WindowConnection
from mspacbot.errors import Fault, GameLost
from mspacbot.files.profile import Profile
from mspacbot.keys.controls import Controls, advice_on_keys, controls_for
from mspacbot.keys.keyboard import Keyboard
from mspacbot.keys.watchdog import Watchdog
from mspacbot_calibration import Calibration, GameNotFound

_BEHIND_SECONDS = 2  # A launched window that shows no game by then is probably behind another.
_START_SECONDS, _BOOT_SECONDS = 6, 20

log = logging.getLogger(__name__)


class _Opening:
    """The steps that lead from a window to the exact place of a maze in it."""

    def __init__(self, screen: Screen, windows: Windows, watchdog: Watchdog, leave_focus: bool) -> None:
        self._screen, self._windows, self._watchdog = screen, windows, watchdog
        self.activated = self._leave_focus = leave_focus

    def activate_once(self, window: Window) -> None:
        if not self.activated:
            self.activated = True
            bring_to_front(self._windows, window)

    def await_picture(self, launched: Launched, emulator: Emulator) -> tuple[Window, Calibration]:
        began, told = time.monotonic(), False
        while True:
            window = launched.window(self._windows)
            try:
                return window, finding.locate_in(self._screen, self._windows, window)
            except GameNotFound as error:
                if self._leave_focus:  # it may be behind the person's window for as long as they like
                    if not told and (told := time.monotonic() > began + _BEHIND_SECONDS):
                        log.warning("Waiting: the game is covered.")
                elif time.monotonic() > launched.deadline:
                    raise Fault(
                        f"{emulator.name} did not show the game within {LAUNCH_SECONDS} s. {error}"
                    ) from error
            if time.monotonic() > began + _BEHIND_SECONDS:
                self.activate_once(window)
                self._dismiss(window, emulator)
            time.sleep(0.05)

    def _dismiss(self, window: Window, emulator: Emulator) -> None:
        if emulator.dismiss:
            with closing(Keyboard(self._windows, window, self._watchdog)) as keyboard:
                for key in emulator.dismiss:
                    keyboard.tap(key)

    def confirm_game(
        self, window: Window, found: Calibration | None, settings: ConnectionSettings
    ) -> Calibration | None:
        """Make sure that a window which the user opened runs the game, before any key goes to it.

        Returns its picture, or None for a black screen that only the start keys can end.
        """
        emulator, profile = emulator_titled(window.title), settings.profile or Profile()
        named = settings.region or (settings.title or profile.title or "").strip()
        # Any other window may only show a screenshot.
        trusted = named or (emulator and (emulator.title_names_game or runs(window.pid, emulator.program)))
        if found is None or (emulator and not trusted):  # it may be covered, or paused for want of the focus
            self.activate_once(window)
        try:
            found = found or self.look(window, 1)
        except GameNotFound:
            if emulator and (emulator.dismiss or not emulator.title_names_game):
                found = self._await_game(window, emulator)
            elif not (
                (emulator or (named and profile.start))
                and (box := self._windows.box(window))
                and self._screen.is_largely_black(box)
            ):
                raise
        if found and not trusted:
            return finding.await_movement(self._screen, self._windows, window, found)
        return found

    def _await_game(self, window: Window, emulator: Emulator) -> Calibration:
        """Wait through the emulator's own screens, and those of the game that show nothing to find it by."""
        log.info("Waiting for the game to show in %r.", window.title)

        def look() -> Calibration:
            self._dismiss(window, emulator)
            return finding.locate_in(self._screen, self._windows, window)

        return finding.keep_trying(look, LAUNCH_SECONDS)

    def _await_keys(self, window: Window, keyboard: Keyboard) -> float:
        """Wait until keys can reach the window, and return the seconds that it took."""
        began = time.monotonic()
        if obstacle := keyboard.obstacle():
            log.warning("Waiting: %s.", obstacle)
        while keyboard.obstacle():
            try:
                self._windows.box(window)
            except WindowGone as error:
                raise GameLost("The game's window has closed. Start the game again.") from error
            time.sleep(0.1)
        return time.monotonic() - began

    def look(self, window: Window, seconds: float) -> Calibration:
        return finding.keep_trying(lambda: finding.locate_in(self._screen, self._windows, window), seconds)

    def reach_maze(self, window: Window, keyboard: Keyboard, controls: Controls, seen: bool) -> Calibration:
        """Start a game, from a screen of text or a black one, since only a maze can be fitted exactly."""
        self.activate_once(window)
        blind = () if seen else (*controls.menu, *controls.start)  # one round, until a screen is recognised
        deadline = time.monotonic() + (_START_SECONDS if seen or controls.menu else _BOOT_SECONDS)
        while time.monotonic() < deadline:
            deadline += self._await_keys(window, keyboard)
            for key in controls.start if seen else blind:
                keyboard.tap(key)
            blind = ()
            with suppress(GameNotFound):
                if not (found := self.look(window, 0.3)).rough:
                    return found
                seen = True
        if cut_off := finding.cut_off(self._screen, self._windows, window):
            raise Fault(f"No game was seen to begin. {cut_off}")
        raise Fault(
            f"No game began after the keys {', '.join(controls.start)}. {self._windows.keys_hint} "
            + advice_on_keys(window.title, controls, starting=True)
        )


def _find_running(
    screen: Screen, windows: Windows, settings: ConnectionSettings
) -> tuple[Window, Calibration | None]:
    try:
        return finding.find_running(
            screen, windows, title=settings.title, region=settings.region, profile=settings.profile
        )
    except (Fault, GameNotFound) as error:
        # The game may be in plain view, in a window of which X knows nothing.
        if is_wayland() and str(error).startswith("No ") and XWAYLAND_HINT not in str(error):
            raise GameNotFound(f"{error} {XWAYLAND_HINT}") from error
        raise


@contextmanager
def open_window(settings: ConnectionSettings, leave_focus: bool = False) -> Iterator[WindowConnection]:
    """Yield a connection to a game in a window. With `leave_focus`, the focus stays where it is."""
    with ExitStack() as stack:
        watchdog = stack.enter_context(Watchdog())
        folder = watchdog.temporary_folder()
        if settings.private:
            stack.enter_context(private_display(watchdog.start, folder, visible=settings.visible))
        windows = stack.enter_context(closing(connect()))
        screen = stack.enter_context(closing(Screen(settings.edition, windows.capture_hint)))
        opening = _Opening(screen, windows, watchdog, leave_focus)
        found: Calibration | None
        if emulator := settings.launched:
            theirs = [window for window in windows.listed() if leave_focus and windows.has_focus(window)]
            launched = Launched(emulator, settings, watchdog, folder, leave_focus, screen.box.height)
            window, found = opening.await_picture(launched, emulator)
            if theirs and windows.has_focus(window):  # the window manager gave it the focus all the same
                bring_to_front(windows, theirs[0])
        else:
            window, found = _find_running(screen, windows, settings)
            screen.follow(window)
            found = opening.confirm_game(window, found, settings)
            machine = find_edition(found.edition).rom.machine if found else None
            emulator = emulator_titled(window.title, machine)
        polled = emulator is not None and emulator.polls_keyboard
        keyboard = stack.enter_context(closing(Keyboard(windows, window, watchdog, polled=polled)))
        start_keys = emulator.start if emulator else ()
        controls = controls_for(settings.profile, start_keys, found.edition if found else None)
        if found is None or found.rough:
            found = opening.reach_maze(window, keyboard, controls, seen=found is not None)
        stopping.check()
        log.info("Found the %s game in %r at %d,%d, %dx%d.", found.edition, window.title, *found.viewport.box)
        yield WindowConnection(
            settings, screen, windows, window, keyboard, found, controls, not opening.activated
        )
