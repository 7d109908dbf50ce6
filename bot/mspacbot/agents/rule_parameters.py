"""The parameters of a rule base, with the ranges and steps by which they are tuned."""

import itertools
from functools import lru_cache

from mspacbot.agents.parameters import Parameter, ParameterSpace
from mspacbot.fuzzy.rules import RuleBase
from mspacbot.maze.measures import MEASURES, SETTINGS


def _as_used(base: RuleBase) -> dict[str, tuple[float, float, float]]:
    """The least, most and step that suit each parameter that has an effect, by where it stands."""
    values, found = base.values, {name: (each.least, each.most, each.step) for name, each in SETTINGS.items()}
    for term in base.used_terms:
        measure, places = MEASURES[term.measure], term.places(values)
        span = measure.most - measure.least
        step = max((places[-1] - places[0]) / 4, span / 50)
        bounds = min(measure.least, places[0]), max(measure.most, places[-1]), step
        found |= {name: bounds for name in term.x_names if name and name not in SETTINGS}
    for rule in base.rules:
        for name in [rule.weight_name] if rule.weight_name else rule.factors:
            if isinstance(name, str):
                size = abs(values[name]) or 0.2
                _, most, step = found.get(name, (0, max(10, 4 * size), size / 4))
                found[name] = min(values[name], 0), most, step
    return found


@lru_cache(maxsize=256)
def parameter_space(base: RuleBase) -> ParameterSpace:
    used, parameters = _as_used(base), []
    for name, value in base.values.items():
        least, most, step = used.get(name, (min(value, 0), abs(value) + 1000, 1))
        held = name not in used
        if declared := base.params.get(name):
            (least, most), step = declared.bounds or (least, most), declared.step or step
            held |= declared.held
        parameters.append(Parameter(name, value, least, most, step, held))
    pairs = (pair for term in base.terms.values() for pair in itertools.pairwise(term.x_names))
    return ParameterSpace(tuple(parameters), tuple(dict.fromkeys((a, b) for a, b in pairs if a and b)))
