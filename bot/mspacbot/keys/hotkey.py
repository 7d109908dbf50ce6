"""Listen for a key, whichever window has the focus."""

import queue
import sys
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress

from mspacbot.desktop.windows import goes_by_place

Call = Callable[[], None]

_START_SECONDS = 10
_HELD_SECONDS = 1  # A key that is still down after this long counts again.


def _on_x11(name: str, ready: Call, pressed: Call) -> None:
    from mspacbot.desktop.x11 import X11Windows
    from mspacbot.keys.sending import X11Keys

    with closing(X11Windows()) as windows:
        with closing(X11Keys()) as keys:
            code = keys.keycode(windows.key_code(name) if goes_by_place(name) else name)
        windows.watch_key(code, ready, pressed)


def _on_windows(name: str, ready: Call, pressed: Call) -> None:
    from pynput.keyboard import Key, Listener

    from mspacbot.desktop.win32 import Win32Windows

    code = Win32Windows().key_code(name) if goes_by_place(name) else None

    def on_press(key: object) -> None:
        if getattr(key, "vk", None) == code if code else key == Key[name]:
            pressed()

    with Listener(on_press) as listener:
        ready()
        listener.join()


def _on_macos(name: str, ready: Call, pressed: Call) -> None:
    """Poll the key, because pynput's listener makes calls that macOS allows only on the main thread."""
    from pynput.keyboard import Key

    from mspacbot.desktop.macos import MacWindows

    system = MacWindows()
    code = system.key_code(name) if goes_by_place(name) else Key[name].value.vk
    ready()
    while True:
        system.await_key(code)
        pressed()
        time.sleep(_HELD_SECONDS)


def listen_for_key(name: str, pressed: Call) -> bool:
    """Have another thread call `pressed` at each press. Returns whether the key can be heard."""
    started: queue.SimpleQueue[bool] = queue.SimpleQueue()
    listener = {"win32": _on_windows, "darwin": _on_macos}.get(sys.platform, _on_x11)

    def listen() -> None:
        with suppress(Exception):  # Each system has errors of its own, and a display may close later.
            listener(name, lambda: started.put(True), pressed)
        started.put(False)

    threading.Thread(target=listen, daemon=True).start()
    with suppress(queue.Empty):
        return started.get(timeout=_START_SECONDS)
    return False
