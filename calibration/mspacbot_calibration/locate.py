"""Find either edition in a screenshot of any size, at any zoom and aspect."""

from mspacbot_calibration import locate_arcade, locate_atari
from mspacbot_calibration.errors import GameNotFound
from mspacbot_calibration.found import Calibration
from mspacbot_calibration.viewport import Picture

_LOCATORS = {"atari": locate_atari.locate, "arcade": locate_arcade.locate}


def calibrate(screenshot: Picture, edition: str | None = None) -> Calibration:
    """Find the game in an RGB screenshot, or raise `GameNotFound` with the reason."""
    glimpse = None
    for name in [edition] if edition else _LOCATORS:
        try:
            if found := _LOCATORS[name](screenshot):
                return found
        except GameNotFound as error:
            glimpse = error
    wanted = {"atari": "the Atari 2600 game", "arcade": "the arcade game"}.get(
        edition or "", "the Atari 2600 or the arcade game"
    )
    raise glimpse or GameNotFound(
        f"No Ms. Pac-Man maze is in view. Start {wanted} and leave its window uncovered, with no menu open. "
        "Pac-Man, Jr. Pac-Man and other ports cannot be played."
    )
