"""The fitted chances by which an Atari ghost changes its aim and takes an exit."""

import numpy as np
from numpy.typing import NDArray

from mspacbot.compiled import inner_kernel, record_type
from mspacbot.editions.edition import Edition, GhostModel
from mspacbot.game.state import Record, Records
from mspacbot.maze import DOWN, RIGHT, UP, Maze
from mspacbot.maze.lanes import lanes_of

Floats = NDArray[np.float32]

CHASING, ROAMING = 4, 5
"""Aims 0 to 3 are the four corners, and these are the other two."""
_LEAST_ROAM = 1 / 9  # the shortest roam, as a share of the longest
_NEW_CORNER_CHANCE, _RANDOM_TURN_CHANCE = 0.05, 0.05  # These are for the fruit, which never hunts.

CORNER = record_type(
    x="f4",  # in steps
    y="f4",
    slots=("i4", (4,)),  # in which a ghost comes to it, by direction; -1 where there is none
)

GHOST_MODEL = record_type(
    **dict.fromkeys(GhostModel._fields, "f4"),
    faint_aim="f4",  # a less likely aim is not worked out, and counts as a random turn
)


def model_table(edition: Edition, level: int, faint_aim: float = 0) -> Records:
    """Return a row of speeds and chances for each ghost, and one for the fruit."""
    ghosts = edition.ghost_models(level)
    fruit = GhostModel(edition.fruit_speed, 0, 0, _NEW_CORNER_CHANCE, _RANDOM_TURN_CHANCE)
    rows = [*(ghosts[name] for name in edition.ghost_names), fruit]
    return np.array([(*row, faint_aim) for row in rows], GHOST_MODEL)


def corners_of(edition: Edition, maze: Maze) -> Records:
    arriving = lanes_of(maze).arriving
    return np.array(
        [(*np.divide(corner, maze.step_size), arriving[maze.node_at(*corner)]) for corner in edition.corners],
        CORNER,
    )


@inner_kernel
def _roams_beyond(steps: float, model: Record) -> float:
    """Return the chance that a ghost still roams, this far from its corner."""
    return float(min(max(1 - steps / model.roam_steps, 0) / (1 - _LEAST_ROAM), 1))


@inner_kernel
def _roams_through(slots: Records, lane: Record, model: Record, corners: Records) -> float:
    """Return the chance that a ghost that roamed into this lane still roams at its end."""
    start, roamed = slots[lane.start], np.inf
    for index in range(4):
        roamed = min(roamed, abs(corners[index].x - start.x) + abs(corners[index].y - start.y))
    onward = _roams_beyond(roamed + lane.end - lane.start, model)
    return onward / _roams_beyond(roamed, model) if onward else 0.0


@inner_kernel
def _steps_from_corner(corner: Record, lane: Record) -> int:
    """Return the steps from the corner to the end of the lane, or -1 if the corner is not in that lane."""
    for way in range(4):
        if lane.start < corner.slots[way] <= lane.end:
            return int(lane.end - corner.slots[way])
    return -1


@inner_kernel
def weigh_exits(
    slots: Records,
    slot: int,
    aims: Floats,
    model: Record,
    her: int,
    corners: Records,
    frame: int,
    odds: Floats,
) -> None:
    """Set `odds[exit, aim]` to the chance that a ghost has that aim and takes that exit of its lane.

    The ghost may first change its aim, and then takes the exit that points most nearly at that aim.
    """
    end = slots[slots[slot].end]
    scale = min((end.end - end.start) / model.chance_steps, 1) if model.chance_steps else 1
    leave_chance, new_corner_chance = model.leave_chase_chance * scale, model.new_corner_chance * scale
    wandering = 1 - aims[CHASING]
    roaming = ended = 0.0
    if aims[ROAMING]:
        roaming = aims[ROAMING] * (1 - new_corner_chance) * _roams_through(slots, end, model, corners)
        ended = aims[ROAMING] * (1 - new_corner_chance) - roaming
    hunting = aims[CHASING] * (1 - leave_chance) + ended
    for aim in range(CHASING + 1):
        if aim == CHASING:
            # Near ties are common, and the chances were fitted with them decided in double precision.
            across, down = np.float64(slots[her].x) - end.x, np.float64(slots[her].y) - end.y
            chance = hunting
        else:
            across, down = np.float64(corners[aim].x - end.x), np.float64(corners[aim].y - end.y)
            chance = aims[aim] * (1 - new_corner_chance)
            steps = _steps_from_corner(corners[aim], end) if model.roam_steps else -1
            if steps >= 0:
                roaming += chance * _roams_beyond(steps, model)
                hunting += chance * (1 - _roams_beyond(steps, model))
                chance = 0
            hunting += chance * model.start_chase_chance
            chance *= 1 - model.start_chase_chance
            chance += (wandering * new_corner_chance + aims[CHASING] * leave_chance) / 4
        if chance < model.faint_aim:
            for choice in range(end.exits):
                odds[choice, aim] = chance / end.exits
            continue
        down *= model.aim_height
        best, best_pull, second, second_pull = 0, -np.inf, 0, -np.inf
        for choice in range(end.exits):
            way = slots[end.onward[choice]].way
            pull = -down if way == UP else across if way == RIGHT else down if way == DOWN else -across
            odds[choice, aim] = chance * model.random_turn_chance / end.exits
            if pull > best_pull:
                best, best_pull, second, second_pull = choice, pull, best, best_pull
            elif pull > second_pull:
                second, second_pull = choice, pull
        chance *= 1 - model.random_turn_chance
        if model.aim_error and aim == CHASING:
            # On a tie the order of the ways decides.
            error = model.aim_error + model.aim_error_growth * frame
            margin = max(best_pull - second_pull, 0.5) / error
            upset = chance / (1 + np.exp(min(margin, 20)))
            odds[second, aim] += upset
            chance -= upset
        odds[best, aim] += chance
    for choice in range(end.exits):
        odds[choice, ROAMING] = roaming / end.exits


@inner_kernel
def ghost_speed(model: Record, slot: Record) -> float:
    """Return a ghost's speed in that slot of a lane, while it is not edible."""
    return float(model.speed * (model.vertical_pace if slot.facing in (UP, DOWN) else 1))
