"""What can be told of an arcade picture before it is tracked."""

import numpy as np

from mspacbot.model import Picture, SpriteKind
from mspacbot.vision.arcade.reader import ArcadeReader
from mspacbot_calibration.arcade import MAZE_BOTTOM, wall_pixels


def warm_up_pictures() -> list[Picture]:
    return [np.repeat(wall_pixels(0)[..., None], 3, axis=2).astype(np.uint8) * np.uint8(255)]


def may_fill_image(width: int, height: int) -> bool:
    """Return whether an image has the screen's shape. Only that can place an intermission in it."""
    return 0.7 < width / height < 0.9 and width >= 150


def _signs_of_rgb(picture: Picture) -> int:
    """Count what has its right colour: her, the ghosts and the icons. Pink looks the same in BGR."""
    sprites = ArcadeReader({}).read(picture).sprites
    actors = sum(
        s.clear and s.kind in (SpriteKind.PACMAN, SpriteKind.GHOST) and s.colour != "pink" for s in sprites
    )
    icons = picture[MAZE_BOTTOM:].astype(int)
    return actors + int((icons[..., 0] > icons[..., 2] + 100).sum() >= 20)


def looks_bgr(picture: Picture) -> bool | None:
    """Return whether red and blue are swapped, going by the sprites, since walls come in many colours."""
    lead = _signs_of_rgb(picture[..., ::-1].copy()) - _signs_of_rgb(picture)
    return lead > 0 if abs(lead) >= 2 else None
