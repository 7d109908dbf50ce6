"""Following one sprite along the maze."""

from mspacbot.maze import NOWHERE, Maze, reverse
from mspacbot.model import Actor, Sprite

_LONGEST_WALK = 24  # steps; a longer move between two sightings is a jump, and tells no heading


def separation(maze: Maze, x: float, y: float, other_x: float, other_y: float) -> float:
    """Manhattan distance in pixels, on a screen whose sides join."""
    across = abs(x - other_x)
    return min(across, maze.width - across) + abs(y - other_y)


class Track:
    """Where a sprite was last seen, and which way it was going."""

    def __init__(self, x: float, y: float, node: int, turnabout: int) -> None:
        self.x, self.y, self.node = x, y, node
        self.heading = NOWHERE
        self.unseen = 0
        self.moved = False
        self._furthest = node
        self._turnabout = turnabout  # steps backwards that it takes to believe in a reversal

    def observe(self, maze: Maze, sprite: Sprite) -> None:
        self.unseen = 0
        self.moved = sprite.x != self.x or sprite.y != self.y
        if not self.moved:
            return
        self.x, self.y = sprite.x, sprite.y
        self.node = maze.node_at(sprite.x, sprite.y)
        steps = maze.distance[self.node, self._furthest]
        if steps > _LONGEST_WALK:
            self.heading, self._furthest = NOWHERE, self.node
        elif steps:
            heading = reverse(maze.towards(self.node, self._furthest)[0])
            if heading != reverse(self.heading) or steps >= self._turnabout:
                self.heading, self._furthest = heading, self.node

    def turn_about(self, maze: Maze) -> None:
        if self.heading != NOWHERE and reverse(self.heading) in maze.exits[self.node]:
            self.heading = reverse(self.heading)

    def actor(self) -> Actor:
        return Actor(self.x, self.y, self.node, self.heading)


def follow(
    maze: Maze, track: Track | None, sprite: Sprite | None, elapsed: int, turnabout: int
) -> Track | None:
    """The track of a sprite of which there is only one. A faint sighting far from it is ignored."""
    if track is None:
        return sprite and Track(sprite.x, sprite.y, maze.node_at(sprite.x, sprite.y), turnabout)
    track.unseen += elapsed
    track.moved = False
    if sprite:
        near = separation(maze, track.x, track.y, sprite.x, sprite.y) <= 6 + 1.5 * track.unseen
        if near or sprite.clear or track.unseen > 4:
            track.observe(maze, sprite)
    return track
