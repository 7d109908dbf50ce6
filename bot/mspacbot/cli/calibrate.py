import os
from contextlib import closing
from pathlib import Path

import msgspec
from rich.columns import Columns
from rich.text import Text

from mspacbot.cli.options import Options
from mspacbot.cli.output import print_json, say
from mspacbot.consoles.base import ConsoleSettings
from mspacbot.consoles.desktop import finding
from mspacbot.consoles.desktop.screen import Screen
from mspacbot.consoles.desktop.windows import connect
from mspacbot.consoles.footage import image_shots
from mspacbot.editions import find_edition
from mspacbot.errors import BadInput
from mspacbot_calibration import Calibration, calibrate
from mspacbot_calibration.jsonfile import write_json
from mspacbot_calibration.profile import Profile, read_profile
from mspacbot_calibration.viewport import Box


def _on_screen(options: Options) -> Calibration:
    with closing(connect()) as windows, closing(Screen(options.edition, windows.capture_hint)) as screen:
        if not options.attach:
            return screen.locate(options.region and Box(*options.region))
        window, found = finding.find_running(screen, windows, ConsoleSettings(title=options.attach))
        return found or finding.locate_in(screen, windows, window)


def _show(found: Calibration) -> None:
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


def _save(path: Path, title: str | None, found: Calibration) -> None:
    """The keys and the title of a profile that is already there are kept."""
    is_there = os.path.isfile(path) and path.stat().st_size  # noqa: PTH113  is_file may raise
    kept = read_profile(path) if is_there else Profile()
    place = {"viewport": found.viewport, "colours": found.colours, "title": title or kept.title}
    write_json(path, msgspec.structs.replace(kept, edition=found.edition, **place))


def run(options: Options) -> None:
    if options.edition:
        find_edition(options.edition)
    if options.image and options.save and options.save.resolve() == options.image.resolve():
        raise BadInput("--save names the screenshot itself. Choose another name.")
    found = (
        calibrate(next(image_shots(options.image))[0], options.edition)
        if options.image
        else _on_screen(options)
    )
    view = found.viewport
    if options.save:
        _save(options.save, options.attach, found)
    if options.json:
        place = {name: round(getattr(view, name), 1) for name in ("x", "y", "width", "height")}
        print_json(
            {
                "edition": found.edition,
                **place,
                "scanlines": view.striped and not found.rough,
                "colours": found.colours,
            }
        )
    else:
        _show(found)
        if options.save:
            say("Saved. Pass the file to `play --profile`.")
