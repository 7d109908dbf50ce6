"""An agent's named, bounded parameters."""

import itertools
import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeGuard

import numpy as np
from numpy.typing import NDArray

from mspacbot.errors import BadInput
from mspacbot.spelling import suggest

Params = dict[str, float]
Vector = NDArray[np.float64]

_LEAST_GAP = 0.01


def _is_number(value: object) -> TypeGuard[float]:
    is_real = isinstance(value, int | float | np.integer | np.floating) and not isinstance(value, bool)
    return is_real and -math.inf < value < math.inf  # type: ignore[operator]


@dataclass(frozen=True)
class Parameter:
    name: str
    default: float
    least: float
    most: float
    step: float | None = None
    """The standard deviation with which an optimiser first varies it; if None, a tenth of the range."""
    held: bool = False
    """`evolve` varies it only when --tune names it."""


@dataclass(frozen=True)
class ParameterSpace:
    parameters: tuple[Parameter, ...] = ()
    ordered: tuple[tuple[str, str], ...] = ()
    """Pairs whose first must stay below the second."""
    groups: tuple[tuple[str, ...], ...] = ()
    """Groups of probabilities, each of which adds up to 1."""

    def __post_init__(self) -> None:
        names = Counter(self.names)
        for each in self.parameters:
            figures = (each.default, each.least, each.most, 1 if each.step is None else each.step)
            if not (isinstance(each.name, str) and all(map(_is_number, figures))):
                raise BadInput(f"{each} needs a name and finite numbers.")
            if each.least >= each.most or figures[-1] <= 0:
                raise BadInput(f"{each.name} needs its least below its most, and a step above 0.")
            if names[each.name] > 1:
                raise BadInput(f"The parameter {each.name} is declared twice.")
        for name in itertools.chain(*self.ordered, *self.groups):
            if name not in names:
                raise BadInput(f"A membership or a group needs a parameter {name!r}.{suggest(name, names)}")

    @property
    def names(self) -> list[str]:
        return [parameter.name for parameter in self.parameters]

    @property
    def unheld(self) -> tuple[str, ...]:
        """The names that `evolve` tunes unless it is told otherwise."""
        return tuple(each.name for each in self.parameters if not each.held)

    @cached_property
    def _steps(self) -> dict[str, float]:
        return {each.name: each.step or (each.most - each.least) / 10 for each in self.parameters}

    @property
    def steps(self) -> Vector:
        return np.array(list(self._steps.values()))

    def keeping_order(self, pairs: Iterable[tuple[str, str]], values: Params) -> "ParameterSpace":
        """Return the space with these pairs ordered too. `repair` needs them all sorted by `values`."""
        more = {(a, b) for a, b in pairs if values[a] + self._gap(b) <= values[b]} - {*self.ordered}
        ordered = sorted({*self.ordered, *more}, key=lambda pair: (values[pair[0]], pair))
        return replace(self, ordered=tuple(ordered)) if more else self

    def _gap(self, name: str) -> float:
        """Return the least distance between this parameter and one that must stay below it."""
        return min(_LEAST_GAP, self._steps[name] / 10)

    def rounded(self, params: Params) -> Params:
        """Return the values to two digits of each one's step, or to as many more as keep them valid."""
        exact = {name: params[name] for group in self.groups for name in group}
        for digits in range(1, 6):
            values = {
                name: round(params[name], digits - math.floor(math.log10(step))) or 0.0
                for name, step in self._steps.items()
            }
            with suppress(BadInput):
                return self.complete(values | exact)
        return params

    def only(self, names: Collection[str], rest: Params) -> "ParameterSpace":
        """Return the space of `names`, narrowed so that any point in it is valid beside the `rest`."""
        kept = {
            each.name: replace(
                each, default=float(each.default), least=float(each.least), most=float(each.most), step=step
            )
            for each, step in zip(self.parameters, self.steps.tolist(), strict=True)
            if each.name in names
        }
        for first, second in self.ordered:
            gap = self._gap(second)
            if first in kept and second not in kept:
                kept[first] = replace(kept[first], most=min(kept[first].most, rest[second] - gap))
            elif second in kept and first not in kept:
                kept[second] = replace(kept[second], least=max(kept[second].least, rest[first] + gap))
        whole_groups = tuple(group for group in self.groups if kept.keys() >= set(group))
        for group in set(self.groups) - set(whole_groups):
            if not any(rest[name] for name in group if name not in kept):
                kept |= {name: replace(kept[name], least=_LEAST_GAP) for name in group if name in kept}
        ordered = tuple(pair for pair in self.ordered if kept.keys() >= set(pair))
        return ParameterSpace(tuple(kept.values()), ordered, whole_groups)

    def vector(self, params: Params) -> Vector:
        return np.array([params[name] for name in self.names])

    def complete(self, given: Mapping[str, object]) -> Params:
        """Return `given`, with the defaults for the rest. Refuse an unknown name or a value out of range."""
        by_name = {parameter.name: parameter for parameter in self.parameters}
        params = {}
        for name, value in ({name: each.default for name, each in by_name.items()} | dict(given)).items():
            if name not in by_name:
                hint = suggest(str(name), by_name) or f" It has: {', '.join(list(by_name)[:12]) or 'none'}."
                raise BadInput(f"This agent has no parameter {name!r:.80}.{hint}")
            low, high = by_name[name].least, by_name[name].most
            if not (_is_number(value) and low <= value <= high):
                cure = f"make it a number from {low:g} to {high:g}"
                raise BadInput(f"The parameter {name} is {value!r:.40}; {cure}.")
            params[name] = float(value)
        for first, second in self.ordered:
            if params[first] >= params[second]:
                raise BadInput(f"Make {first} ({params[first]:g}) less than {second} ({params[second]:g}).")
        for group in self.groups:
            if not any(params[name] for name in group):
                raise BadInput(f"The probabilities {', '.join(group)} are all 0; raise one of them.")
        return params

    def nearest(self, stored: Params) -> Params:
        """Return valid parameters from stored ones, whose names and ranges may have changed since."""
        params = {each.name: float(stored.get(each.name, each.default)) for each in self.parameters}
        try:
            return self.complete(params)
        except BadInput:
            return self.repair(self.vector(params))

    def repair(self, vector: Vector) -> Params:
        """Return the valid parameters that are nearest to an optimiser's proposal."""
        by_name = {parameter.name: parameter for parameter in self.parameters}
        params = {
            parameter.name: min(max(value, float(parameter.least)), float(parameter.most))
            for parameter, value in zip(self.parameters, vector.tolist(), strict=True)
        }
        for first, second in self.ordered:
            low, high = sorted((params[first], params[second]))
            x1, x2 = by_name[first], by_name[second]
            params[first] = max(min(low, x1.most, x2.most - self._gap(second)), float(x1.least))
            params[second] = min(max(high, params[first] + self._gap(second), x2.least), x2.most)
        for first, second in self.ordered:  # A later pair may have undone an earlier one.
            params[second] = min(max(params[second], params[first] + self._gap(second)), by_name[second].most)
        for first, second in reversed(self.ordered):
            if params[first] >= params[second]:
                params[first] = params[second] - self._gap(second)
        for group in self.groups:
            total = math.fsum(params[name] for name in group)
            params.update({name: params[name] / total if total else 1 / len(group) for name in group})
        return params
