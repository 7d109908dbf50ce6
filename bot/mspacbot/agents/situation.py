"""What an agent is given to decide on."""

from functools import cache

from mspacbot.editions.edition import Edition
from mspacbot.maze import reverse
from mspacbot.model import STICKS, Actor, Ghost, Stick, World

Place = Actor | Ghost | tuple[float, float]


@cache
def _ways(exits: tuple[int, ...], heading: int) -> tuple[Stick, ...]:
    return tuple(
        STICKS[way] for way in sorted(exits, key=lambda way: (way != heading, way == reverse(heading)))
    )


class Situation:
    """The moment at which the agent's key will land. Distances are in steps along the maze."""

    def __init__(self, world: World, edition: Edition, elapsed: int = 1, seen: World | None = None) -> None:
        assert world.maze is not None and world.pacman is not None
        self.world = world
        self.seen = world if seen is None else seen
        """The World as the last picture showed it."""
        self.elapsed = elapsed
        """Frames since the picture before that."""
        self.edition, self.maze, self.pacman = edition, world.maze, world.pacman
        self.ways = _ways(tuple(self.maze.exits[self.pacman.node]), self.pacman.heading)
        """The open ways. Straight on comes first and back last, so that on a tie she keeps going."""
        self._steps_by_way: dict[int, list[int]] = {}

    def steps(self, place: Place, way: Stick | None = None) -> int:
        """From her to a ghost, the fruit or an (x, y): by the shortest path, or setting out that way.

        Having set out, she does not turn back. A way that is not open gives `UNREACHABLE`.
        """
        if way is None:
            return self.maze.distance.item(self.pacman.node, self._node(place))
        if (steps := self._steps_by_way.get(way.direction)) is None:
            steps = self.maze.distances_setting_out(self.pacman.node, way.direction).tolist()
            self._steps_by_way[way.direction] = steps
        return steps[self._node(place)]

    def towards(self, place: Place) -> list[Stick]:
        """The ways in which a shortest path to it begins; none when she is there."""
        return [STICKS[way] for way in self.maze.towards(self.pacman.node, self._node(place))]

    def _node(self, place: Place) -> int:
        return self.maze.node_at(*place) if len(place) == 2 else place[2]
