"""Find any edition in a screenshot of any size, at any zoom and aspect."""

from collections.abc import Collection
from importlib import import_module
from typing import Protocol, cast

from mspacbot_calibration.errors import GameNotFound
from mspacbot_calibration.found import Calibration
from mspacbot_calibration.viewport import Picture
from mspacbot_templates import EDITION_NAMES


class Locator(Protocol):
    """What the module `locate` in an edition's folder has."""

    DESCRIPTION: str
    COLOUR_NAMES: Collection[str]

    def locate(self, screenshot: Picture) -> Calibration | None:
        """Raises `GameNotFound` if it sees the game but cannot use it."""


def locators(edition: str | None) -> list[Locator]:
    """Of that edition, or of all."""
    names = [name for name in EDITION_NAMES if edition in (None, name)]
    return [cast(Locator, import_module(f"{__package__}.{name}.locate")) for name in names]


def calibrate(screenshot: Picture, edition: str | None = None) -> Calibration:
    """Find the game in an RGB screenshot, or raise `GameNotFound` with the reason."""
    glimpse = ""
    for locator in locators(edition):
        try:
            if found := locator.locate(screenshot):
                return found
        except GameNotFound as error:
            glimpse = str(error)  # the error itself would keep this frame, and the screenshot, in a cycle
    wanted = " or ".join(locator.DESCRIPTION for locator in locators(edition))
    raise GameNotFound(
        glimpse
        or f"No Ms. Pac-Man maze is in view. Start {wanted} and leave its window uncovered, "
        "with no menu open. Pac-Man, Jr. Pac-Man and other ports cannot be played."
    )
