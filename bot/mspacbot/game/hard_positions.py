"""Positions from which she often dies, so that evolution meets enough deaths to learn from."""

import numpy as np

from mspacbot.game.belief import Belief
from mspacbot.game.simulator import Simulator
from mspacbot.model import Actor, Ghost

_DOTS_LEFT, _PATCHES = 30, 3
_NEAREST_GHOST, _FARTHEST_GHOST = 10, 45  # steps


def hard_position(game: Simulator, seed: int) -> Simulator:
    """Return the end of that game's level: a few patches of dots, no pill, and every ghost out and near."""
    rng, world = np.random.default_rng(seed), game.world
    maze = world.maze
    assert maze is not None

    def actor_among(nodes: np.ndarray) -> Actor:
        node = int(rng.choice(nodes))
        return Actor(*maze.points[node], node, int(rng.choice(maze.exits[node])))

    her = actor_among(world.dot_nodes)
    away = maze.distance[her.node]
    nearby = np.flatnonzero((away >= _NEAREST_GHOST) & (away <= _FARTHEST_GHOST) & ~maze.is_intersection)
    nearby = nearby[[maze.exits[node] in ([0, 2], [1, 3]) for node in nearby]]
    to_patch = maze.distance[rng.choice(world.dot_nodes, _PATCHES)][:, world.dot_nodes].min(axis=0)
    left = np.sort(np.argsort(to_patch, kind="stable")[:_DOTS_LEFT])
    world = world._replace(
        pacman=her,
        ghosts=tuple(Ghost(*actor_among(nearby), name) for name in game.edition.ghost_names),
        dots=tuple(world.dots[index] for index in left),
        dot_nodes=world.dot_nodes[left],
        pills=(),
        pill_nodes=world.pill_nodes[:0],
    )
    belief = Belief()
    belief.see(world, game.edition, 1, 0)
    return belief.simulator(seed, as_key_lands=False)
