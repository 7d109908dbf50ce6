"""The World as a vector of fixed size, with every figure from -1 to 1. docs/python.md has the layout."""

import numpy as np
from numpy.typing import NDArray

from mspacbot.agents.situation import Place, Situation
from mspacbot.editions.edition import Edition
from mspacbot.model import STICKS, Actor, Ghost, Stick, World

SIZE = 5 + 4 * 7 + 3 + 4 * 3 + 4 * 3 + 4
_HEADINGS = ((0, -1), (1, 0), (0, 1), (-1, 0), (0, 0))  # the last is NOWHERE's
_FAR_STEPS = 200


def object_vector(world: World, edition: Edition) -> NDArray[np.float32]:
    width, height = edition.size

    def place(thing: Place | None) -> list[float]:
        return [1, thing[0] / width, thing[1] / height] if thing else [0] * 3

    def mover(thing: Actor | Ghost | None) -> list[float]:
        return [*place(thing), *_HEADINGS[thing.heading if thing else -1]]

    figures, by_name = mover(world.pacman), {ghost.name: ghost for ghost in world.ghosts}
    for ghost in map(by_name.get, edition.ghost_names):
        figures += [*mover(ghost), bool(ghost and ghost.edible), bool(ghost and ghost.dangerous)]
    figures += place(world.fruit)
    for pill in (*world.pills, None, None, None, None)[:4]:
        figures += place(pill)
    situation = Situation(world, edition) if world.maze and world.pacman else None
    for way in STICKS[:4]:
        figures += _outlook(situation, way) if situation and way in situation.ways else [0, 1, 1]
    figures += [len(world.dots) / 250, world.edible_frames / 500, world.lives / 5, world.level / 20]
    return np.clip(np.array(figures, np.float32), -1, 1)


def _outlook(situation: Situation, way: Stick) -> list[float]:
    world = situation.world
    food, threats = world.dots + world.pills, [ghost for ghost in world.ghosts if ghost.dangerous]
    nearest = (
        min((situation.steps(each, way) for each in things), default=_FAR_STEPS) for things in (food, threats)
    )
    return [1, *(steps / _FAR_STEPS for steps in nearest)]
