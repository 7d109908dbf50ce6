from itertools import permutations

import numpy as np
import pytest

from harness.support import maze_of
from mspacbot.agents.tour import Tour


def steps_along(her, nodes):
    path = [her, *nodes]
    return int(maze_of().distance[path[:-1], path[1:]].sum())


def scatter(seed, count):
    her, *nodes = np.random.default_rng(seed).choice(len(maze_of().points), count + 1, replace=False)
    return int(her), np.array(nodes)


def test_small_tours_are_all_but_the_shortest():
    found = shortest = 0
    for seed in range(20):
        her, nodes = scatter(seed, 6)
        found += Tour(maze_of()).plan(her, nodes)[1].sum()
        shortest += min(steps_along(her, order) for order in permutations(nodes))
    assert shortest <= found < 1.03 * shortest


@pytest.mark.parametrize("count", [1, 2, 40, 244])
def test_each_meal_comes_once_and_following_the_tour_never_lengthens_it(count):
    her, nodes = scatter(count, count)
    tour, steps_left = Tour(maze_of()), np.inf
    while len(nodes):
        order, gaps = tour.plan(her, nodes)
        steps = gaps.sum()
        assert sorted(order) == list(range(len(nodes)))
        assert steps == steps_along(her, nodes[order]) <= steps_left
        steps_left = steps - steps_along(her, nodes[order[:1]])
        her, nodes = int(nodes[order[0]]), np.delete(nodes, order[0])
