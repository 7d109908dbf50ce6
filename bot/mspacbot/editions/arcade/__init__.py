"""The arcade game."""

from mspacbot.edition import Edition
from mspacbot.editions.arcade import facts
from mspacbot.editions.arcade.fruit import FRUIT_SPEED
from mspacbot.editions.arcade.presets import PRESETS
from mspacbot.editions.arcade.reader import ArcadeReader, bare_maze
from mspacbot.editions.arcade.rom import ROM
from mspacbot.editions.arcade.tracker import ArcadeTracker
from mspacbot.model import Look, Picture, Point
from mspacbot_calibration.arcade import MAZE_BOTTOM, SIZE


def _warm_up_pictures() -> list[Picture]:
    return [bare_maze()]


def _fills_images(width: int, height: int) -> bool:
    """The intermissions and the power-on test have nothing to be placed by but the image's edges."""
    return 0.7 < width / height < 0.9 and width >= 150


def _signs_of_rgb(picture: Picture) -> int:
    """Her, each ghost that has its colour, and red or yellow icons. Pinky is the same either way."""
    sprites = ArcadeReader({}).read(picture).sprites
    actors = sum(s.clear and s.look in (Look.PACMAN, Look.GHOST) and s.colour != "pink" for s in sprites)
    icons = picture[MAZE_BOTTOM:].astype(int)
    return actors + int((icons[..., 0] > icons[..., 2] + 100).sum() >= 20)


def _looks_bgr(picture: Picture) -> bool | None:
    """Walls come in many colours, and tell nothing."""
    lead = _signs_of_rgb(picture[..., ::-1].copy()) - _signs_of_rgb(picture)
    return lead > 0 if abs(lead) >= 2 else None


EDITION = Edition(
    name="arcade",
    size=SIZE,
    drawn_rows=SIZE[1],
    frame_rate=60.606,
    new_reader=ArcadeReader,
    new_tracker=ArcadeTracker,
    warm_up_pictures=_warm_up_pictures,
    fills_images=_fills_images,
    looks_bgr=_looks_bgr,
    rom=ROM,
    start_keys=("5", "1"),
    spare_lives=0,
    ghost_names=facts.GHOSTS,
    pen_door=facts.PEN_DOOR,
    pace=facts.pace,
    ghost_habits=facts.ghost_habits,
    corners=(Point(19.5, 3.5), Point(203.5, 3.5), Point(219.5, 283.5), Point(3.5, 283.5)),
    fruit_speed=FRUIT_SPEED,
    edible_frames=facts.edible_frames,
    dot_gap=facts.TILE_STEPS,
    ghosts_always_chase=True,
    ghosts_flicker=False,
    presets=PRESETS,
    prize_points=(100, 200, 500, 700, 1000, 2000, 5000),
    mean_random_prize=1234,  # the three best come 4 times in 32 each, and the others 5
    reaction_frames=3,
)
