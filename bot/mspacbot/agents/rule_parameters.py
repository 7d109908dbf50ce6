"""The parameters of a rule base, with the ranges and steps by which they are tuned."""

import itertools
from collections.abc import Iterator
from functools import lru_cache

from mspacbot.agents.parameters import Parameter, ParameterSpace, Params
from mspacbot.fuzzy.curves import POINTS
from mspacbot.fuzzy.rules import WAY_SUM, Bounds, RuleBase
from mspacbot.fuzzy.shapes import SCALES, SHAPES
from mspacbot.fuzzy.terms import Term
from mspacbot.maze.measures import MEASURES, PLAIN_SETTINGS, SETTINGS

_Limits = tuple[float, float, float]
"""A parameter's least, most and step."""


def useful_range(base: RuleBase, variable: str) -> Bounds:
    """Return the range of a measure or output, or else the stretch of its terms with a margin."""
    least, most = base.extent(variable, base.values)
    if (declared := base.outputs.get(variable) or base.inputs.get(variable)) and declared.bounds:
        return least, most
    if variable in MEASURES and variable not in base.outputs:
        return MEASURES[variable].least, MEASURES[variable].most
    margin = (most - least) / 2
    return (max(least - margin, 0) if least >= 0 else least - margin), most + margin


def _limits_of(term: Term, base: RuleBase, bounds: Bounds) -> Iterator[_Limits]:
    (least, most), numbers = bounds, term.places(base.values)
    places = [numbers[at] for at in term.place_indices] or [least]
    left, right = term.extent(base.values)
    spread = (right - left) / (4 if term.curve == POINTS else 16) or (most - least) / 20
    for role, number in zip(term.roles, numbers, strict=True):
        if role in SCALES:
            yield min(number / 10, number * 10), max(number / 10, number * 10), abs(number) / 5
        elif role == "coefficient":
            size = abs(number) or 0.2
            yield number - 10 * size, number + 10 * size, size / 4
        else:
            yield min(least, *places), max(most, *places), max(spread, (most - least) / 50)


def _as_used(base: RuleBase) -> dict[str, _Limits]:
    """Return the least, most and step of each parameter that a term, rule or setting uses."""
    values, found = base.values, {name: (each.least, each.most, each.step) for name, each in SETTINGS.items()}
    ranges = {name: useful_range(base, name) for name in {term.measure for term in base.used_terms}}
    for term in base.used_terms:
        named = zip(term.x_names, _limits_of(term, base, ranges[term.measure]), strict=True)
        found |= {name: limits for name, limits in named if name and name not in SETTINGS}
    for rule in base.rules:
        votes = rule.conclusions[0].measure == WAY_SUM.name
        for name in [rule.weight_name] if rule.weight_name else rule.factors:
            if isinstance(name, str):
                size = abs(values[name]) or 0.2
                _, most, step = found.get(name, (0, max(10, 4 * size) if votes else max(1, size), size / 4))
                found[name] = min(values[name], 0), most, step
    return found


def _held_by_default(base: RuleBase, used: dict[str, _Limits]) -> set[str | None]:
    """Return the parameters that are not tuned unless they are named.

    An upright edge at a term's end is a shoulder, which is meant to reach the end of the range.
    """
    idle = {*(base.values.keys() - used), *(() if base.searches else SETTINGS.keys() - PLAIN_SETTINGS)}
    sloping = (term for term in base.terms.values() if len(set(term.xs)) > 1 and term.shape != "Rectangle")
    ends = (names for term in sloping for names in (term.x_names[:2], term.x_names[-2:]))
    return {*idle, *(a for a, b in ends if a == b and a not in base.params)}


@lru_cache(maxsize=256)
def parameter_space(base: RuleBase) -> ParameterSpace:
    used, parameters, pairs = _as_used(base), [], list[tuple[str, str]]()
    held_names = _held_by_default(base, used)
    for name, value in base.values.items():
        least, most, step = used.get(name, (min(value, 0), abs(value) + 1000, 1))
        held = name in held_names
        if declared := base.params.get(name):
            (least, most), step = declared.bounds or (least, most), declared.step or step
            held |= declared.held
        parameters.append(Parameter(name, value, least, most, step, held))
    for term in base.terms.values():
        pairs += itertools.pairwise(_ascending(term, base.values))
    return ParameterSpace(tuple(parameters), tuple(dict.fromkeys(pairs)))


def _ascending(term: Term, params: Params) -> list[str]:
    """Return the parameters that are the term's places, from left to right."""
    return sorted({name for at in term.place_indices if (name := term.x_names[at])}, key=params.__getitem__)


def _top(term: Term, params: Params) -> list[str]:
    """Return the parameters at the left and right of the term's top, or of all of it if it is smooth."""
    names = term.x_names
    if term.curve != POINTS or term.shape == "Rectangle" or term.is_crisp:
        return _ascending(term, params)
    degrees = term.degrees or SHAPES[term.shape].degrees
    top = {name for name, degree in zip(names, degrees, strict=True) if name and degree == max(degrees)}
    return sorted(top, key=params.__getitem__)


def neighbouring_places(base: RuleBase, params: Params) -> list[tuple[str, str]]:
    """Return the pairs whose order keeps neighbouring terms in their order, and overlapping where they do."""
    pairs = []
    for variable in dict.fromkeys(term.measure for term in base.used_terms):
        terms = [(_top(t, params), _ascending(t, params)) for t in base.used_terms if t.measure == variable]
        terms = sorted(
            (each for each in terms if each[0]), key=lambda each: sum(params[each[0][i]] for i in (0, -1))
        )
        for (top, whole), (next_top, next_whole) in itertools.pairwise(terms):
            pairs += [(top[-1], next_top[0]), (top[0], next_top[0]), (top[-1], next_top[-1])]
            pairs += [(whole[0], next_whole[0]), (whole[-1], next_whole[-1]), (next_whole[0], whole[-1])]
    return [(a, b) for a, b in pairs if params[a] < params[b]]
