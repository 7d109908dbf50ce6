"""Another program's window, as a person's editor would be. For tests and the soak."""

import time

from Xlib import XK, X, display, protocol

from harness.x_desktop import Desktop
from mspacbot.desktop.windows import Window, bring_to_front
from mspacbot_calibration.viewport import Box

_CORNER = Box(0, 0, 150, 100)


class Bystander:
    """It logs the key presses that it gets, and can take the focus and cover or move other windows."""

    def __init__(self, desktop: Desktop) -> None:
        self.server = display.Display()
        self.server.set_error_handler(lambda *_: None)  # the game's window may close at any moment
        screen, events = self.server.screen(), X.KeyPressMask | X.PropertyChangeMask
        self._root = screen.root
        self.window = screen.root.create_window(
            *_CORNER, 0, X.CopyFromParent, event_mask=events, background_pixel=screen.white_pixel
        )
        self.window.set_wm_name("notes on Ms. Pac-Man")
        self._cover = screen.root.create_window(
            *_CORNER, 0, X.CopyFromParent, override_redirect=True, background_pixel=screen.white_pixel
        )
        self.window.map()
        self.server.sync()
        self._windows, self.known_as = desktop.windows, desktop.window_titled("notes on")
        self._press_times: list[int] = []
        self._counting_from = 0

    def _read_events(self) -> int:
        """Returns the server's time, in milliseconds."""
        self.window.set_wm_icon_name(str(time.monotonic()))
        self.server.sync()
        now = 0
        for _ in range(self.server.pending_events()):
            event = self.server.next_event()
            if event.type == X.KeyPress:
                self._press_times.append(event.time)
            elif event.type == X.PropertyNotify:
                now = event.time
        return now

    def take_focus(self) -> None:
        bring_to_front(self._windows, self.known_as)
        self._counting_from = self._read_events()

    def presses(self) -> int:
        """Count the key presses since it last took the focus."""
        self._read_events()
        return sum(when >= self._counting_from for when in self._press_times)

    def any_key_down(self) -> bool:
        return any(self.server.query_keymap())

    def cover(self, box: Box | None) -> None:
        """Cover a box without taking the focus, as a notification does. None takes the cover away."""
        if box:
            self._cover.configure(
                x=box.left, y=box.top, width=box.width, height=box.height, stack_mode=X.Above
            )
            self._cover.map()
        else:
            self._cover.unmap()
        self.server.sync()

    def place(self, window: Window, **geometry: int) -> None:
        self.server.create_resource_object("window", window.id).configure(**geometry)
        self.server.sync()

    def minimise(self, window: Window) -> None:
        handle, iconic = self.server.create_resource_object("window", window.id), 3
        request = protocol.event.ClientMessage(
            window=handle,
            client_type=self.server.get_atom("WM_CHANGE_STATE"),
            data=(32, [iconic, 0, 0, 0, 0]),
        )
        self._root.send_event(request, event_mask=X.SubstructureRedirectMask | X.SubstructureNotifyMask)
        self.server.sync()

    def hold(self, key: str, down: bool = True) -> int:
        """Press a key as a person would, and return its code. `key` is X's name for it."""
        code: int = self.server.keysym_to_keycode(XK.string_to_keysym(key))
        self.server.xtest_fake_input(X.KeyPress if down else X.KeyRelease, code)
        self.server.sync()
        return code

    def tap(self, key: str) -> None:
        for down in (True, False):
            self.hold(key, down)
            time.sleep(0.15)

    def close(self) -> None:
        self.server.close()
