"""Listen for the key that stops the bot."""

import _thread
import sys
import threading
from contextlib import suppress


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

        def poll() -> None:
            """pynput's listener makes calls that macOS allows only on the main thread, and so can crash."""
            from mspacbot.consoles.desktop.macos import MacWindows

            system = MacWindows()
            system.await_key(system.key_code(name) if len(name) == 1 else stop.value.vk)
            _thread.interrupt_main()

        threading.Thread(target=poll if sys.platform == "darwin" else listen, daemon=True).start()
