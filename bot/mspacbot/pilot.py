"""Bridge the time between seeing a picture and a key taking effect."""

from collections import deque

import numpy as np

from mspacbot.maze import LEFT, NOWHERE, Maze, reverse
from mspacbot.model import Actor, Agent, Decision, Edition, Ghost, Phase, World

MAX_DELAY = 30
_RIM = 6  # pixels
_FIRST_GUESS = 1.0
_MEMORY = 0.95  # share of its votes that the delay meter keeps at each reversal
_EARLY_STEPS = 3  # a turn is pressed this far before its corner, to allow for jitter in the delay


class DelayMeter:
    """Times her reversals, the one move that the game allows anywhere and at once.

    A reversal gives a vote to the age of every recent press of that key. The true delay gets one
    each time, while the other presses scatter theirs.
    """

    def __init__(self, reaction_frames: float) -> None:
        self._reaction_frames = reaction_frames
        self._votes = np.zeros(MAX_DELAY + 6)
        self._presses: deque[tuple[int, int]] = deque(maxlen=16)
        self._clock = self._reversals = 0
        self._heading = self._key = NOWHERE
        self.delay: float | None = None
        """Frames beyond lock step, once two reversals have been timed."""

    def see(self, world: World, elapsed: int) -> None:
        self._clock += elapsed
        before = self._heading
        self._heading = world.pacman.heading if world.pacman and world.phase is Phase.PLAYING else NOWHERE
        if world.frozen_frames:
            self._presses.clear()
        if self._heading == NOWHERE or self._heading != reverse(before):
            return
        ages = [self._clock - when for when, key in self._presses if key == self._heading]
        if ages := [age for age in ages if 1 < age < len(self._votes)]:
            self._votes *= _MEMORY
            self._votes[ages] += [0.97**age for age in ages]  # steady dithering cannot tell its presses apart
            peak = int(np.convolve(self._votes, (1, 2, 1), "same").argmax())
            near = np.arange(max(peak - 2, 0), min(peak + 3, len(self._votes)))
            self._reversals += 1
            if self._reversals >= 2:
                self.delay = max(
                    float(np.average(near, weights=self._votes[near])) - self._reaction_frames, 0.0
                )

    def press(self, direction: int) -> None:
        if direction != self._key:
            self._key = direction
            self._presses.append((self._clock, direction))


class Pilot:
    """Asks the agent about the moment at which its key will land, and not about the picture."""

    def __init__(self, agent: Agent, edition: Edition, delay: float | None, meter: DelayMeter) -> None:
        self._agent, self._edition, self._fixed_delay, self._meter = agent, edition, delay, meter
        self._keys: deque[int] = deque([NOWHERE], maxlen=MAX_DELAY + 2)  # one for each past frame
        self.decision: Decision | None = None

    @property
    def delay(self) -> float:
        if self._fixed_delay is not None:
            return self._fixed_delay
        return _FIRST_GUESS if self._meter.delay is None else self._meter.delay

    def steer(self, world: World, elapsed: int) -> int:
        """The direction to hold from now on, or NOWHERE."""
        self._keys.extend([self._keys[-1]] * min(elapsed - 1, MAX_DELAY))
        self._meter.see(world, elapsed)
        direction, self.decision = NOWHERE, None
        if world.phase in (Phase.PLAYING, Phase.READY, Phase.GHOST_EATEN) and world.maze and world.pacman:
            # She moves every second frame, so even lock step is a frame behind on average.
            ahead, pacman = self._advance(world, world.maze, world.pacman, round(self.delay) + 1)
            self.decision = self._agent.decide(ahead, world.maze, pacman)
            direction = self.decision.direction
            if self._out_of_sight(world.maze, pacman):
                direction = pacman.heading  # a reversal could not be seen, nor allowed for
            self._meter.press(direction)
        self._keys.append(direction)
        return direction

    def _out_of_sight(self, maze: Maze, pacman: Actor) -> bool:
        """Whether she is in a tunnel that goes on beyond the picture."""
        width = self._edition.size[0]
        return maze.width > width and not _RIM < pacman.x < width - _RIM

    def _advance(self, world: World, maze: Maze, pacman: Actor, frames: int) -> tuple[World, Actor]:
        frames = max(frames - world.frozen_frames, 0) if world.phase is Phase.PLAYING else 0
        node, heading = pacman.node, LEFT if pacman.heading == NOWHERE else pacman.heading
        keys = list(self._keys)[-frames:] if frames else []
        walked, dots = 0.5, world.dot_nodes
        for key in keys:
            walked += self._edition.pace(world.level).average
            while walked >= 1:
                walked -= 1
                dots = dots[dots != node]
                node, heading = _step(maze, node, heading, key)
        # The game forgets a turn. Asking about a corner from just before it presses the turn early,
        # and the answer stays the same, and the key down, until she is round it.
        onward, head_start = node, 0
        for steps in range(_EARLY_STEPS + 1):
            if maze.exits[onward] != [heading % 2, heading % 2 + 2]:  # not a straight corridor
                node, head_start = onward, steps
                break
            onward = maze.beside[onward][heading]
        her = Actor(*maze.points[node], node, heading)
        ghosts = tuple([_coast(maze, ghost, frames) for ghost in world.ghosts])
        edible_frames = world.edible_frames and max(world.edible_frames - frames, 1)
        ahead = world._replace(
            pacman=her, dot_nodes=dots, ghosts=ghosts, edible_frames=edible_frames, head_start=head_start
        )
        return ahead, her


def _step(maze: Maze, node: int, heading: int, key: int) -> tuple[int, int]:
    if key in maze.exits[node]:
        heading = key
    onward = maze.beside[node][heading]
    return (node if onward == NOWHERE else onward), heading


def _coast(maze: Maze, ghost: Ghost, frames: int) -> Ghost:
    if ghost.heading == NOWHERE or not (steps := round(frames * ghost.speed)):
        return ghost
    node, heading, beyond = maze.coast(ghost.node, ghost.heading, steps)
    x, y = maze.points[node]
    return Ghost(x, y, node, heading, *ghost[4:-1], ghost.beyond + beyond)
