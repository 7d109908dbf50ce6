"""An agent's named, bounded parameters."""

import difflib
import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mspacbot.errors import BadInput

Params = dict[str, float]
Vector = NDArray[np.float64]

_LEAST_GAP = 0.01


@dataclass(frozen=True)
class Parameter:
    name: str
    default: float
    low: float
    high: float
    step: float
    """The standard deviation with which an optimiser first varies it."""


@dataclass(frozen=True)
class ParameterSpace:
    parameters: tuple[Parameter, ...] = ()
    ordered: tuple[tuple[str, str], ...] = ()
    """Pairs whose first must stay below the second."""
    groups: tuple[tuple[str, ...], ...] = ()
    """Probabilities that together make 1."""

    @property
    def names(self) -> list[str]:
        return [parameter.name for parameter in self.parameters]

    @property
    def steps(self) -> Vector:
        return np.array([parameter.step for parameter in self.parameters])

    def vector(self, params: Params) -> Vector:
        return np.array([params[name] for name in self.names])

    def complete(self, given: Mapping[str, object]) -> Params:
        """`given` over the defaults. Anything unknown or out of range is refused by name."""
        by_name = {parameter.name: parameter for parameter in self.parameters}
        params = {name: float(parameter.default) for name, parameter in by_name.items()}
        for name, value in given.items():
            if name not in by_name:
                close = difflib.get_close_matches(str(name), by_name, n=1)
                hint = (
                    f"Did you mean {close[0]!r}?"
                    if close
                    else "docs/agents.md leads to each agent's parameters."
                )
                raise BadInput(f"This agent has no parameter {name!r}. {hint}")
            low, high = by_name[name].low, by_name[name].high
            if (
                isinstance(value, bool)
                or not isinstance(value, int | float | np.number)
                or not low <= value <= high
            ):
                raise BadInput(
                    f"The parameter {name} is {value!r:.40}; make it a number from {low:g} to {high:g}."
                )
            params[name] = float(value)
        for first, second in self.ordered:
            if params[first] >= params[second]:
                raise BadInput(f"Make {first} ({params[first]:g}) less than {second} ({params[second]:g}).")
        for group in self.groups:
            if not any(params[name] for name in group):
                raise BadInput(f"The probabilities {', '.join(group)} are all 0; raise one of them.")
        return params

    def repair(self, vector: Vector) -> Params:
        """The nearest valid parameters to an optimiser's proposal."""
        by_name = {parameter.name: parameter for parameter in self.parameters}
        params = {
            parameter.name: min(max(value, float(parameter.low)), float(parameter.high))
            for parameter, value in zip(self.parameters, vector.tolist(), strict=True)
        }
        for first, second in self.ordered:
            low, high = sorted((params[first], params[second]))
            params[first] = min(low, by_name[second].high - _LEAST_GAP)
            params[second] = min(max(high, low + _LEAST_GAP), by_name[second].high)
        for group in self.groups:
            total = math.fsum(params[name] for name in group)
            params.update({name: params[name] / total if total else 1 / len(group) for name in group})
        return params
