"""The types that pass between the stages: picture, Sighting, World, Decision, Stick."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, IntEnum, StrEnum, auto
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from mspacbot.maze import Maze
from mspacbot_calibration import Colours

Picture = NDArray[np.uint8]
Nodes = NDArray[np.int64]

NO_NODES: Nodes = np.empty(0, np.int64)


class Stick(Enum):
    """The joystick. Names are ALE's actions, and values their numbers in Gymnasium."""

    NOOP = 0
    UP = 1
    RIGHT = 2
    LEFT = 3
    DOWN = 4


STICKS = (Stick.UP, Stick.RIGHT, Stick.DOWN, Stick.LEFT, Stick.NOOP)
"""By maze direction; NOWHERE, being -1, gives NOOP."""


class Phase(StrEnum):
    READY = auto()
    PLAYING = auto()
    LIFE_LOST = auto()
    LEVEL_CHANGE = auto()
    GAME_OVER = auto()
    TITLE = auto()
    DEMO = auto()
    BOOT = auto()
    ATTRACT = auto()
    PUSH_START = auto()
    GHOST_EATEN = auto()
    INTERMISSION = auto()
    UNREADABLE = auto()
    """Covered, behind a menu, or not this game."""


class Point(NamedTuple):
    x: float
    y: float


class Scene(Enum):
    MAZE = auto()
    FLASHING_MAZE = auto()
    READY = auto()
    GAME_OVER = auto()
    """This and READY are mazes with those words in them."""
    BLACK = auto()
    TEST_PATTERN = auto()
    ATTRACT = auto()
    PUSH_START = auto()
    UNREADABLE = auto()


class Look(IntEnum):
    PACMAN = auto()
    GHOST = auto()
    EYES = auto()
    EDIBLE = auto()
    FLASHING = auto()
    FRUIT = auto()
    POINTS = auto()


class Sprite(NamedTuple):
    look: Look
    colour: str
    x: float
    y: float
    clear: bool
    """Whole and at full strength: not an afterglow, and not half hidden."""


@dataclass(frozen=True)
class Board:
    """A maze, and the places in it where food may lie."""

    maze: Maze
    number: int
    """Which of the edition's mazes, from 0."""
    food: tuple[Point, ...]
    food_nodes: Nodes
    is_pill: NDArray[np.bool_]


ABSENT, PRESENT, HIDDEN = 0, 1, 2


class Panel(NamedTuple):
    """The figures beside the maze. None is "not readable"."""

    score: int | None = None
    lives: int = 0
    prize: int | None = None
    """Which fruit this level has, from 0."""
    idle: bool = False
    """It says that no game is on."""


@dataclass(slots=True)
class Sighting:
    """One frame's evidence. A sprite that is not listed may still be there."""

    scene: Scene
    panel: Panel = field(default_factory=Panel)
    board: Board | None = None
    sprites: list[Sprite] = field(default_factory=list)
    food: NDArray[np.uint8] | None = None
    """ABSENT, PRESENT or HIDDEN for each of the board's places."""


class Actor(NamedTuple):
    x: float
    y: float
    node: int
    heading: int


class Ghost(NamedTuple):
    x: float
    y: float
    node: int
    """For a ghost in the pen, the node outside the door."""
    heading: int
    name: str
    edible: bool = False
    flashing: bool = False
    eaten: bool = False
    in_pen: bool = False
    speed: float = 0.0
    """Steps a frame."""
    beyond: int = 0
    """Steps that it has gone on from an intersection, by an exit that has not been seen."""

    @property
    def dangerous(self) -> bool:
        return not (self.edible or self.eaten or self.in_pen)


class World(NamedTuple):
    """What is believed to be on the screen. Positions are sprite centres in the native picture."""

    phase: Phase = Phase.UNREADABLE
    score: int = 0
    lives: int = 0
    """Spare lives."""
    level: int = 1
    pacman: Actor | None = None
    ghosts: tuple[Ghost, ...] = ()
    fruit: Actor | None = None
    dots: tuple[Point, ...] = ()
    pills: tuple[Point, ...] = ()
    edible_frames: int = 0
    """Frames until the edible ghosts recover."""
    frozen_frames: int = 0
    """Frames left of the pause that follows the eating of a ghost."""
    prize: int = 0
    maze: Maze | None = None
    dot_nodes: Nodes = NO_NODES
    pill_nodes: Nodes = NO_NODES
    head_start: int = 0
    """Steps by which the pilot has put her ahead of the ghosts, to ask about a corner early."""


class Decision(NamedTuple):
    direction: int
    strengths: Mapping[str, list[float]]
    """For each rule, how strongly it spoke for up, right, down and left."""

    @property
    def fired(self) -> dict[str, dict[str, float]]:
        """The rules that fired, with the directions that they spoke for."""
        named = {
            rule: {STICKS[way].name: round(value, 3) for way, value in enumerate(values) if value}
            for rule, values in self.strengths.items()
        }
        return {rule: values for rule, values in named.items() if values}


class Agent(Protocol):
    def decide(self, world: World, maze: Maze, pacman: Actor) -> Decision:
        """Choose one of the ways out of her node."""


class Reader(Protocol):
    def read(self, picture: Picture) -> Sighting: ...


class Tracker(Protocol):
    world: World

    def update(self, sighting: Sighting, elapsed: int) -> World: ...

    @property
    def in_game(self) -> bool | None:
        """Whether a real game is on. None while the pictures do not tell."""


class Habits(NamedTuple):
    """How a ghost moves. Those from `tire` to `slip` are chances at each intersection."""

    speed: float
    tire: float
    """It stops hunting her, and makes for a corner."""
    rouse: float
    """It starts to hunt, on its way to a corner."""
    rouse_in_corner: float
    roam: float
    """It chooses a corner anew."""
    slip: float
    """It takes any exit, whatever its aim."""
    ahead: float = 0
    """Steps in front of her at which it aims; when she faces up, as many to the left too."""
    mirrors: int = -1
    """Which of the ghosts it works with: it aims as far past that place as the other is short of it."""
    shy: float = 0
    """Within this many steps of her, in a straight line, it makes for the last corner."""
    grain: float = 0
    """It aims by tiles of this many steps, and on a tie goes up, left, down or right."""
    tunnel_pace: float = 1
    """The share of its speed that it keeps in a tunnel."""
    turn_back: float = 0
    """The chance that it is just about to reverse."""


class Pace(NamedTuple):
    """Speeds on one level."""

    average: float
    """Hers."""
    clear: float
    """Hers where there are no dots, each of which costs `dot_frames`."""
    dot_frames: float
    edible: float
    """An edible ghost's."""


@dataclass(frozen=True)
class Edition:
    """All that is particular to one version of the game. Speeds are in maze steps a frame."""

    name: str
    size: tuple[int, int]
    drawn_rows: int
    """Those below stay black, and may be off the screen."""
    frame_rate: float
    new_reader: Callable[[Colours], Reader]
    new_tracker: Callable[[], Tracker]
    spare_lives: int
    """At least, as a game begins."""
    ghost_names: tuple[str, ...]
    pen_door: Point
    pace: Callable[[int], Pace]
    """By level, as are the other functions of a number."""
    ghost_habits: Callable[[int], Mapping[str, Habits]]
    corners: tuple[Point, Point, Point, Point]
    """For which ghosts make when they do not hunt, clockwise from the top left."""
    fruit_speed: float
    edible_frames: Callable[[int], int]
    dot_gap: int
    """The most steps between neighbouring dots."""
    life_worth: float
    """Scales the fear of death. Where every ghost hunts all the time, no route is free of risk."""
    prize_points: tuple[int, ...]
    reaction_frames: float
    """From key to picture in lock step."""
