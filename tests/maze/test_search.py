from collections import deque

import numpy as np
import pytest

from harness.support import maze_of
from mspacbot.maze import DOWN, LEFT, RIGHT, UP, Lattice, Maze
from mspacbot.maze.search import UNREACHABLE


def random_maze(seed):
    rng = np.random.default_rng(seed)
    rows, columns = rng.integers(2, 7, 2)
    rightward, downward = rng.random((rows, columns)) < 0.6, rng.random((rows - 1, columns)) < 0.6
    rightward[0, 0] = True
    xs, ys = tuple(3.0 * np.arange(columns)), tuple(2.0 * np.arange(rows))
    return Maze(Lattice(xs, ys, rightward, downward, 3 * columns, (3, 2), (1, 1))), rightward, downward


def plain_distances(rightward, downward, start):
    """A search over pixels that shares nothing with the product's graph."""
    width, links = 3 * rightward.shape[1], {}
    pairs = [
        ((3 * c + i, 2 * r), ((3 * c + i + 1) % width, 2 * r))
        for r, c in np.argwhere(rightward)
        for i in range(3)
    ]
    pairs += [
        ((3 * c, 2 * r + i), (3 * c, 2 * r + i + 1)) for r, c in np.argwhere(downward) for i in range(2)
    ]
    for one, other in pairs:
        links.setdefault(one, []).append(other)
        links.setdefault(other, []).append(one)
    steps, waiting = {start: 0}, deque([start])
    while waiting:
        here = waiting.popleft()
        for onward in links[here]:
            if onward not in steps:
                steps[onward] = steps[here] + 1
                waiting.append(onward)
    return steps, {place for place, ways in links.items() if len(ways) > 2}


@pytest.mark.parametrize("seed", range(25))
def test_distances_and_intersections_equal_a_plain_search(seed):
    maze, rightward, downward = random_maze(seed)
    places = [(round(x), round(y)) for x, y in maze.points]
    for node, place in enumerate(places):
        steps, crossings = plain_distances(rightward, downward, place)
        assert maze.distance[node].tolist() == [steps.get(other, UNREACHABLE) for other in places]
        nearest = min((steps.get(crossing, UNREACHABLE) for crossing in crossings), default=UNREACHABLE)
        assert maze.nearest_intersection(node)[1] == nearest
        for other in range(0, len(places), 7):
            if places[other] in steps:
                assert len(maze.path(node, other)) == steps[places[other]] + 1


def test_the_tunnel_is_the_short_way_across():
    maze = maze_of()
    left, right = maze.node_at(9.5, 55.5), maze.node_at(149.5, 55.5)
    assert maze.distance[left, right] == 20
    assert maze.towards(left, right) == [LEFT]


def test_the_next_intersection_is_found_round_a_bend():
    maze = maze_of()
    corner = maze.node_at(9.5, 7.5)
    assert maze.exits[corner] == [RIGHT, DOWN]
    crossing, steps = maze.next_intersection[corner, DOWN]
    assert (maze.points[crossing], steps) == ((17.5, 31.5), 26)
    assert maze.next_intersection[corner, UP].tolist() == [-1, -1]


@pytest.mark.parametrize("number", range(4))
def test_each_real_maze_is_connected_and_has_no_dead_end(number):
    maze = maze_of(number)
    assert maze.distance.max() < 400
    assert min(map(len, maze.exits)) == 2
