"""Calibration: find the game's rectangle in a screenshot, and learn its colours."""

from mspacbot_calibration.errors import GameNotFound
from mspacbot_calibration.found import Calibration, Colours
from mspacbot_calibration.locate import calibrate
from mspacbot_calibration.viewport import Viewport

__all__ = ["Calibration", "Colours", "GameNotFound", "Viewport", "calibrate"]
