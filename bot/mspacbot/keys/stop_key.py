"""Listen for the key that stops the bot."""

import _thread
import queue
import sys
import threading
from collections.abc import Callable
from contextlib import closing, suppress

_START_SECONDS = 10


def _on_x11(name: str, ready: Callable[[], None]) -> None:
    from mspacbot.desktop.x11 import X11Windows
    from mspacbot.keys.sending import X11Keys

    with closing(X11Windows()) as windows:
        with closing(X11Keys()) as keys:
            code = keys.keycode(windows.key_code(name) if len(name) == 1 else name)
        windows.watch_key(code, ready, _thread.interrupt_main)


def _on_windows(name: str, ready: Callable[[], None]) -> None:
    from pynput.keyboard import Key, Listener

    from mspacbot.desktop.win32 import Win32Windows

    code = Win32Windows().key_code(name) if len(name) == 1 else None

    def on_press(key: object) -> None:
        if getattr(key, "vk", None) == code if code else key == Key[name]:
            _thread.interrupt_main()

    with Listener(on_press) as listener:
        ready()
        listener.join()


def _on_macos(name: str, ready: Callable[[], None]) -> None:
    """pynput's listener makes calls that macOS allows only on the main thread, and so can crash."""
    from pynput.keyboard import Key

    from mspacbot.desktop.macos import MacWindows

    system = MacWindows()
    code = system.key_code(name) if len(name) == 1 else Key[name].value.vk
    ready()
    system.await_key(code)
    _thread.interrupt_main()


def listen_for_stop_key(name: str) -> bool:
    """Have this key do what Ctrl-C does, whichever window has the focus. Returns whether that worked."""
    started: queue.SimpleQueue[bool] = queue.SimpleQueue()
    listener = {"win32": _on_windows, "darwin": _on_macos}.get(sys.platform, _on_x11)

    def listen() -> None:
        with suppress(Exception):  # each system has errors of its own, and a display may close later
            listener(name, lambda: started.put(True))
        started.put(False)

    threading.Thread(target=listen, daemon=True).start()
    with suppress(queue.Empty):
        return started.get(timeout=_START_SECONDS)
    return False
