"""Tell each ghost's aim from the turns that it takes: a hidden Markov model."""

from typing import NamedTuple

import numpy as np

from mspacbot.game.atari_turns import Floats, weigh_exits
from mspacbot.game.state import AIMS, Record, Records
from mspacbot.maze import NOWHERE, Maze
from mspacbot.maze.lanes import lanes_of
from mspacbot.model import Actor, Ghost, Phase, World

WANDERING = np.array([0.25, 0.25, 0.25, 0.25, 0, 0], np.float32)
_SURE_STEPS = 2  # A turn is believed once the ghost is this far into its new lane.


class Turn(NamedTuple):
    lane: int
    """The last slot of the lane that the ghost left."""
    exit: int
    her: int
    """Her slot at the time."""
    afresh: bool
    """The ghost's turns before this one say nothing of its aim."""
    steps_ago: int
    """How far the ghost has come since."""


def at_unseen_turn(ghost: Ghost, seen: Ghost, maze: Maze) -> Ghost:
    """Put a ghost back on an intersection that it was extrapolated past, since it may have taken any exit.

    `seen` is the ghost as it was tracked, before the delay compensator extrapolated it further.
    """
    if seen.heading == NOWHERE:
        return ghost
    lanes = lanes_of(maze)
    slot = lanes.places(seen.node, seen.heading)[0]
    _, _, way, start, *_ = lanes.slots[slot].item()
    if 0 < slot - start == seen.extrapolated - seen.beyond:
        node = int(lanes.slots["node"][start])
        x, y = maze.points[node]
        return ghost._replace(x=x, y=y, node=node, heading=way, beyond=ghost.extrapolated)
    if maze.is_intersection[seen.node]:
        return seen._replace(beyond=seen.beyond + ghost.extrapolated - seen.extrapolated)
    return ghost


class TurnWatcher:
    """Notices one ghost's turns."""

    def __init__(self) -> None:
        self._lane: int | None = None
        self._edible = False
        self.afresh = True

    def see(self, ghost: Ghost, world: World, maze: Maze, her: Actor) -> Turn | None:
        frightened, self._edible = ghost.edible and not self._edible, ghost.edible
        if frightened or ghost.in_pen or ghost.eaten or world.phase is Phase.READY:
            self._lane, self.afresh = None, True
            return None
        lanes = lanes_of(maze)
        slot, *others = lanes.places(ghost.node, ghost.heading)
        _, _, _, start, end, *_ = lanes.slots[slot].item()
        if others or end == self._lane or slot - start < _SURE_STEPS:
            return None
        left, self._lane = self._lane, end
        if left is None:
            return None
        onward = lanes.slots["onward"][left, : lanes.slots["exits"][left]].tolist()
        if start not in onward:
            return None
        turn = Turn(
            left, onward.index(start), lanes.places(her.node, her.heading)[0], self.afresh, slot - start
        )
        self.afresh = False
        return turn


def compile_learning(maze: Maze, model: Record, corners: Records) -> None:
    """Compile the learning kernels now, so that numba does not do it in mid-game."""
    weigh_exits(lanes_of(maze).slots, 0, WANDERING, model, 0, corners, 0, np.zeros((3, AIMS), np.float32))


def learn(aims: Floats, turn: Turn, maze: Maze, model: Record, corners: Records) -> tuple[Floats, Floats]:
    """Return the chances of a ghost's aims after a turn, and the chance that each exit had before it."""
    odds = np.zeros((3, AIMS), np.float32)
    before = WANDERING if turn.afresh else aims
    weigh_exits(lanes_of(maze).slots, turn.lane, before, model, turn.her, corners, 0, odds)
    chances = odds.sum(axis=1)
    return odds[turn.exit] / chances[turn.exit], chances
