"""Find the game's window, and the picture within it."""

import logging
import re
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress

import psutil

from mspacbot.capture.screen import Screen
from mspacbot.desktop.windows import Window, WindowGone, Windows
from mspacbot.editions import find_edition
from mspacbot.errors import Fault
from mspacbot.files.profile import Profile
from mspacbot.options import Region
from mspacbot.vision.editions import VISION
from mspacbot_calibration import Calibration, GameNotFound
from mspacbot_calibration.viewport import Box

_LIKELY_TITLE = re.compile(
    r"ms\W*pac\W*man|\[a2600\]|\[mspacm|^RetroArch (Stella|FinalBurn|FB Alpha|MAME)", re.IGNORECASE
)
# These are longer than she waits at a start, and than the arcade's title screen lasts.
WATCH_SECONDS, _ATTRACT_SECONDS = 7, 40
_PLACES = 10  # A moving game shows one sprite at this many places. A still has at most four that look alike.

log = logging.getLogger(__name__)


def _box(windows: Windows, window: Window) -> Box | None:
    with suppress(WindowGone):
        return windows.box(window)
    return None


def window_at(windows: Windows, place: Box) -> Window:
    middle = Box(place.left + place.width // 2, place.top + place.height // 2, 1, 1)
    for window in windows.listed():
        if (box := _box(windows, window)) and middle.clipped_to(box).area:
            return window
    raise Fault("No window is at that place, so keys would have nowhere to go. Check --region.")


def cut_off(screen: Screen, windows: Windows, window: Window) -> str:
    """Return a message if a part of the window is off the screen, and otherwise an empty string."""
    if (box := _box(windows, window)) is None or box.clipped_to(screen.box) == box:
        return ""
    return (
        f"The game's window ({box.width}x{box.height}) is partly off the screen "
        f"({screen.box.width}x{screen.box.height}). Move it into view, or make it smaller."
    )


def locate_in(screen: Screen, windows: Windows, window: Window) -> Calibration:
    if (box := _box(windows, window)) is None:
        raise GameNotFound(f"The window {window.title!r} is minimised or closed. Bring it into view.")
    try:
        return screen.locate(box)
    except GameNotFound as error:
        if advice := cut_off(screen, windows, window):
            raise type(error)(f"{error} {advice}") from error
        raise


def keep_trying(attempt: Callable[[], Calibration], seconds: float) -> Calibration:
    deadline = time.monotonic() + seconds
    while True:
        try:
            return attempt()
        except GameNotFound:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.1)


def await_movement(screen: Screen, windows: Windows, window: Window, found: Calibration) -> Calibration:
    """Watch until a sprite travels through the maze, as none does in a screenshot, or raise `Fault`."""
    edition, places = find_edition(found.edition), defaultdict[object, set[object]](set)
    reader = VISION[edition.name].new_reader(found.colours)
    if found.rough:
        log.info(
            "Waiting to see the game in %r move. Name it with --attach TITLE to start now.", window.title
        )
    deadline = time.monotonic() + (_ATTRACT_SECONDS if found.rough else WATCH_SECONDS)
    while time.monotonic() < deadline:
        time.sleep(0.5 if found.rough else 0.02)
        if found.rough:
            with suppress(GameNotFound):
                found = locate_in(screen, windows, window)
        elif (picture := screen.picture(found.viewport, edition)) is not None:
            for sprite in reader.read(picture).sprites:
                places[sprite.kind, sprite.colour].add((round(sprite.x), round(sprite.y)))
            if any(len(each) >= _PLACES for each in places.values()):
                return found
    raise Fault(
        f"No game is running in {window.title!r}: its picture stands still, as a screenshot does, so no key "
        "was pressed. If that is the game, name it with --attach TITLE."
    )


def _choose(screen: Screen, windows: Windows, candidates: list[Window]) -> Window | None:
    """Return the only candidate, or the one of several that shows the game."""
    if len(candidates) == 1:
        return candidates[0]
    showing = []
    for window in candidates:
        with suppress(GameNotFound):
            if window_at(windows, locate_in(screen, windows, window).viewport.box).id == window.id:
                showing.append(window)
    if len(showing) > 1:
        listing = "; ".join(f"{w.title!r} at {','.join(map(str, _box(windows, w) or ()))}" for w in showing)
        raise Fault(
            f"Several windows show the game: {listing}. Choose one with --attach TITLE or --region X,Y,W,H."
        )
    return showing[0] if showing else None


def in_title(part: str, title: str) -> bool:
    """Return whether `part` is in the title, whatever their case and their kinds of space."""
    return " ".join(part.casefold().split()) in " ".join(title.casefold().split())


def _titled(windows: Windows, suits: Callable[[str], object]) -> list[Window]:
    """Return the windows whose titles suit, but not the bot's terminal, whose title may quote a command."""
    own = {parent.pid for parent in psutil.Process().parents()}
    return [window for window in windows.listed() if window.pid not in own and suits(window.title)]


def find_running(
    screen: Screen,
    windows: Windows,
    *,
    title: str | None,
    region: Region = None,
    profile: Profile | None = None,
) -> tuple[Window, Calibration | None]:
    """Return the window of a game that the user started, and its calibration if that was found too."""
    if region:
        found = keep_trying(lambda: screen.locate(Box(*region)), 1)
        return window_at(windows, found.viewport.box), found
    if profile and profile.viewport and not title:
        # The window may have moved by too little for the walls to show it, so the place is fitted again.
        left, top, width, height = profile.viewport.box
        with suppress(GameNotFound):
            found = screen.locate(Box(left - width // 8, top - height // 8, width * 5 // 4, height * 5 // 4))
            there = window_at(windows, found.viewport.box)
            if in_title(profile.title or "", there.title):
                return there, found
    if title := (title or (profile and profile.title) or "").strip():
        candidates = _titled(windows, lambda whole: in_title(title, whole))
        if window := _choose(screen, windows, candidates):
            return window, None
        titles = (
            ", ".join(repr(window.title[:60]) for window in windows.listed()[:8] if window.title) or "none"
        )
        raise Fault(
            f"No window with {title!r} in its title shows the game. Start it first. Open windows: {titles}."
        )
    candidates = _titled(windows, _LIKELY_TITLE.search)
    window = _choose(screen, windows, candidates)
    try:
        found = locate_in(screen, windows, window) if window and len(candidates) > 1 else screen.locate()
    except GameNotFound:
        if window is None:
            raise
        return window, None
    there = window_at(windows, found.viewport.box)
    # This raises if two windows of that title show the game.
    _choose(screen, windows, _titled(windows, lambda whole: whole == there.title))
    return there, found
