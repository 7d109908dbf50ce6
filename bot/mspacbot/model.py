"""The types that pass between the stages: picture, Detection, World, Decision, Stick."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, IntEnum, StrEnum, auto
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from mspacbot.maze import NOWHERE, Maze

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

    def __init__(self, action: int) -> None:
        self.direction = (NOWHERE, 0, 1, 3, 2)[action]
        """The maze's number for this direction, clockwise from 0 for up."""


STICKS = (Stick.UP, Stick.RIGHT, Stick.DOWN, Stick.LEFT, Stick.NOOP)
"""The Stick for each of the maze's directions. NOWHERE is -1, and so gives NOOP."""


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
    """The picture is covered, shows a menu, or is not of this game."""


IN_PLAY = (Phase.PLAYING, Phase.GHOST_EATEN)


class Point(NamedTuple):
    x: float
    y: float


class Scene(Enum):
    MAZE = auto()
    FLASHING_MAZE = auto()
    READY = auto()
    GAME_OVER = auto()
    """GAME_OVER and READY are mazes with those words in them."""
    BLACK = auto()
    TEST_PATTERN = auto()
    ATTRACT = auto()
    PUSH_START = auto()
    UNREADABLE = auto()


class SpriteKind(IntEnum):
    PACMAN = auto()
    GHOST = auto()
    EYES = auto()
    EDIBLE = auto()
    FLASHING = auto()
    FRUIT = auto()
    POINTS = auto()


EDIBLE_KINDS = (SpriteKind.EDIBLE, SpriteKind.FLASHING)
FRUITS = ("cherry", "strawberry", "orange", "pretzel", "apple", "pear", "banana")


class Sprite(NamedTuple):
    kind: SpriteKind
    colour: str
    x: float
    y: float
    clear: bool
    """Whether it is whole and at full strength, and so neither an afterglow nor half hidden."""
    eyes: int = NOWHERE
    """In the arcade game, the direction in which a ghost looks, or she faces."""


@dataclass(frozen=True)
class Board:
    """A maze, and the places in it where food may lie."""

    maze: Maze
    number: int
    """The maze's number in its edition, from 0."""
    food: tuple[Point, ...]
    food_nodes: Nodes
    is_pill: NDArray[np.bool_]


DOT_POINTS, PILL_POINTS, FIRST_GHOST_POINTS = 10, 50, 200
ABSENT, PRESENT, HIDDEN = 0, 1, 2
EARLY_STEPS = 3
"""An agent is asked about a corner this many steps before it, to allow for jitter in the delay."""
TUNNEL_RIM = 6
"""Within this many pixels of the arcade screen's edge she keeps her heading, as a reversal would not show."""


class Panel(NamedTuple):
    """The figures beside the maze. None stands for one that could not be read."""

    score: int | None = None
    lives: int = 0
    prize: int | None = None
    """The number of this level's fruit, from 0."""
    idle: bool = False
    """Whether the panel shows that no game is being played."""


@dataclass(slots=True)
class Detection:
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
    """Its speed, in steps a frame."""
    beyond: int = 0
    """Steps that it has gone on from an intersection, by an exit that has not been seen."""
    extrapolated: int = 0
    """Steps by which it has been extrapolated from where it was seen, `beyond` included."""
    eyes: int = NOWHERE
    """Where an arcade ghost looks in this picture, which is the exit that it will take from its next tile."""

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
    """Steps by which she has been moved ahead of the ghosts, so that a corner is decided early."""
    score_seen: bool = False
    """Whether a score has been read in this game. Until then `score` means nothing."""


class Workings(Protocol):
    """How a rule base came to its votes."""

    @property
    def texts(self) -> Mapping[str, str]:
        """Each rule in words, by its name."""

    def explain(self, direction: int) -> dict[str, dict[str, float]]:
        """Return that way's `measures`, and the `degrees` of their terms."""


class Decision(NamedTuple):
    direction: int
    strengths: Mapping[str, list[float]]
    """For each rule, its votes for up, right, down and left."""
    ways: tuple[Stick, ...] = ()
    """The open ways, in the order that settles a tie."""
    workings: Workings | None = None

    @property
    def fired(self) -> dict[str, dict[str, float]]:
        """The rules that fired, with their votes for each direction. A vote below 0 is against."""
        named = {
            rule: {STICKS[way].name: round(value, 3) for way, value in enumerate(values) if value}
            for rule, values in self.strengths.items()
        }
        return {rule: values for rule, values in named.items() if values}


class Expected(NamedTuple):
    """A path that a ghost is expected to take, with its chance."""

    name: str
    chance: float
    path: list[tuple[float, float]]


class Plan(NamedTuple):
    """What an agent that looks ahead means to do, and expects of the ghosts."""

    route: list[tuple[float, float]]
    soon: int
    """The index in `route` of where she will be when the ghosts' paths end."""
    ghosts: list[Expected]


Planner = Callable[[], Plan]
"""A function that works out the plan. It is called only when the plan is shown or checked."""


class Reader(Protocol):
    def read(self, picture: Picture) -> Detection: ...
