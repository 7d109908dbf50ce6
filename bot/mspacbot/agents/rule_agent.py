"""An agent that plays by a rule base over the plain measures."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mspacbot.agents.parameters import Params
from mspacbot.agents.situation import Situation
from mspacbot.compiled import kernel
from mspacbot.fuzzy.engine import Engine, Floats, Program, choose
from mspacbot.fuzzy.rules import RuleBase
from mspacbot.fuzzy.votes import Votes
from mspacbot.maze import measuring
from mspacbot.maze.measures import COLUMNS, SETTINGS
from mspacbot.maze.measuring import ABSENT, DANGEROUS, EDIBLE, IN_PEN, Nodes, Record, measure_ways
from mspacbot.maze.tables import Tables, tables_of

_WORKING_SPACE = (0,) * (len(measuring.GHOST.names or ()) - 5)
_NO_GHOST = (0, 0, ABSENT, 0, 0, *_WORKING_SPACE)


def with_settings(params: Params) -> Params:
    """The parameters, and the default of each setting that a rule file leaves out."""
    return {name: each.default for name, each in SETTINGS.items()} | params


@kernel
def _measure_and_vote(
    positions: Record,
    ghosts: Record,
    dots: Nodes,
    pills: Nodes,
    tables: Tables,
    wanted: NDArray[np.bool_],
    program: Program,
    measures: Floats,
    votes: Floats,
) -> None:
    position, stack = positions[0], np.empty((measuring.SEARCH_ROOM, 4))
    measure_ways(position, ghosts, dots, pills, tables, wanted, stack, measures)
    choose(program, measures, tables.neighbours[position.node], position.heading, votes)


class _Workings(NamedTuple):
    engine: Engine
    measures: Floats

    @property
    def texts(self) -> dict[str, str]:
        return self.engine.texts

    def explain(self, direction: int) -> dict[str, dict[str, float]]:
        return self.engine.explain(self.measures[direction])


class RuleAgent:
    def __init__(self, rules: RuleBase, params: Params) -> None:
        self._engine, self._settings = Engine(rules, params), with_settings(params)
        self._positions, self._ghosts = np.zeros(1, measuring.POSITION), np.zeros(4, measuring.GHOST)
        self._hunger = self._level = self._least_food = 0

    def decide(self, situation: Situation) -> Votes:
        self._count_hunger(situation)
        return self._vote(situation, np.zeros((4, len(COLUMNS))))

    def _count_hunger(self, situation: Situation) -> None:
        world = situation.seen
        food = len(world.dots) + len(world.pills)
        if food < self._least_food or world.level != self._level:
            self._hunger, self._least_food, self._level = 0, food, world.level
        else:
            self._hunger = 0 if world.edible_frames else self._hunger + situation.elapsed

    def _vote(self, situation: Situation, measures: Floats) -> Votes:
        """Write the plain measures into the table, and fire the rules on it."""
        world, her, edition, engine = situation.world, situation.pacman, situation.edition, self._engine
        self._positions[0] = (
            her.node,
            her.heading,
            world.head_start,
            world.fruit.node if world.fruit else -1,
            world.lives,
            world.edible_frames,
            edition.edible_frames(world.level),
            self._hunger,
            edition.speeds(world.level).average,
            self._settings["recovery_frames"],
            self._settings["pill_detour"],
        )
        ghosts: list[tuple[float, ...]] = [_NO_GHOST] * 4
        for index, (_, _, node, heading, _, edible, _, eaten, in_pen, speed, beyond, _) in enumerate(
            world.ghosts
        ):
            state = ABSENT if eaten else IN_PEN if in_pen else EDIBLE if edible else DANGEROUS
            ghosts[index] = node, heading, state, beyond, speed, *_WORKING_SPACE
        self._ghosts[:] = ghosts
        strengths, votes = np.zeros((4, len(engine.names))), Votes()
        _measure_and_vote(
            self._positions,
            self._ghosts,
            world.dot_nodes,
            world.pill_nodes,
            tables_of(situation.maze),
            engine.wanted,
            engine.program,
            measures,
            strengths,
        )
        votes.strengths = dict(zip(engine.names, strengths.T.tolist(), strict=True))
        votes.workings = _Workings(engine, measures)
        return votes
