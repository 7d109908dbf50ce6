"""The arcade game."""

from mspacbot.edition import Edition
from mspacbot.editions.arcade import facts
from mspacbot.editions.arcade.fruit import FRUIT_SPEED
from mspacbot.editions.arcade.presets import PRESETS
from mspacbot.editions.arcade.reader import ArcadeReader, bare_maze
from mspacbot.editions.arcade.rom import ROM
from mspacbot.editions.arcade.tracker import ArcadeTracker
from mspacbot.model import Look, Picture, Point
from mspacbot_calibration.arcade import SIZE


def _warm_up_pictures() -> list[Picture]:
    return [bare_maze()]


def _fills_images(width: int, height: int) -> bool:
    """The intermissions and the power-on test have nothing to be placed by but the image's edges."""
    return 0.7 < width / height < 0.9 and width >= 150


def _looks_bgr(picture: Picture) -> bool:
    """Walls come in many colours, so it goes by how many ghosts have theirs."""
    as_given, swapped = (
        sum(sprite.look is Look.GHOST for sprite in ArcadeReader({}).read(each).sprites)
        for each in (picture, picture[..., ::-1].copy())
    )
    return swapped >= as_given + 2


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
