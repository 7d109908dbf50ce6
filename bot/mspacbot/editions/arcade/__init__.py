"""The arcade game."""

from mspacbot.editions.arcade import facts
from mspacbot.editions.arcade.reader import ArcadeReader
from mspacbot.editions.arcade.tracker import ArcadeTracker
from mspacbot.model import Edition, Point
from mspacbot_calibration.arcade import SIZE

ARCADE = Edition(
    name="arcade",
    size=SIZE,
    drawn_rows=SIZE[1],
    frame_rate=60.606,
    new_reader=ArcadeReader,
    new_tracker=ArcadeTracker,
    spare_lives=0,
    ghost_names=facts.GHOSTS,
    pen_door=facts.PEN_DOOR,
    pace=facts.pace,
    ghost_habits=facts.ghost_habits,
    corners=(Point(19.5, 3.5), Point(203.5, 3.5), Point(219.5, 283.5), Point(3.5, 283.5)),
    fruit_speed=0.25,
    edible_frames=facts.edible_frames,
    dot_gap=facts.TILE_STEPS,
    life_worth=0.2,
    prize_points=(100, 200, 500, 700, 1000, 2000, 5000),
    reaction_frames=3,
)
