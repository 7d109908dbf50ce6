"""The windows that wait for a person: the replay's viewer, and a still picture."""

import logging
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import cv2
import numpy as np

from mspacbot import stopping
from mspacbot.desktop.sdl import sdl_settings
from mspacbot.display.drawing import AGAINST, BAR, CHOSEN, FAINT, TRACK, blank, write
from mspacbot.display.overlay import SIZE, render
from mspacbot.display.playback import KEYS, Playback
from mspacbot.display.timeline import Timeline
from mspacbot.model import Picture

if TYPE_CHECKING:
    import pygame

_BAR_HEIGHT, _MARGIN = 62, 10
_REDRAW_SECONDS = 1 / 60
_SHARE_OF_DESKTOP = 0.8
_QUIT_KEYS = ("escape", "q")

log = logging.getLogger(__name__)


@contextmanager
def _window(title: str, size: tuple[int, int]) -> Iterator["pygame.Surface | None"]:
    os.environ.update(sdl_settings())  # SDL reads them as pygame is imported.
    import pygame

    window = None
    try:
        pygame.display.init()
        if pygame.display.get_driver() in ("offscreen", "dummy"):
            raise pygame.error("no display answers")
        scale = min(1, *(_SHARE_OF_DESKTOP * np.array(pygame.display.get_desktop_sizes()[0]) / size))
        pygame.display.set_caption(title)
        window = pygame.display.set_mode((round(size[0] * scale), round(size[1] * scale)), pygame.RESIZABLE)
        pygame.key.set_repeat(300, 40)
    except pygame.error as error:
        log.warning("There is no display for --show (%s). Going on without it.", error)
    try:
        yield window
    finally:
        pygame.display.quit()


def _draw(window: "pygame.Surface", picture: Picture) -> None:
    import pygame

    surface = pygame.image.frombuffer(picture.tobytes(), picture.shape[1::-1], "RGB").convert()
    pygame.transform.smoothscale(surface, window.get_size(), window)
    pygame.display.flip()


def _actions(window: "pygame.Surface") -> Iterator[str | tuple[float, float]]:
    """Yield each key press by name, and each click as shares of the window's size."""
    import pygame

    stopping.check()
    for event in pygame.event.get():
        if event.type == pygame.QUIT:
            yield _QUIT_KEYS[0]
        elif event.type == pygame.KEYDOWN:
            yield pygame.key.name(event.key)
        elif event.type == pygame.MOUSEBUTTONDOWN or (event.type == pygame.MOUSEMOTION and event.buttons[0]):
            yield event.pos[0] / window.get_width(), event.pos[1] / window.get_height()


def show_picture(title: str, picture: Picture) -> None:
    """Show the picture until a key is pressed or the window is closed."""
    with _window(title, (picture.shape[1], picture.shape[0])) as window:
        if window:
            log.info("Press a key in the window to close it.")
        while window and not any(isinstance(action, str) for action in _actions(window)):
            _draw(window, picture)
            time.sleep(0.1)


def _controls(timeline: Timeline, playback: Playback) -> Picture:
    bar, width = blank(SIZE[0], _BAR_HEIGHT), SIZE[0] - 2 * _MARGIN

    def across(index: int) -> int:
        return _MARGIN + max(index, 0) * width // max(len(timeline) - 1, 1)

    def mark(index: int, reach: int, colour: tuple[int, int, int]) -> None:
        x = across(index)
        cv2.rectangle(bar, (x - 1, 12 - reach), (x + 1, 12 + reach), colour, -1)

    cv2.rectangle(bar, (_MARGIN, 9), (_MARGIN + width, 15), TRACK, -1)
    cv2.rectangle(bar, (_MARGIN, 9), (across(timeline.read - 1), 15), BAR, -1)
    for death in timeline.deaths:
        mark(death, 6, AGAINST)
    mark(playback.index, 8, CHOSEN)
    first, unread = timeline.first_frame, "" if timeline.is_searched else " or more"
    place = f"frame {first + playback.index:,} of {first + len(timeline) - 1:,}{unread}"
    write(bar, f"{place}: {playback.state}", _MARGIN, 37)
    write(bar, KEYS, _MARGIN, 55, FAINT, 0.4)
    return bar


def view(timeline: Timeline) -> bool:
    """Show the replay until its window is closed, and return False if that cannot open."""
    with _window("mspacbot replay", (SIZE[0], SIZE[1] + _BAR_HEIGHT)) as window:
        if window is None:
            return False
        while not (len(timeline) or timeline.is_whole):
            timeline.read_on()
        playback, shown, picture = Playback(timeline), (-1, False), np.empty(0, np.uint8)
        if len(timeline):
            timeline[0]  # kernels load now, and not in the time of the first frames
        drawn_at = time.monotonic()
        while len(timeline) and not playback.is_over:
            for action in _actions(window):
                if action in _QUIT_KEYS:
                    return True
                if isinstance(action, str):
                    playback.press(action)
                elif action[1] > SIZE[1] / (SIZE[1] + _BAR_HEIGHT):
                    share = (action[0] * SIZE[0] - _MARGIN) / (SIZE[0] - 2 * _MARGIN)
                    playback.go_to(round(share * (len(timeline) - 1)))
            before, drawn_at = drawn_at, time.monotonic()
            playback.advance(drawn_at - before)
            if (wanted := (playback.index, playback.index < timeline.read)) != shown:
                shown, picture = wanted, render(timeline[playback.index])
            _draw(window, np.vstack((picture, _controls(timeline, playback))))
            # Reading the source gets at least as long as drawing took, and longer while a death is sought.
            spent = min(time.monotonic() - drawn_at, _REDRAW_SECONDS)
            due = drawn_at + max(_REDRAW_SECONDS, spent * (10 if playback.seeking_death else 2))
            while not timeline.is_whole:
                timeline.read_on()
                if time.monotonic() > due:
                    break
            time.sleep(max(drawn_at + _REDRAW_SECONDS - time.monotonic(), 0))
    return True
