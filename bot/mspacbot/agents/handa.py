"""Handa (2008): Avoid, Chase, Eat and Go-Through. docs/agents.md gives the reading of the paper."""

from mspacbot.agents.fuzzy import Inference, Membership, Ramp
from mspacbot.agents.parameters import Parameter, ParameterSpace, Params
from mspacbot.maze import Maze
from mspacbot.model import Actor, Decision, Ghost, World

RULES = AVOID, CHASE, EAT, GO_THROUGH = "Avoid", "Chase", "Eat", "Go-Through"

SPACE = ParameterSpace(
    (
        Parameter("avoid_x1", 8, 0, 160, step=6),
        Parameter("avoid_x2", 30, 0, 160, step=6),
        Parameter("chase_x1", 10, 0, 240, step=15),
        Parameter("chase_x2", 110, 0, 240, step=15),
        Parameter("go_through_x1", 8, 0, 80, step=5),
        Parameter("go_through_x2", 24, 0, 80, step=5),
    ),
    ordered=(("avoid_x1", "avoid_x2"), ("chase_x1", "chase_x2"), ("go_through_x1", "go_through_x2")),
)

MEMBERSHIPS = (
    Membership(AVOID, "avoid", "steps to a ghost"),
    Membership(CHASE, "chase", "steps to an edible ghost"),
    Membership(GO_THROUGH, "go_through", "her lead at the intersection, in steps", rising=True),
)
PRESETS = {
    "hand": SPACE.complete({}),
    # The result of scripts/repeat_handa.py from the hand-coded start.
    "evolved": {
        "avoid_x1": 42.04335282126161,
        "avoid_x2": 52.168562713133504,
        "chase_x1": 0.0,
        "chase_x2": 82.609773892406,
        "go_through_x1": 0.0,
        "go_through_x2": 33.04880139688504,
    },
    # All but blind to ghosts: a start from which evolution has something to show.
    "poor": SPACE.complete(
        {"avoid_x1": 0, "avoid_x2": 2, "chase_x1": 0, "chase_x2": 2, "go_through_x1": 60, "go_through_x2": 80}
    ),
}

EAT_STRENGTH = 0.05
PILL_DETOUR = 30  # steps that she will go out of her way for a power pill, or to spare one
RECOVERY_FRAMES = 24  # an edible ghost counts as dangerous this long before it is


class Handa:
    def __init__(self, params: Params) -> None:
        self._close = Ramp(params["avoid_x1"], params["avoid_x2"])
        self._close_enough_to_chase = Ramp(params["chase_x1"], params["chase_x2"])
        self._lead = Ramp(params["go_through_x1"], params["go_through_x2"])

    def decide(self, world: World, maze: Maze, pacman: Actor) -> Decision:
        votes, here = Inference(RULES), pacman.node
        recovering = world.edible_frames <= RECOVERY_FRAMES
        outside = [ghost for ghost in world.ghosts if not (ghost.in_pen or ghost.eaten)]
        threats = [ghost for ghost in outside if recovering or not ghost.edible]
        prey = [ghost for ghost in outside if ghost.edible and not recovering]

        alarm = 0.0
        for ghost in threats:
            if closeness := self._close.falling(int(maze.distance[here, ghost.node])):
                towards = maze.towards(here, ghost.node)
                votes.add(AVOID, [way for way in maze.exits[here] if way not in towards], closeness)
                alarm = max(alarm, closeness)
        for ghost in prey:
            closeness = self._close_enough_to_chase.falling(int(maze.distance[here, ghost.node]))
            votes.either(CHASE, maze.towards(here, ghost.node), closeness)
        if alarm:
            for way in maze.exits[here]:
                votes.add(GO_THROUGH, [way], min(alarm, self._lead.rising(lead(maze, here, way, threats))))
        if (food := _next_meal(world, maze, here, threats, prey)) is not None:
            votes.add(EAT, maze.towards(here, food) or {pacman.heading} & {*maze.exits[here]}, EAT_STRENGTH)
        return votes.decide(maze.exits[here], pacman.heading)


def lead(maze: Maze, node: int, way: int, ghosts: list[Ghost]) -> float:
    """By how many steps she beats every ghost to the next intersection that way."""
    crossing, steps = maze.next_intersection[node, way].tolist()
    if crossing < 0:
        return 0.0
    best = float("inf")
    for ghost in ghosts:
        from_her, from_crossing = (
            int(maze.distance[node, ghost.node]),
            int(maze.distance[crossing, ghost.node]),
        )
        if from_crossing < from_her + steps:  # one that must follow her there cannot cut her off
            best = min(best, from_crossing - steps)
    return best


def _next_meal(world: World, maze: Maze, here: int, threats: list[Ghost], prey: list[Ghost]) -> int | None:
    """The closest pill. Power pills come first with ghosts about, and last while they would be wasted."""
    meals = []
    if len(world.dot_nodes):
        meals.append(maze.closest(here, world.dot_nodes))
    if len(world.pill_nodes):
        node, steps = maze.closest(here, world.pill_nodes)
        wanted = len(threats) >= 2 and not prey
        meals.append((node, steps + (-PILL_DETOUR if wanted else PILL_DETOUR)))
    return min(meals, key=lambda meal: meal[1])[0] if meals else None
