"""The Atari 2600 cartridge."""

from mspacbot.editions.atari import facts
from mspacbot.editions.atari.ghosts import ghost_models
from mspacbot.editions.atari.mazes import board
from mspacbot.editions.atari.rom import ROM
from mspacbot.editions.edition import Edition, Schedule, Speeds
from mspacbot.model import Point
from mspacbot_calibration.atari import SIZE

_SPEEDS = Speeds(
    average=0.68,
    clear=facts.HER_SPEED,
    dot_frames=facts.DOT_FRAMES,
    edible=facts.EDIBLE_SPEED,
    frightening=facts.HER_SPEED,
)


def _speeds(level: int) -> Speeds:
    return _SPEEDS


EDITION = Edition(
    name="atari",
    size=SIZE,
    drawn_rows=195,
    frame_rate=60.0,
    rom=ROM,
    start_keys=("space",),
    spare_lives=2,
    ghost_names=tuple(facts.GHOST_STARTS),
    pen_door=facts.PEN_DOOR,
    board=board,
    speeds=_speeds,
    ghost_models=ghost_models,
    corners=(Point(9.5, 7.5), Point(149.5, 7.5), Point(149.5, 151.5), Point(9.5, 151.5)),
    fruit_speed=0.25,
    edible_frames=facts.edible_frames,
    dot_gap=12,
    ghosts_flicker=True,
    prize_points=(100, 200, 500, 700, 1000, 2000, 5000),
    mean_random_prize=1812,  # The fruit is one of eight, of which two are bananas.
    frame_points=1.7,  # Late levels yield this much in a frame.
    life_points=4000,  # This is low, because in a game of half an hour she has lives to spare.
    trial_levels="1-29",
    schedule=Schedule(
        maze_of=facts.maze_of,
        start=facts.PACMAN_START,
        fruit_dots=(50, 100),
        late_prizes=(*range(7), 6),
        ghost_pause=facts.GHOST_PAUSE_FRAMES,
        ready_pause=120,
        death_pause=70,
        level_pause=128,
    ),
    reaction_frames=2.5,
)
