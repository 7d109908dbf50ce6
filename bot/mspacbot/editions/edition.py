"""What an edition, one version of the game, must tell the rest of the bot."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from mspacbot.model import Board, Point


class GhostModel(NamedTuple):
    """How a ghost moves. The chances are an Atari ghost's, at each intersection."""

    speed: float
    leave_chase_chance: float = 0
    """The chance that it stops chasing her, and makes for a corner."""
    start_chase_chance: float = 0
    """The chance that it starts to chase her, on its way to a corner."""
    new_corner_chance: float = 0
    random_turn_chance: float = 0
    """The chance that it takes any exit, whatever its aim."""
    tunnel_pace: float = 1
    """The share of its speed that it keeps in a tunnel."""
    aim_error: float = 0
    """Steps by which its aim may be misjudged, so that a close choice of exit may go either way."""
    aim_error_growth: float = 0
    """The error grows by this many steps for each frame ahead, as the ghost may come early or late."""
    vertical_pace: float = 1
    """Its speed up and down, as a multiple of `speed`."""
    aim_height: float = 1
    """What a step up or down counts for in its aim, where a step across counts 1."""
    roam_steps: float = 0
    """From its corner it goes on at random, for up to this many steps, and then chases her."""
    chance_steps: float = 0
    """If this is not 0, the chances of leaving a chase and of a new corner are per this many steps."""


class Speeds(NamedTuple):
    """Speeds on one level, in steps a frame."""

    average: float
    """Ms. Pac-Man's mean speed."""
    clear: float
    """Her speed where there are no dots, each of which costs `dot_frames`."""
    dot_frames: float
    edible: float
    """An edible ghost's speed."""
    frightening: float
    """Her speed where there are no dots, while ghosts are edible."""
    corner_gain: float = 0
    """Steps that she saves by cutting a corner."""


class Schedule(NamedTuple):
    """What the simulator needs beyond speeds and ghost models. Pauses are in frames, and rough."""

    maze_of: Callable[[int], int]
    """The number of a level's maze."""
    start: Point
    fruit_dots: tuple[int, int]
    """A fruit comes when she has eaten this many dots and pills."""
    late_prizes: tuple[int, ...]
    """Once each fruit has had its level, a level's fruit is drawn at random from these."""
    ghost_pause: int
    ready_pause: int
    death_pause: int
    level_pause: int


class Rom(NamedTuple):
    """How an edition's game gets to an emulator. Each function takes what the user gave to --rom."""

    machine: str
    """The name of the hardware that runs it, as the table of emulators has it."""
    looks_like: Callable[[str], bool]
    """Whether a file is this edition's ROM, judged by its name alone."""
    find: Callable[[str | None], Path]
    """Returns the ROM's path, or raises `BadInput` if it can tell that the file is wrong."""
    place: Callable[[str | None, Path, str | None], Path]
    """Copies it into a folder, under the name that emulators expect of it or of that clone of it."""
    comes_with_bot: bool = False


@dataclass(frozen=True, eq=False)
class Edition:
    """All that is particular to one version of the game. Speeds are in maze steps a frame."""

    name: str
    size: tuple[int, int]
    drawn_rows: int
    """The rows of the picture that are used. Those below stay black, and may be off the screen."""
    frame_rate: float
    rom: Rom
    start_keys: tuple[str, ...]
    """The keys that usually start a game, for a program that is not known."""
    spare_lives: int
    """The fewest spare lives with which a game begins."""
    ghost_names: tuple[str, ...]
    pen_door: Point
    board: Callable[[int], Board]
    """A maze with its food, by its number from 0."""
    speeds: Callable[[int], Speeds]
    """The speeds on a level. `ghost_models` and `edible_frames` take a level too."""
    ghost_models: Callable[[int], Mapping[str, GhostModel]]
    corners: tuple[Point, Point, Point, Point]
    """The targets of Atari ghosts when they do not chase, clockwise from the top left."""
    fruit_speed: float
    edible_frames: Callable[[int], int]
    dot_gap: int
    """The most steps between neighbouring dots."""
    ghosts_flicker: bool
    prize_points: tuple[int, ...]
    mean_random_prize: int
    """The mean points of a fruit that is drawn at random."""
    frame_points: float
    life_points: float
    """What a frame and a life are worth to a record: their costs in the fitness `net`."""
    trial_levels: str
    """The levels that a good game reaches, on which `evolve` tunes by default."""
    schedule: Schedule
    reaction_frames: float
    """Frames from a key to its effect in the picture, in lock step."""
    last_level: float = math.inf
    """The game may break on any later level."""
