"""The baseline: a random way at every cell."""

import random

from mspacbot.maze import NOWHERE, Maze, reverse
from mspacbot.model import Actor, Decision, World


class Wanderer:
    def __init__(self, seed: int) -> None:
        self._dice = random.Random(seed)
        self._cell, self._way = NOWHERE, NOWHERE

    def decide(self, world: World, maze: Maze, pacman: Actor) -> Decision:
        exits = maze.exits[pacman.node]
        if pacman.node < maze.cell_count and pacman.node != self._cell:
            self._cell, self._way = pacman.node, self._dice.choice(exits)
        elif self._way not in exits:
            self._way = self._dice.choice([way for way in exits if way != reverse(pacman.heading)] or exits)
        return Decision(self._way, {"Random": [float(way == self._way) for way in range(4)]})
