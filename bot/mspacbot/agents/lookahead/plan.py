"""The route behind a decision, and the ghosts' ways that go with it."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mspacbot.agents.lookahead.forecast import forecast_paths
from mspacbot.agents.lookahead.records import FRUIT_MODEL, HYPOTHESIS, MOST_HYPOTHESES, TRAIL_TICKS, Records
from mspacbot.maze import Maze
from mspacbot.maze.lanes import lanes_of
from mspacbot.model import Expected, Plan

_GHOST_TICKS = 10  # a second; after that a ghost may be almost anywhere
_LEAST_CHANCE = 0.05


class Searched(NamedTuple):
    """What went into one search, and the best route for each direction."""

    maze: Maze
    start: Records
    hypotheses: Records
    models: Records
    corners: Records
    setups: Records
    chosen: Records


def _joined(maze: Maze, nodes: Iterable[int]) -> list[tuple[float, float]]:
    return [maze.points[node] for one, other in pairwise(nodes) for node in maze.path(one, other)]


def turns_back_soon(searched: Searched, her: int, way: int) -> bool:
    """Whether the route that sets out that way comes back along its lane within three ticks."""
    lanes = lanes_of(searched.maze)
    lane, back = lanes.slots["lane"], lanes.slots["opposite"][lanes.leaving[her][way]]
    return lane[back] in lane[searched.chosen["trail"][way, :3]]


def plan(searched: Searched, her: int, way: int, names: tuple[str, ...]) -> Plan:
    maze, chosen = searched.maze, searched.chosen[way : way + 1]
    slots, ticks = lanes_of(maze).slots, min(int(searched.setups["ticks"][0]), TRAIL_TICKS)
    trail, soon = [her, *slots["node"][chosen["trail"][0, :ticks]].tolist()], min(ticks, _GHOST_TICKS)
    start, hypotheses = searched.start.copy(), np.zeros((soon + 1, MOST_HYPOTHESES), HYPOTHESIS)
    start["slot"] = lanes_of(maze).leaving[her][way]
    hypotheses[0, : len(searched.hypotheses)] = searched.hypotheses
    forecast_paths(
        start, chosen, hypotheses, slots, maze.distance, searched.models, searched.corners, searched.setups
    )
    ghosts = []
    for index, (row, chance) in enumerate(hypotheses[-1][["model", "chance"]].tolist()):
        if row != FRUIT_MODEL and chance >= _LEAST_CHANCE:
            steps = hypotheses[:, index]
            nodes = slots["node"][steps["slot"][steps["chance"] > 0]].tolist()
            ghosts.append(Expected(names[row], chance, _joined(maze, [nodes[0], *nodes])))
    return Plan(_joined(maze, trail), len(_joined(maze, trail[: soon + 1])) - 1, ghosts)
