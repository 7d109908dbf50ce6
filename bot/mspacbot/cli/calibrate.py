"""`mspacbot calibrate`."""

import os
from contextlib import closing, suppress
from pathlib import Path

import cv2
import msgspec
from rich.columns import Columns
from rich.text import Text

from mspacbot.capture import finding
from mspacbot.capture.footage import image_shots
from mspacbot.capture.screen import Screen
from mspacbot.desktop.system import connect
from mspacbot.desktop.windows import Windows
from mspacbot.display.found import draw_found, draw_nothing_found
from mspacbot.display.output import print_json, say
from mspacbot.display.viewer import show_picture
from mspacbot.editions import find_edition
from mspacbot.errors import BadInput, Fault
from mspacbot.files.jsonfile import write_json
from mspacbot.files.profile import Profile, read_profile
from mspacbot.files.writing import replacing
from mspacbot.model import Picture
from mspacbot.options.commands import CalibrateOptions
from mspacbot_calibration import Calibration, GameNotFound, calibrate
from mspacbot_calibration.viewport import Box

_PICTURE_FORMATS = (".png", ".jpg", ".jpeg")


class _Search:
    """A search for the game, which keeps its screenshot whether or not it finds the game."""

    def __init__(self, options: CalibrateOptions) -> None:
        self._options = options
        self.title: str | None = None
        self.shot: Picture | None = None
        self.corner, self.scale = (0, 0), 1.0

    def locate(self) -> Calibration:
        options = self._options
        if options.image:
            self.shot = next(image_shots(options.image))[0]
            return calibrate(self.shot, options.edition)
        with closing(connect()) as windows, closing(Screen(options.edition, windows.capture_hint)) as screen:
            try:
                return self._on_screen(screen, windows)
            finally:
                if options.picture or options.show:
                    self.shot = screen.screenshot(screen.box)
                    self.corner, self.scale = screen.box[:2], self.shot.shape[1] / screen.box.width

    def _on_screen(self, screen: Screen, windows: Windows) -> Calibration:
        options = self._options
        if options.attach:
            window, found = finding.find_running(screen, windows, title=options.attach)
            return found or finding.locate_in(screen, windows, window)
        found = screen.locate(options.region and Box(*options.region))
        with suppress(Fault):  # The game may be drawn on the bare desktop.
            self.title = finding.window_at(windows, found.viewport.box).title
        return found

    def draw(self, found: Calibration | None) -> Picture | None:
        """Draw what was found. Save the picture if --picture asks, and return it if --show does."""
        options, scale = self._options, self.scale
        if self.shot is None or not (options.picture or options.show):
            return None
        if found:
            view = found.viewport.placed(-self.corner[0] * scale, -self.corner[1] * scale, scale)
            picture = draw_found(self.shot, found, view)
        else:
            picture = draw_nothing_found(self.shot)
        if options.picture:
            with replacing(options.picture) as file:
                file.write(cv2.imencode(options.picture.suffix.lower(), picture[..., ::-1])[1].tobytes())
        return picture if options.show else None


def _look_at(picture: Picture | None) -> None:
    if picture is not None:
        show_picture("mspacbot calibrate", picture)


def _describe(found: Calibration) -> None:
    view, (width, height) = found.viewport, find_edition(found.edition).size
    say(
        f"Found the {found.edition} edition at {view.x:.0f},{view.y:.0f}, "
        f"{view.width:.0f}x{view.height:.0f}: "
        f"{view.width / width:.2f} by {view.height / height:.2f} screen pixels to one of the game's"
        + (", with scanlines." if view.striped and not found.rough else ".")
        + (" With no maze in view, that is only to within a few pixels." if found.rough else "")
    )
    codes = {name: "#" + bytes(rgb).hex() for name, rgb in found.colours.items()}
    say(Columns([Text.assemble(("  ", f"on {code}"), f" {code} {name}") for name, code in codes.items()]))


def _save(path: Path, typed_title: str | None, window_title: str | None, found: Calibration) -> None:
    """Write a profile. One that exists keeps its keys, and its title if that fits the window."""
    is_there = os.path.isfile(path) and path.stat().st_size  # noqa: PTH113  is_file may raise
    kept = read_profile(path) if is_there else Profile()
    still_fits = kept.title and (not window_title or finding.in_title(kept.title, window_title))
    title = typed_title or (kept.title if still_fits else window_title or None)
    place = {"viewport": found.viewport, "colours": found.colours, "title": title}
    write_json(path, msgspec.structs.replace(kept, edition=found.edition, **place))


def _check_files(options: CalibrateOptions) -> None:
    files = [path.resolve() for path in (options.image, options.save, options.picture) if path]
    if len(set(files)) < len(files):
        other = "the screenshot itself" if options.image and files.count(files[0]) > 1 else "the same file"
        raise BadInput(f"--save or --picture names {other}. Choose another name.")
    if options.picture and options.picture.suffix.lower() not in _PICTURE_FORMATS:
        raise BadInput(f"Cannot tell a format from the name {options.picture}. End it in .png or .jpg.")


def run(options: CalibrateOptions) -> None:
    if options.edition:
        find_edition(options.edition)
    _check_files(options)
    search = _Search(options)
    try:
        found = search.locate()
    except (GameNotFound, Fault):
        _look_at(search.draw(None))
        raise
    view = found.viewport
    if options.save:
        _save(options.save, options.attach, search.title, found)
    picture = search.draw(found)
    if options.json:
        place = {name: round(getattr(view, name), 1) for name in ("x", "y", "width", "height")}
        scanlines = view.striped and not found.rough
        print_json({"edition": found.edition, **place, "scanlines": scanlines, "colours": found.colours})
    else:
        _describe(found)
        if options.save:
            say("Saved. Pass the file to `play --profile`.")
    _look_at(picture)
