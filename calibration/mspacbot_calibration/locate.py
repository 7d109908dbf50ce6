"""Find any edition in a screenshot of any size, at any zoom and aspect."""

from typing import Protocol

import cv2
import numpy as np

from mspacbot_calibration.arcade import locate as arcade_locate
from mspacbot_calibration.atari import locate as atari_locate
from mspacbot_calibration.errors import GameNotFound
from mspacbot_calibration.fitting import LEAST_ZOOM
from mspacbot_calibration.found import Calibration
from mspacbot_calibration.viewport import Picture
from mspacbot_templates import EDITION_NAMES

_ENLARGED_SIDE, _MOST_ENLARGED = 800, 4
_ZOOM_MARGIN = 0.05  # This allows for the rounding of a patch's size to whole pixels.


class Locator(Protocol):
    """What the module `locate` in an edition's folder has."""

    DESCRIPTION: str
    NATIVE_SIZE: tuple[int, int]
    COLOUR_NAMES: tuple[str, ...]

    def locate(self, screenshot: Picture) -> Calibration | None:
        """Raises `GameNotFound` if it sees the game but cannot use it."""


_LOCATORS: dict[str, Locator] = {"atari": atari_locate, "arcade": arcade_locate}


def locators(edition: str | None) -> list[Locator]:
    """Return the locator of that edition, or those of all editions."""
    names = [name for name in EDITION_NAMES if edition in (None, name)]
    return [_LOCATORS[name] for name in names]


def _refuse_if_too_small(screenshot: Picture, locator: Locator) -> None:
    """Raise `GameNotFound` if enlarging the screenshot shows a game that is too small to read."""
    if (factor := min(_ENLARGED_SIDE // max(*screenshot.shape[:2], 1), _MOST_ENLARGED)) < 2:
        return
    enlarged = cv2.resize(screenshot, None, fx=factor, fy=factor, interpolation=cv2.INTER_CUBIC)
    try:
        found = locator.locate(np.asarray(enlarged, np.uint8))
    except GameNotFound:
        return
    if found:
        size = np.array([found.viewport.width, found.viewport.height]) / factor
        least = np.array(locator.NATIVE_SIZE) * (LEAST_ZOOM + _ZOOM_MARGIN)
        if (size < least).any():
            raise GameNotFound(
                f"The game's picture is too small to read, at about {size[0]:.0f}x{size[1]:.0f}. "
                f"It needs {least[0]:.0f}x{least[1]:.0f} or more."
            )


def calibrate(screenshot: Picture, edition: str | None = None) -> Calibration:
    """Find the game in an RGB screenshot, or raise `GameNotFound` with the reason."""
    kind, glimpse = GameNotFound, ""
    for locator in locators(edition):
        try:
            if found := locator.locate(screenshot):
                return found
        except GameNotFound as error:
            # The error itself would keep this frame, and the screenshot, in a cycle.
            kind, glimpse = type(error), str(error)
    for locator in locators(edition):
        _refuse_if_too_small(screenshot, locator)
    wanted = " or ".join(locator.DESCRIPTION for locator in locators(edition))
    raise kind(
        glimpse
        or f"No Ms. Pac-Man maze is in view, or it is too small to find. Start {wanted} and leave its window "
        "uncovered, with no menu open. Pac-Man, Jr. Pac-Man and other ports cannot be played."
    )
