"""The Atari 2600 cartridge."""

from mspacbot.editions.atari import facts
from mspacbot.editions.atari.habits import ghost_habits
from mspacbot.editions.atari.reader import AtariReader
from mspacbot.editions.atari.tracker import AtariTracker
from mspacbot.model import Edition, Pace, Point
from mspacbot_calibration.atari import SIZE

_PACE = Pace(average=0.68, clear=0.75, dot_frames=2, edible=facts.EDIBLE_SPEED)

ATARI = Edition(
    name="atari",
    size=SIZE,
    drawn_rows=195,
    frame_rate=60.0,
    new_reader=AtariReader,
    new_tracker=AtariTracker,
    spare_lives=2,
    ghost_names=tuple(facts.GHOST_STARTS),
    pen_door=facts.PEN_DOOR,
    pace=lambda level: _PACE,
    ghost_habits=ghost_habits,
    corners=(Point(10, 0), Point(150, 0), Point(150, 170), Point(10, 170)),
    fruit_speed=0.25,
    edible_frames=facts.edible_frames,
    dot_gap=12,
    life_worth=1,
    prize_points=(100, 200, 500, 700, 1000, 2000, 5000),
    reaction_frames=2.5,
)
