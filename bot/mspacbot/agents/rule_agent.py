"""An agent that plays by a rule base over the plain measures."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mspacbot.agents.own_measures import Measuring
from mspacbot.agents.parameters import Params
from mspacbot.agents.situation import GIVEN_FIELDS, Situation
from mspacbot.compiled import kernel
from mspacbot.fuzzy.engine import Engine, Floats, Program, choose
from mspacbot.fuzzy.rules import RuleBase
from mspacbot.fuzzy.votes import Votes
from mspacbot.maze import measuring
from mspacbot.maze.measures import COLUMNS, SETTINGS
from mspacbot.maze.measuring import Nodes, Record, measure_ways
from mspacbot.maze.tables import Tables, tables_of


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


class RuleWorkings(NamedTuple):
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
        self._given_ghosts = self._ghosts[GIVEN_FIELDS]  # It is quicker to fill a view of few fields.
        self.own_measures: list[Measuring] = []
        """One for each of the rule base's own measures, in their order."""

    def decide(self, situation: Situation) -> Votes:
        return self._vote(situation, self._new_table(situation))

    def _new_table(self, situation: Situation) -> Floats:
        """Return a table of measures with a row for each direction, in which the user's own are filled in."""
        table = np.zeros((4, len(self._engine.columns)))
        for column, measure in enumerate(self.own_measures, len(COLUMNS)):
            for way in situation.ways:
                table[way.direction, column] = measure(situation, way)
        return table

    def _vote(self, situation: Situation, measures: Floats) -> Votes:
        """Write the plain measures into the table, and fire the rules on it."""
        world, engine = situation.world, self._engine
        assert measures.shape[1] == len(engine.columns), "the table must come from _new_table"
        situation.fill(self._positions, self._given_ghosts, self._settings)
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
        votes.workings = RuleWorkings(engine, measures)
        return votes
