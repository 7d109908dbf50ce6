"""The paper's agent on a maze that was read from pictures."""

import random

import numpy as np

from mspacbot.agents.gallagher import rules
from mspacbot.agents.gallagher.table import chance_table
from mspacbot.agents.parameters import Params
from mspacbot.maze import NOWHERE, Maze, reverse
from mspacbot.model import Actor, Decision, World

_FAR_AWAY = (1000, 1000)
_SECOND_THOUGHTS = 60  # calls; she is held up, or the key was lost, if one cell takes longer


class Gallagher:
    def __init__(self, params: Params, seed: int) -> None:
        self._table, self._p1, self._dice = chance_table(params), params["p1"], random.Random(seed)
        self._cell, self._age = NOWHERE, 0
        self._decision = Decision(NOWHERE, {"Explore": [0.0] * 4, "Retreat": [0.0] * 4})

    def decide(self, world: World, maze: Maze, pacman: Actor) -> Decision:
        """Draw once for each cell, at its centre, and keep to that until the next."""
        self._age += 1
        way, exits = self._decision.direction, maze.exits[pacman.node]
        if pacman.node < maze.cell_count and (
            pacman.node != self._cell or way not in exits or self._age > _SECOND_THOUGHTS
        ):
            self._cell, self._age = pacman.node, 0
            self._decision = self._draw(world, maze, pacman)
        elif way not in exits:
            return self._decision._replace(direction=pacman.heading if pacman.heading in exits else exits[0])
        return self._decision

    def _draw(self, world: World, maze: Maze, pacman: Actor) -> Decision:
        across, down = maze.cell_size
        offsets = [
            (round((ghost.x - pacman.x) / across), round((ghost.y - pacman.y) / down))
            for ghost in world.ghosts
            if ghost.dangerous
        ]
        nearest = min(offsets, key=lambda offset: abs(offset[0]) + abs(offset[1]), default=_FAR_AWAY)
        exits = maze.exits[pacman.node]
        # Turn types take it that she came in by the way behind her.
        heading = pacman.heading if reverse(pacman.heading) in exits else reverse(exits[0])
        chances = np.empty(4)
        retreat = rules.chances(
            self._table, self._p1, sum(1 << way for way in exits), heading, *nearest, chances
        )
        strengths = {"Explore": (chances * (not retreat)).tolist(), "Retreat": (chances * retreat).tolist()}
        return Decision(rules.pick(chances, self._dice.random()), strengths)
