"""Handa (2008): Avoid, Chase, Eat and Go-Through. docs/agents.md gives the reading of the paper."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from mspacbot.agents.parameters import Parameter, Params
from mspacbot.agents.situation import Situation
from mspacbot.fuzzy.votes import Membership, Ramp, Votes
from mspacbot.maze import Maze
from mspacbot.model import STICKS, Ghost

RULES = AVOID, CHASE, EAT, GO_THROUGH = "Avoid", "Chase", "Eat", "Go-Through"


class Handa:
    """A subclass adds a rule by adding to the votes that `decide` returns."""

    parameters: ClassVar[Sequence[Parameter]] = [
        Parameter("avoid_x1", 8, 0, 160, step=6),
        Parameter("avoid_x2", 30, 0, 160, step=6),
        Parameter("chase_x1", 10, 0, 240, step=15),
        Parameter("chase_x2", 110, 0, 240, step=15),
        Parameter("go_through_x1", 8, 0, 80, step=5),
        Parameter("go_through_x2", 24, 0, 80, step=5),
        # The paper does not tune these.
        Parameter("eat_strength", 0.05, 0.005, 1, step=0.04, held=True),
        Parameter("pill_detour", 30, -200, 200, step=20, held=True),
        Parameter("recovery_frames", 24, 0, 200, step=12, held=True),
    ]
    memberships: ClassVar[Sequence[Membership]] = [
        Membership(AVOID, "avoid", "steps to a ghost"),
        Membership(CHASE, "chase", "steps to an edible ghost"),
        Membership(GO_THROUGH, "go_through", "her lead at the intersection, in steps", rising=True),
    ]
    presets: ClassVar[Mapping[str, Mapping[str, float]]] = {
        "hand": {},
        # docs/results.md gives the run that found it.
        "evolved": {
            "avoid_x1": 0.5886553659037399,
            "avoid_x2": 61.45543261050814,
            "chase_x1": 5.6555757753739675,
            "chase_x2": 20.089502201196293,
            "go_through_x1": 0.0,
            "go_through_x2": 8.75729627174316,
        },
        # All but blind to ghosts: a start from which evolution has something to show.
        "poor": {
            "avoid_x1": 0,
            "avoid_x2": 2,
            "chase_x1": 0,
            "chase_x2": 2,
            "go_through_x1": 60,
            "go_through_x2": 80,
        },
    }

    def __init__(self, params: Params, seed: int) -> None:
        self._close = Ramp(params["avoid_x1"], params["avoid_x2"])
        self._close_enough_to_chase = Ramp(params["chase_x1"], params["chase_x2"])
        self._lead = Ramp(params["go_through_x1"], params["go_through_x2"])
        self._eat_strength, self._pill_detour = params["eat_strength"], params["pill_detour"]
        self._recovery_frames = params["recovery_frames"]

    def decide(self, situation: Situation) -> Votes:
        votes, world, maze, her = Votes(RULES), situation.world, situation.maze, situation.pacman
        recovering = world.edible_frames <= self._recovery_frames
        threats, prey, alarm = [], False, 0.0
        for ghost in world.ghosts:
            if ghost.in_pen or ghost.eaten:
                continue
            if ghost.edible and not recovering:
                prey = True
                if closeness := self._close_enough_to_chase.falling(situation.steps(ghost)):
                    votes.either(CHASE, situation.towards(ghost), closeness)
                continue
            threats.append(ghost)
            if closeness := self._close.falling(situation.steps(ghost)):
                towards = situation.towards(ghost)
                votes.add(AVOID, [way for way in situation.ways if way not in towards], closeness)
                alarm = max(alarm, closeness)
        if alarm:
            for way in situation.ways:
                if ahead := self._lead.rising(_lead(maze, her.node, way.direction, threats)):
                    votes.add(GO_THROUGH, way, min(alarm, ahead))
        pill_wanted = len(threats) >= 2 and not prey
        if (food := _next_meal(situation, self._pill_detour * (-1 if pill_wanted else 1))) is not None:
            directions = maze.towards(her.node, food) or {her.heading} & {*maze.exits[her.node]}
            votes.add(EAT, [STICKS[direction] for direction in directions], self._eat_strength)
        return votes


def _lead(maze: Maze, node: int, direction: int, ghosts: list[Ghost]) -> float:
    """By how many steps she beats every ghost to the next intersection that way."""
    crossing, steps = maze.next_intersection[node, direction].tolist()
    if crossing < 0:
        return 0.0
    best, distance = float("inf"), maze.distance.item
    for ghost in ghosts:
        from_crossing = distance(crossing, ghost.node)
        if from_crossing < distance(node, ghost.node) + steps:  # one that must follow her cannot cut her off
            best = min(best, from_crossing - steps)
    return best


def _next_meal(situation: Situation, pill_handicap: float) -> int | None:
    """The closest food. A power pill counts as `pill_handicap` steps further away than it is."""
    world, maze, here = situation.world, situation.maze, situation.pacman.node
    meals: list[tuple[int, float]] = []
    if len(world.dot_nodes):
        meals.append(maze.closest(here, world.dot_nodes))
    if len(world.pill_nodes):
        node, steps = maze.closest(here, world.pill_nodes)
        meals.append((node, steps + pill_handicap))
    return min(meals, key=lambda meal: meal[1])[0] if meals else None
