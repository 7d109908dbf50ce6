"""A rule base with values for its parameters, ready to be played, explained or tried at any inputs."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from mspacbot.fuzzy.curves import Floats
from mspacbot.fuzzy.inference import TIE, Program, choose, vote, vote_on_rows
from mspacbot.fuzzy.layout import Layout, lay_out, outputs_with_defaults
from mspacbot.fuzzy.rules import WAY_SUM, RuleBase
from mspacbot.fuzzy.terms import degree_of
from mspacbot.maze.measures import COLUMNS

__all__ = ["TIE", "Engine", "Floats", "Program", "choose", "degree_of", "lay_out", "vote"]


class Engine:
    def __init__(self, base: RuleBase, params: Mapping[str, float]) -> None:
        self.base, self.params = base, params
        self.texts = {rule.name: f"{rule.sentence} WITH {rule.weight(params):.4g}" for rule in base.rules}
        for name in outputs_with_defaults(base):
            self.texts[f"DEFAULT of {base.shown(name)}"] = "while no rule speaks of it"
        self.names = list(self.texts)
        """The name of each vote: first the rules, and then the outputs' defaults."""
        self.program = lay_out(base, params, base.rules)
        self.columns = (*COLUMNS, *base.own_measures)
        """The columns that a table of measures must have for this rule base."""
        self.wanted = np.zeros(len(self.columns), np.bool_)
        """Whether each column is read by a formula, or by a rule whose weight is not 0."""
        counting = (each for rule in base.rules if rule.weight(params) for each in rule.conditions)
        self._conditions = [each for each in dict.fromkeys(counting) if each.measure not in base.outputs]
        for measure in {*(each.measure for each in self._conditions), *base.formula_inputs}:
            self.wanted[base.columns_of(measure)] = True

    def uses(self, measure: str) -> bool:
        return bool(self.wanted[self.base.columns_of(measure)[0]])

    @cached_property
    def _whole(self) -> Layout:
        return Layout(self.base, self.params, self.base.rules, whole=True)

    def outputs_at(self, rows: Floats) -> dict[str, Floats]:
        """Return each output's value for each row of measures, or NaN where it has none."""
        values = np.empty((len(rows), len(self.base.outputs)))
        vote_on_rows(self._whole.program, np.array(rows, np.float64), np.empty(len(self.names)), values)
        return dict(zip(map(self.base.shown, self.base.outputs), values.T, strict=True))

    def strengths_at(self, row: Floats) -> dict[str, float]:
        """Return how far each rule's antecedent holds, added up over the ghosts if it names `each_ghost`."""
        self.outputs_at(row[np.newaxis])
        strengths = {rule.name: 0.0 for rule in self.base.rules}
        for rule, end in self._whole.ends:
            strengths[self.names[rule]] += float(self._whole.program.conditions["strength"][end])
        return strengths

    def explain(self, row: Floats) -> dict[str, dict[str, float]]:
        """Return the measures that the rules read in one way's row, their terms' degrees, and any outputs."""
        measures, degrees = {}, {}
        for each in self._conditions:
            for column in self.base.columns_of(each.measure):
                measures[self.columns[column]] = float(row[column])
                if term := self.base.term(each):
                    name = f"{self.columns[column]} IS {each.term}"
                    degrees[name] = float(degree_of(term, self.params, row[column]))
        measures |= {self.columns[column]: float(row[column]) for column in np.flatnonzero(self.wanted)}
        parts = {"measures": measures, "degrees": degrees}
        if list(self.base.outputs) != [WAY_SUM.name]:
            parts["outputs"] = {
                name: float(each[0]) for name, each in self.outputs_at(row[np.newaxis]).items()
            }
        return parts
