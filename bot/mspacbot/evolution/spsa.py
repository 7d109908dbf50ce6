"""Simultaneous perturbation stochastic approximation (SPSA), as chess engines are tuned."""

import numpy as np

from mspacbot.agents.parameters import ParameterSpace, Params
from mspacbot.evolution.optimiser import Optimiser, Outcome, Played, mean_fitness

_REACH = 2.0  # A candidate lies this many of each parameter's steps from the centre.
_RATE, _RATE_PAIRS, _DECAY = 0.04, 100, 0.6  # The rate falls from _RATE as more pairs are played.
_LONGEST_MOVE = 0.5  # In one generation the centre moves at most this share of _REACH.


class Spsa(Optimiser[Params], tag="spsa"):
    """Each pair of candidates differs in every parameter, so every game tells about all of them."""

    pairs: int
    centre: Params
    """The point around which the pairs lie. Noise moves it, so `best` is a mean of its later values."""
    generations: int = 0

    def ask(self, space: ParameterSpace, rng: np.random.Generator) -> list[Params]:
        offsets = _REACH * space.steps * rng.choice((-1, 1), (self.pairs, len(space.names)))
        centre = space.vector(self.centre)
        return [space.repair(centre + side * offset) for offset in offsets for side in (1, -1)]

    def tell(self, space: ParameterSpace, candidates: list[Params], played: Played) -> list[Outcome]:
        fitnesses = np.array([mean_fitness(games) for games in played])
        points = np.array([space.vector(each) for each in candidates])
        leads, signs = fitnesses[::2] - fitnesses[1::2], np.sign(points[::2] - points[1::2])
        rate = _RATE / (1 + self.generations * self.pairs / _RATE_PAIRS) ** _DECAY
        self.generations += 1
        # Dividing by the usual lead evens out noisy and quiet levels, while a rare death keeps its weight.
        usual_lead = np.median(np.abs(leads)) or np.abs(leads).max() or 1
        move = np.clip(rate * leads @ signs / usual_lead, -_LONGEST_MOVE, _LONGEST_MOVE)
        self.centre = space.repair(space.vector(self.centre) + _REACH * space.steps * move)
        # This weighs each centre by the square of its generation's number.
        share = 3 / (self.generations + 2)
        self.best = space.repair((1 - share) * space.vector(self.best) + share * space.vector(self.centre))
        return [game for games in played for game in games]
