"""Work out, for the live view, the route behind a decision and where the ghosts are expected to go."""

from typing import NamedTuple

import numpy as np

from mspacbot.agents.chance_search.forecast import forecast_paths
from mspacbot.agents.chance_search.records import FRUIT_MODEL, HYPOTHESIS, MOST_HYPOTHESES, TRAIL_TICKS
from mspacbot.agents.searching import points_along
from mspacbot.game.state import Records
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


def turns_back_soon(searched: Searched, her: int, way: int) -> bool:
    """Return whether the route that sets out that way comes back along its lane within three ticks."""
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
            ghosts.append(Expected(names[row], chance, points_along(maze, [nodes[0], *nodes])))
    return Plan(points_along(maze, trail), len(points_along(maze, trail[: soon + 1])) - 1, ghosts)
