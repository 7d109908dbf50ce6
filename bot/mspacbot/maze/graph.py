"""A maze as a graph of small steps, each of which takes about the same time to walk."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mspacbot.maze import search

UP, RIGHT, DOWN, LEFT = DIRECTIONS = (0, 1, 2, 3)
NOWHERE = -1
_LONGEST_CACHED_EXTRAPOLATION = 8  # Extrapolations of more steps are rare, and would only fill memory.


def reverse(direction: int) -> int:
    return direction ^ 2


@dataclass(frozen=True)
class Lattice:
    """The places where corridors may cross, and which of them are joined."""

    xs: tuple[float, ...]
    ys: tuple[float, ...]
    rightward: NDArray[np.bool_]
    """Whether each (row, column) is joined to the next column. A tunnel joins the last to the first."""
    downward: NDArray[np.bool_]
    """Whether each (row, column) is joined to the row below."""
    width: int
    cell_size: tuple[float, float]
    step_size: tuple[float, float]
    """Pixels in one step, across and down."""


_MAZES: dict[tuple[object, ...], "Maze"] = {}


class Maze:
    """A graph whose nodes are numbered from 0. The lattice's own points, called cells, come first."""

    @classmethod
    def of(cls, lattice: Lattice) -> "Maze":
        """Return the maze of this lattice. Each process builds it, and its tables, only once."""
        key = tuple(
            part.tobytes() if isinstance(part, np.ndarray) else part for part in vars(lattice).values()
        )
        if key not in _MAZES:
            _MAZES[key] = cls(lattice)
        return _MAZES[key]

    def __reduce__(self) -> tuple[object, tuple[Lattice]]:
        """Pickle only the lattice, since the tables take megabytes and follow from it."""
        return Maze.of, (self._lattice,)

    def __init__(self, lattice: Lattice) -> None:
        self._lattice = lattice
        self.width, self.cell_size, self.step_size = lattice.width, lattice.cell_size, lattice.step_size
        self.points: list[tuple[float, float]] = []
        self.beside: list[list[int]] = []
        """Each node's neighbour in each direction, or NOWHERE."""
        self._build_corridors(lattice)
        self.neighbours = np.array(self.beside, np.int32)
        self.exits = [[way for way in DIRECTIONS if beside[way] != NOWHERE] for beside in self.beside]
        self.is_intersection = np.array([len(ways) > 2 for ways in self.exits])
        self.next_intersection = search.follow_corridors(self.neighbours, self.is_intersection)
        """[node, direction] gives the first intersection that way, and the steps to it."""
        self.coordinates = np.array(self.points)
        self._nearest: dict[tuple[float, float], int] = {}
        self._extrapolated: dict[tuple[int, int, int], tuple[int, int, int]] = {}

    def _add_node(self, x: float, y: float) -> int:
        self.points.append((x % self.width, y))
        self.beside.append([NOWHERE] * 4)
        return len(self.points) - 1

    def _build_corridors(self, lattice: Lattice) -> None:
        links = [((r, c), (r, (c + 1) % len(lattice.xs)), RIGHT) for r, c in np.argwhere(lattice.rightward)]
        links += [((r, c), (r + 1, c), DOWN) for r, c in np.argwhere(lattice.downward)]
        joined = sorted({cell for link in links for cell in link[:2]})
        cells = {(row, column): self._add_node(lattice.xs[column], lattice.ys[row]) for row, column in joined}
        self.cell_count = len(cells)
        for start, end, way in links:
            node, last = cells[start], cells[end]
            (x, y), (end_x, end_y) = self.points[node], self.points[last]
            across, down = ((end_x - x) % self.width or self.width, 0.0) if way == RIGHT else (0.0, end_y - y)
            steps = round(across / lattice.step_size[0] + down / lattice.step_size[1])
            for step in range(1, steps + 1):
                share = step / steps
                onward = last if step == steps else self._add_node(x + across * share, y + down * share)
                self.beside[node][way], self.beside[onward][reverse(way)] = onward, node
                node = onward

    @cached_property
    def distance(self) -> NDArray[np.int16]:
        """The steps between every two nodes, through tunnels too."""
        return search.all_distances(self.neighbours)

    def distances_setting_out(self, node: int, direction: int) -> NDArray[np.int16]:
        """Return the steps to every node, for a walk that leaves `node` that way and never returns to it."""
        return search.distances_setting_out(self.neighbours, node, direction)

    def nearest_intersection(self, node: int) -> tuple[int, int]:
        """Return the closest intersection, and the steps to it."""
        steps = np.where(self.is_intersection, self.distance[node], search.UNREACHABLE)
        return int(steps.argmin()), int(steps.min())

    def node_at(self, x: float, y: float) -> int:
        """Return the node that is nearest to a place in the picture."""
        if (node := self._nearest.get((x, y))) is None:
            node = self._nearest[x, y] = search.nearest_point(self.coordinates, x, y, self.width)
        return node

    def towards(self, node: int, target: int) -> list[int]:
        """Return the directions in which a shortest path to `target` begins. At the target there are none."""
        steps, beside = self.distance.item, self.beside[node]
        here = steps(target, node)
        return [way for way in self.exits[node] if steps(target, beside[way]) < here]

    def path(self, node: int, target: int) -> list[int]:
        nodes = [node]
        while ways := self.towards(nodes[-1], target):
            nodes.append(self.beside[nodes[-1]][ways[0]])
        return nodes

    def extrapolate(self, node: int, heading: int, steps: int) -> tuple[int, int, int]:
        """Move on round bends, but stop at an intersection. Return the node, heading and steps left over."""
        if steps > _LONGEST_CACHED_EXTRAPOLATION:
            return self._extrapolate(node, heading, steps)
        if (end := self._extrapolated.get((node, heading, steps))) is None:
            end = self._extrapolated[node, heading, steps] = self._extrapolate(node, heading, steps)
        return end

    def _extrapolate(self, node: int, heading: int, steps: int) -> tuple[int, int, int]:
        for step in range(steps):
            ways = [way for way in self.exits[node] if way != reverse(heading)]
            if (len(ways) > 1 and (step or heading not in ways)) or not ways:
                return node, heading, steps - step
            heading = heading if heading in ways else ways[0]
            node = self.beside[node][heading]
        return node, heading, 0
