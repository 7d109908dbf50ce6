"""An agent that plays by Monte Carlo tree search in the simulator."""

import math
import random

from mspacbot import Stick

WAYS = (Stick.UP, Stick.RIGHT, Stick.DOWN, Stick.LEFT)


class TreeSearch:
    def __init__(self, params, seed):
        self.random, self.way, self.frames_held = random.Random(seed), Stick.LEFT, 0

    def decide(self, situation):
        self.frames_held += situation.elapsed
        if self.frames_held >= 4:
            start, self.frames_held = situation.simulator(), 0
            tree = {}  # from a list of moves, to its visits and the sum of their values
            for _ in range(60):
                self.explore(start.copy(seed=self.random.randrange(2**31)), tree)
            self.way = max(WAYS, key=lambda way: tree[(way,)][1] / tree[(way,)][0])
        return self.way

    def explore(self, game, tree):
        """Go down the tree by UCB1 until a move is new, and play on at random from there."""

        def bound(moves):
            visits, total = tree.get(moves, (0, 0))
            return total / visits + 30 * math.sqrt(math.log(len(tree)) / visits) if visits else math.inf

        moves = ()
        while not moves or (moves in tree and len(moves) < 8):
            moves = max(((*moves, way) for way in WAYS), key=bound)
        ways = [*moves, *self.random.choices(WAYS, k=8 - len(moves))]
        value = sum(0.9**depth * game.step(way, frames=10) for depth, way in enumerate(ways))
        value -= 500 * (game.world.phase == "life_lost")
        for depth in range(1, len(moves) + 1):
            visits, total = tree.get(moves[:depth], (0, 0))
            tree[moves[:depth]] = visits + 1, total + value
