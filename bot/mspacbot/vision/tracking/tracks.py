"""Following one sprite along the maze."""

from mspacbot.maze import NOWHERE, Maze, reverse
from mspacbot.model import Actor, Sprite

_LONGEST_WALK = 24  # steps; a longer move between two detections is a jump, and tells no heading


def separation(maze: Maze, x: float, y: float, other_x: float, other_y: float) -> float:
    """Manhattan distance in pixels, on a screen whose sides join."""
    across = abs(x - other_x)
    round_the_back = maze.width - across
    return (round_the_back if round_the_back < across else across) + abs(y - other_y)


class Track:
    """Where a sprite was last seen, and which way it was going."""

    def __init__(self, x: float, y: float, node: int, reversal_steps: int) -> None:
        self.x, self.y, self.node = x, y, node
        self.heading = NOWHERE
        self.unseen = 0
        self.moved = False
        self._furthest = node
        self._reversal_steps = reversal_steps  # steps backwards that it takes to believe in a reversal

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


def follow(
    maze: Maze, track: Track | None, sprite: Sprite | None, elapsed: int, reversal_steps: int
) -> Track | None:
    """The track of a sprite of which there is only one. A faint detection far from it is ignored."""
    if track is None:
        return sprite and Track(sprite.x, sprite.y, maze.node_at(sprite.x, sprite.y), reversal_steps)
    track.unseen += elapsed
    track.moved = False
    if sprite and (
        sprite.clear
        or track.unseen > 4
        or separation(maze, track.x, track.y, sprite.x, sprite.y) <= 6 + 1.5 * track.unseen
    ):
        track.observe(maze, sprite)
    return track
