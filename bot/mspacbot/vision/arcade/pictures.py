"""What can be told of an arcade picture before it is tracked."""

from mspacbot.model import Picture, SpriteKind
from mspacbot.vision.arcade.reader import ArcadeReader, bare_maze
from mspacbot_calibration.arcade import MAZE_BOTTOM


def warm_up_pictures() -> list[Picture]:
    return [bare_maze()]


def may_fill_image(width: int, height: int) -> bool:
    """The intermissions and the power-on test have nothing to be placed by but the image's edges."""
    return 0.7 < width / height < 0.9 and width >= 150


def _signs_of_rgb(picture: Picture) -> int:
    """Her, each ghost that has its colour, and red or yellow icons. Pinky is the same either way."""
    sprites = ArcadeReader({}).read(picture).sprites
    actors = sum(
        s.clear and s.look in (SpriteKind.PACMAN, SpriteKind.GHOST) and s.colour != "pink" for s in sprites
    )
    icons = picture[MAZE_BOTTOM:].astype(int)
    return actors + int((icons[..., 0] > icons[..., 2] + 100).sum() >= 20)


def looks_bgr(picture: Picture) -> bool | None:
    """Walls come in many colours, and tell nothing."""
    lead = _signs_of_rgb(picture[..., ::-1].copy()) - _signs_of_rgb(picture)
    return lead > 0 if abs(lead) >= 2 else None
