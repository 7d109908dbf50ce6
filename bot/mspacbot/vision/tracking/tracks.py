"""Follow one sprite along the maze."""

from typing import Protocol

from mspacbot.maze import NOWHERE, Maze, reverse
from mspacbot.model import Actor, Sprite, SpriteKind

_LONGEST_WALK = 24  # A move of more steps between two detections is a jump, and tells no heading.


class Placed(Protocol):
    @property
    def x(self) -> float: ...
    @property
    def y(self) -> float: ...


def separation(maze: Maze, one: Placed, other: Placed) -> float:
    """Return the Manhattan distance in pixels, on a screen whose sides join."""
    across = abs(one.x - other.x)
    return (across if 2 * across <= maze.width else maze.width - across) + abs(one.y - other.y)


class Track:
    """Where a sprite was last seen, and which way it was going."""

    def __init__(self, x: float, y: float, node: int, reversal_steps: int) -> None:
        self.x, self.y, self.node = x, y, node
        self.heading = NOWHERE
        self.unseen = 0
        self.moved = False
        self._furthest = node
        self._reversal_steps = reversal_steps  # A move back by this many steps counts as a reversal.

    def observe(self, maze: Maze, sprite: Sprite) -> None:
        x, y = sprite.x, sprite.y
        self.unseen = 0
        self.moved = x != self.x or y != self.y
        if not self.moved:
            return
        self.x, self.y = x, y
        node = self.node = maze.node_at(x, y)
        if node == self._furthest:
            return
        if self._furthest in (beside := maze.beside[node]):
            steps, back = 1, beside.index(self._furthest)
        elif (steps := maze.distance.item(node, self._furthest)) <= _LONGEST_WALK:
            back = maze.towards(node, self._furthest)[0]
        else:
            self.heading, self._furthest = NOWHERE, node
            return
        if back != self.heading or steps >= self._reversal_steps:
            self.heading, self._furthest = reverse(back), node

    def reverse_heading(self, maze: Maze) -> None:
        if self.heading != NOWHERE and reverse(self.heading) in maze.exits[self.node]:
            self.heading = reverse(self.heading)

    def actor(self) -> Actor:
        return Actor(self.x, self.y, self.node, self.heading)


def best_of(kind: SpriteKind, sprites: list[Sprite]) -> Sprite | None:
    """Return the first sprite of that kind, which a reader lists first because it is the best match."""
    for sprite in sprites:
        if sprite.kind is kind:
            return sprite
    return None


def follow(
    maze: Maze, track: Track | None, sprite: Sprite | None, elapsed: int, reversal_steps: int
) -> Track | None:
    """Return the updated track of a unique sprite. A faint detection far from the track is ignored."""
    if track is None:
        return sprite and Track(sprite.x, sprite.y, maze.node_at(sprite.x, sprite.y), reversal_steps)
    track.unseen += elapsed
    track.moved = False
    unseen = track.unseen
    if sprite and (sprite.clear or unseen > 4 or separation(maze, track, sprite) <= 6 + 1.5 * unseen):
        track.observe(maze, sprite)
    return track
