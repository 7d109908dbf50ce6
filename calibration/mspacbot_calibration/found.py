from dataclasses import dataclass

from mspacbot_calibration.viewport import Viewport

Colours = dict[str, tuple[int, int, int]]
"""RGB by name: pacman, red, pink, cyan, orange, edible..."""


@dataclass(frozen=True)
class Calibration:
    edition: str
    viewport: Viewport
    colours: Colours
    rough: bool = False
    """Whether it was placed by a screen of text, and so only to within a few pixels."""
