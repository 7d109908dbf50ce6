"""Find the game in a screenshot, learn its colours, and keep both in a profile."""

from mspacbot_calibration.errors import BadFile, GameNotFound, WriteFailed
from mspacbot_calibration.found import Calibration, Colours
from mspacbot_calibration.locate import calibrate
from mspacbot_calibration.viewport import Viewport

__all__ = ["BadFile", "Calibration", "Colours", "GameNotFound", "Viewport", "WriteFailed", "calibrate"]
