"""What an agent is given to decide on."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from mspacbot.editions.edition import Edition
from mspacbot.errors import BadInput
from mspacbot.game.belief import Belief
from mspacbot.game.observation import Observation, observation_of
from mspacbot.game.simulator import Simulator
from mspacbot.game.state import Records
from mspacbot.maze import reverse
from mspacbot.maze.measures import COLUMNS, GHOST_COLOURS, PLAIN_COLUMNS, SETTINGS
from mspacbot.maze.measuring import ABSENT, DANGEROUS, EDIBLE, GHOST, IN_PEN, POSITION, measure_all
from mspacbot.maze.tables import tables_of
from mspacbot.model import STICKS, Actor, Ghost, Stick, World

Place = Actor | Ghost | tuple[float, float]

GIVEN_FIELDS = ["node", "heading", "state", "beyond", "speed", "colour"]
"""The fields of a GHOST record that `fill` writes."""
_NO_GHOST = (0, 0, ABSENT, 0, 0, 0)


@cache
def _ways(exits: tuple[int, ...], heading: int) -> tuple[Stick, ...]:
    return tuple(
        STICKS[way] for way in sorted(exits, key=lambda way: (way != heading, way == reverse(heading)))
    )


class Situation:
    """The game at the moment at which the agent's key will land. Distances are in steps along the maze."""

    def __init__(
        self,
        world: World,
        edition: Edition,
        elapsed: int = 1,
        seen: World | None = None,
        hunger: int = 0,
        belief: Belief | None = None,
    ) -> None:
        assert world.maze is not None and world.pacman is not None
        self.world = world
        self.seen = world if seen is None else seen
        """The World as the last picture showed it."""
        self.elapsed = elapsed
        """Frames since the picture before that."""
        self.hunger, self._belief = hunger, belief
        self.edition, self.maze, self.pacman = edition, world.maze, world.pacman
        self.ways = _ways(tuple(self.maze.exits[self.pacman.node]), self.pacman.heading)
        """The open ways. Straight on comes first and back last, so that on a tie she keeps going."""
        self._steps_by_way: dict[int, list[int]] = {}
        self._measures: list[list[float]] = []

    def steps(self, place: Place, way: Stick | None = None) -> int:
        """Return the steps from her to a ghost, the fruit or an (x, y), setting out by `way` if it is given.

        Having set out, she does not turn back. A way that is not open gives `UNREACHABLE`.
        """
        if way is None:
            return self.maze.distance.item(self.pacman.node, self._node(place))
        if (steps := self._steps_by_way.get(way.direction)) is None:
            steps = self.maze.distances_setting_out(self.pacman.node, way.direction).tolist()
            self._steps_by_way[way.direction] = steps
        return steps[self._node(place)]

    def towards(self, place: Place) -> list[Stick]:
        """Return the ways in which a shortest path to the place begins, or none if she is there."""
        return [STICKS[way] for way in self.maze.towards(self.pacman.node, self._node(place))]

    def measures(self, way: Stick) -> dict[str, float]:
        """Return the measures of rule files for an open way, by name. Those of the search are left out."""
        if way not in self.ways:
            raise BadInput(f"{way!r:.40} is not an open way. Take one of situation.ways.")
        if not self._measures:
            positions, ghosts, world = np.zeros(1, POSITION), np.zeros(4, GHOST), self.world
            self.fill(positions, ghosts[GIVEN_FIELDS], {name: s.default for name, s in SETTINGS.items()})
            table = measure_all(
                positions, ghosts, world.dot_nodes, world.pill_nodes, tables_of(self.maze), len(COLUMNS)
            )
            self._measures = table.tolist()
        return dict(zip(PLAIN_COLUMNS, self._measures[way.direction], strict=False))

    @property
    def observation(self) -> Observation:
        """The figures that the Gymnasium environment gives for the last picture, with obs_type="objects"."""
        return observation_of(self.seen, self.edition)

    @property
    def belief(self) -> Belief:
        """The bot's guess of the whole state. A Situation that stands alone makes one from its World."""
        if self._belief is None:
            self._belief = Belief()
            self._belief.see(self.world, self.edition, 1, -1)
        return self._belief

    def simulator(self, seed: int = 0) -> Simulator:
        """Return a game that begins when the agent's key lands. The seed decides its chances."""
        return self.belief.simulator(seed, as_key_lands=True)

    def fill(self, positions: Records, ghosts: Records, settings: Mapping[str, float]) -> None:
        """Write the situation into the records from which measures are taken. `ghosts` has GIVEN_FIELDS."""
        world, her, edition = self.world, self.pacman, self.edition
        positions[0] = (
            her.node,
            her.heading,
            world.head_start,
            world.fruit.node if world.fruit else -1,
            world.lives,
            world.edible_frames,
            edition.edible_frames(world.level),
            self.hunger,
            edition.speeds(world.level).average,
            settings["recovery_frames"],
            settings["pill_detour"],
        )
        rows: list[tuple[float, ...]] = [_NO_GHOST] * 4
        for index, (_, _, node, heading, name, edible, _, eaten, in_pen, speed, beyond, _, _) in enumerate(
            world.ghosts
        ):
            state = ABSENT if eaten else IN_PEN if in_pen else EDIBLE if edible else DANGEROUS
            rows[index] = node, heading, state, beyond, speed, GHOST_COLOURS.index(name)
        ghosts[:] = rows

    def _node(self, place: Place) -> int:
        return self.maze.node_at(*place) if len(place) == 2 else place[2]
