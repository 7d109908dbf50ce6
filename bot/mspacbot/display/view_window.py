"""The live view's process. Arguments are its place, if any; snapshots come on standard input."""

import os
import pickle
import queue
import sys
import threading
from contextlib import closing, suppress

from mspacbot.desktop.sdl import sdl_settings
from mspacbot.display.overlay import SIZE, render
from mspacbot.display.snapshots import Snapshot

TITLE = "mspacbot live view"


def _receive(snapshots: "queue.Queue[Snapshot]") -> None:
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            snapshots.put(pickle.load(sys.stdin.buffer))
    os._exit(0)  # the bot has gone


def main() -> None:
    os.environ.update(sdl_settings())
    os.environ.update(SDL_WINDOW_NO_ACTIVATION_WHEN_SHOWN="1", SDL_MAC_BACKGROUND_APP="1")  # leave the focus
    if place := [int(word) for word in sys.argv[1:]]:
        os.environ["SDL_VIDEO_WINDOW_POS"] = f"{place[0]},{place[1]}"
    import pygame

    try:
        pygame.display.init()
        if pygame.display.get_driver() in ("offscreen", "dummy"):
            raise pygame.error("no display answers")
        pygame.display.set_caption(TITLE)
        on_x11 = pygame.display.get_driver() == "x11"
        window = pygame.display.set_mode(place[2:] or SIZE, pygame.HIDDEN if on_x11 else 0)
    except pygame.error as error:
        print(error, flush=True)
        return
    if on_x11:
        from mspacbot.desktop.x11 import X11Windows

        with closing(X11Windows()) as windows:
            windows.show_without_focus(pygame.display.get_wm_info()["window"])
    print("ready", flush=True)

    snapshots: queue.Queue[Snapshot] = queue.Queue(maxsize=1)
    threading.Thread(target=_receive, args=(snapshots,), daemon=True).start()
    while not any(event.type == pygame.QUIT for event in pygame.event.get()):
        with suppress(queue.Empty):
            drawn = render(snapshots.get(timeout=0.1), stacked=window.get_height() > window.get_width())
            picture = pygame.image.frombuffer(drawn.tobytes(), drawn.shape[1::-1], "RGB").convert()
            pygame.transform.smoothscale(picture, window.get_size(), window)
        pygame.display.flip()
    os._exit(0)  # the receiving thread holds standard input


if __name__ == "__main__":
    main()
