"""The paper's agent on a maze that was read from pictures."""

import random

import numpy as np

from mspacbot.agents.gallagher import rules, table
from mspacbot.agents.parameters import Params
from mspacbot.agents.situation import Situation
from mspacbot.fuzzy.votes import Votes
from mspacbot.maze import NOWHERE, Maze, reverse
from mspacbot.model import STICKS, Actor, World

_STATES = "Explore", "Retreat"
_FAR_AWAY = (1000, 1000)
_REDRAW_DECISIONS = 60  # If one cell takes longer, she is held up or the key was lost.


class Gallagher:
    parameters, probability_groups, presets = table.SPACE.parameters, table.SPACE.groups, table.PRESETS
    optimiser, fitness = "pbil", "levels"

    def __init__(self, params: Params, seed: int) -> None:
        self._table, self._p1, self._rng = table.chance_table(params), params["p1"], random.Random(seed)
        self._cell, self._decisions_in_cell, self._way = NOWHERE, 0, NOWHERE
        self._state, self._chances = _STATES[0], [0.0] * 4

    def decide(self, situation: Situation) -> Votes:
        """Draw a way at the centre of each cell, and keep to it until the next cell."""
        maze, pacman = situation.maze, situation.pacman
        self._decisions_in_cell += 1
        exits = maze.exits[pacman.node]
        if pacman.node < maze.cell_count and (
            pacman.node != self._cell or self._way not in exits or self._decisions_in_cell > _REDRAW_DECISIONS
        ):
            self._cell, self._decisions_in_cell = pacman.node, 0
            self._draw(situation.world, maze, pacman)
            way = self._way
        else:
            way = next(way for way in (self._way, pacman.heading, exits[0]) if way in exits)
        votes = Votes(_STATES)
        votes.strengths[self._state], votes.choice = list(self._chances), STICKS[way]
        return votes

    def _draw(self, world: World, maze: Maze, pacman: Actor) -> None:
        across, down = maze.cell_size
        offsets = [
            (round((ghost.x - pacman.x) / across), round((ghost.y - pacman.y) / down))
            for ghost in world.ghosts
            if ghost.dangerous
        ]
        nearest = min(offsets, key=lambda offset: abs(offset[0]) + abs(offset[1]), default=_FAR_AWAY)
        exits = maze.exits[pacman.node]
        # The paper's kinds of turn assume that she came in by the way behind her.
        heading = pacman.heading if reverse(pacman.heading) in exits else reverse(exits[0])
        chances = np.empty(4)
        retreat = rules.chances(
            self._table, self._p1, sum(1 << way for way in exits), heading, *nearest, chances
        )
        self._state, self._chances = _STATES[int(retreat)], chances.tolist()
        self._way = rules.pick(chances, self._rng.random())
