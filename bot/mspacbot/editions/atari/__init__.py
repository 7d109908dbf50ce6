"""The Atari 2600 cartridge."""

from mspacbot.edition import Edition, Pace
from mspacbot.editions.atari import facts
from mspacbot.editions.atari.habits import ghost_habits
from mspacbot.editions.atari.reader import AtariReader
from mspacbot.editions.atari.rom import ROM
from mspacbot.editions.atari.tracker import AtariTracker
from mspacbot.editions.atari.warm_up import warm_up_pictures
from mspacbot.editions.atari.whole_sprites import WholeSprites
from mspacbot.model import Picture, Point
from mspacbot_calibration.atari import SIZE, read_walls

_PACE = Pace(average=0.68, clear=0.75, dot_frames=2.4, edible=facts.EDIBLE_SPEED, frightening=0.75)


def _pace(level: int) -> Pace:
    return _PACE


def _fills_images(width: int, height: int) -> bool:
    return False  # its screens without a maze are all but black


def _looks_bgr(picture: Picture) -> bool | None:
    """The floor is dark blue in every palette."""
    walls = read_walls(picture)
    redness = 0 if walls is None else float(walls.background[0] - walls.background[2])
    return redness > 0 if abs(redness) > 30 else None


EDITION = Edition(
    name="atari",
    size=SIZE,
    drawn_rows=195,
    frame_rate=60.0,
    new_reader=AtariReader,
    new_tracker=AtariTracker,
    warm_up_pictures=warm_up_pictures,
    fills_images=_fills_images,
    looks_bgr=_looks_bgr,
    rom=ROM,
    start_keys=("space",),
    spare_lives=2,
    ghost_names=tuple(facts.GHOST_STARTS),
    pen_door=facts.PEN_DOOR,
    pace=_pace,
    ghost_habits=ghost_habits,
    corners=(Point(9.5, 7.5), Point(149.5, 7.5), Point(149.5, 151.5), Point(9.5, 151.5)),
    fruit_speed=0.25,
    edible_frames=facts.edible_frames,
    dot_gap=12,
    ghosts_always_chase=False,
    ghosts_flicker=True,
    presets={},
    prize_points=(100, 200, 500, 700, 1000, 2000, 5000),
    mean_random_prize=1812,  # one of eight, of which two are bananas
    reaction_frames=2.5,
    new_flicker_filler=WholeSprites,
)
