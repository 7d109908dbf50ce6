"""The baseline: a random way at every cell."""

import random

from mspacbot.agents.parameters import Params
from mspacbot.agents.situation import Situation
from mspacbot.fuzzy.votes import Votes
from mspacbot.maze import NOWHERE, reverse
from mspacbot.model import STICKS


class RandomAgent:
    def __init__(self, params: Params, seed: int) -> None:
        self._rng = random.Random(seed)
        self._cell, self._way = NOWHERE, NOWHERE

    def decide(self, situation: Situation) -> Votes:
        maze, pacman = situation.maze, situation.pacman
        exits = maze.exits[pacman.node]
        if pacman.node < maze.cell_count and pacman.node != self._cell:
            self._cell, self._way = pacman.node, self._rng.choice(exits)
        elif self._way not in exits:
            self._way = self._rng.choice([way for way in exits if way != reverse(pacman.heading)] or exits)
        votes = Votes()
        votes.add("Random", STICKS[self._way], 1)
        return votes
