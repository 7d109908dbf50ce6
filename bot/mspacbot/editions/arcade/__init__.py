"""The arcade game."""

from mspacbot.editions.arcade import facts
from mspacbot.editions.arcade.mazes import board
from mspacbot.editions.arcade.rom import ROM
from mspacbot.editions.edition import Edition, Schedule
from mspacbot.model import Point
from mspacbot_calibration.arcade import SIZE

EDITION = Edition(
    name="arcade",
    size=SIZE,
    drawn_rows=SIZE[1],
    frame_rate=60.606,
    rom=ROM,
    start_keys=("5", "1"),
    spare_lives=0,
    ghost_names=facts.GHOSTS,
    pen_door=facts.PEN_DOOR,
    board=board,
    speeds=facts.speeds,
    ghost_models=facts.ghost_models,
    corners=(Point(19.5, 3.5), Point(203.5, 3.5), Point(219.5, 283.5), Point(3.5, 283.5)),
    fruit_speed=facts.FRUIT_SPEED,
    edible_frames=facts.edible_frames,
    dot_gap=facts.TILE_STEPS,
    ghosts_flicker=False,
    prize_points=(100, 200, 500, 700, 1000, 2000, 5000),
    mean_random_prize=1234,  # The three best come 4 times in 32 each, and the others 5 times.
    frame_points=0.1,  # No clock ends the game, so this only keeps her from dawdling.
    life_points=10_000,  # A life that lasts to level 21 earns about two levels' points there.
    trial_levels="1-23",
    schedule=Schedule(
        maze_of=facts.maze_of,
        start=facts.PACMAN_START,
        fruit_dots=(64, 176),
        late_prizes=(*range(4),) * 5 + (4, 5, 6) * 4,
        ghost_pause=facts.GHOST_PAUSE_FRAMES,
        ready_pause=120,
        death_pause=200,
        level_pause=240,
    ),
    reaction_frames=3,
    last_level=133,
)
