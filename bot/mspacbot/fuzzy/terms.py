"""A term: a named membership function of one measure or output."""

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from mspacbot.fuzzy.curves import POINTS, smooth_degree
from mspacbot.fuzzy.formulas import Formula
from mspacbot.fuzzy.shapes import SCALES, SHAPES, SINGLETON

_DRAWN_POINTS = 201

Value = float | str
"""A number, or the name of a PARAM."""


def as_text(value: Value) -> str:
    return value if isinstance(value, str) else repr(float(value)).removesuffix(".0")


@dataclass(frozen=True, kw_only=True)
class Statement:
    above: tuple[str, ...] = ()
    """The comments and blank lines before it."""
    remark: str = ""
    """The comment at its end."""
    spelling: str = ""
    """Its name as an FCL file writes it, for the programs to which case matters."""


@dataclass(frozen=True, kw_only=True)
class Term(Statement):
    """A membership function. Without a shape or a formula, straight lines join its points."""

    measure: str
    """The measure or the output that it describes."""
    name: str
    xs: tuple[Value, ...]
    """The places of its points, or the numbers of its shape or formula."""
    degrees: tuple[float, ...] = ()
    shape: str = ""
    formula: Formula | None = None
    height: float = 1
    power: int = 1
    fixed: bool = False
    """Its numbers are constants, not tunable parameters."""
    for_search: bool = False
    """The search reads this term, in place of its own default for the measure."""

    @property
    def is_crisp(self) -> bool:
        """Whether the term stands for one value, and so has no area."""
        return self.shape == SINGLETON or self.formula is not None

    @property
    def roles(self) -> tuple[str, ...]:
        """The role of each of its numbers, such as "centre" or "width"."""
        if self.shape:
            return SHAPES[self.shape].numbers
        return ("coefficient" if self.formula else "point",) * len(self.xs)

    @property
    def place_indices(self) -> list[int]:
        """The indices of those of its numbers that are places on its axis."""
        return [at for at, role in enumerate(self.roles) if role not in (*SCALES, "coefficient")]

    @cached_property
    def x_names(self) -> list[str | None]:
        """The name of the parameter for each number, or None. Places that coincide share one parameter."""
        names = [
            x if isinstance(x, str) else None if self.fixed else f"{self.measure}_{self.name}_x{number}"
            for number, x in enumerate(self.xs, 1)
        ]
        for before, after in itertools.pairwise(self.place_indices):
            names[after] = names[before] if self.xs[after] == self.xs[before] else names[after]
        return names

    def places(self, params: Mapping[str, float]) -> list[float]:
        """Return the value of each of its numbers."""
        return [params[name] if name else float(x) for name, x in zip(self.x_names, self.xs, strict=True)]

    @property
    def curve(self) -> int:
        return SHAPES[self.shape].curve if self.shape else POINTS

    def points(self, params: Mapping[str, float]) -> tuple[list[float], list[float]]:
        """Return the places and degrees of a term that is straight between points, with no two at one place.

        At an upright edge, the place itself has the higher degree.
        """
        xs, degrees = self.places(params), list(self.degrees)
        if shape := SHAPES.get(self.shape):
            xs, degrees = list(shape.outline(*xs)), [self.height * degree for degree in shape.degrees]
            if xs[0] > xs[-1]:
                xs, degrees = xs[::-1], degrees[::-1]
        points: list[tuple[float, float]] = []
        for x, group in itertools.groupby(zip(xs, degrees, strict=True), key=lambda point: point[0]):
            there = [degree for _, degree in group]
            points += [(x - 1e-9 - math.ulp(x), there[0])] * (there[0] < max(there))
            points += [(x, max(there))]
            points += [(x + 1e-9 + math.ulp(x), there[-1])] * (there[-1] < max(there))
        return [x for x, _ in points], [degree for _, degree in points]

    def extent(self, params: Mapping[str, float]) -> tuple[float, float]:
        """Return the stretch of its axis beyond which it is level, or all but level."""
        numbers = self.places(params)
        places = [numbers[at] for at in self.place_indices] or [0.0]
        reach = SHAPES[self.shape].reach(*numbers) if self.shape else 0
        return min(places) - reach, max(places) + reach

    @property
    def definition(self) -> str:
        """The text that follows := in a rule file or an FCL file."""
        numbers = [*map(as_text, self.xs), *[as_text(self.height)] * (self.height != 1)]
        if self.formula:
            return self.formula.text.format(*numbers)
        if self.shape == SINGLETON and not isinstance(self.xs[0], str) and self.height == 1:
            return numbers[0]
        if self.shape:
            return " ".join([self.shape, *numbers])
        return " ".join(f"({x}, {as_text(y)})" for x, y in zip(numbers, self.degrees, strict=True))

    @property
    def options(self) -> str:
        return (
            f" POWER {self.power}" * (self.power != 1)
            + " FIXED" * self.fixed
            + " FOR SEARCH" * self.for_search
        )

    def __str__(self) -> str:
        return f"TERM {self.measure} IS {self.name} := {self.definition}{self.options}"


def degree_of(term: Term, params: Mapping[str, float], x: Any) -> Any:
    """Return how true the term is of a value, or of each in an array."""
    if term.curve == POINTS:
        return np.interp(x, *term.points(params)) ** term.power
    a, b, c, d = SHAPES[term.shape].outline(*term.places(params))
    with np.errstate(over="ignore", divide="ignore"):
        return (term.height * smooth_degree(term.curve, a, b, c, d, np.asarray(x, float))) ** term.power


def drawn_with_points(term: Term) -> Term:
    """Return a term of many points that follows this one, for a language that lacks its shape or POWER."""
    term = replace(term, fixed=True)
    xs = np.linspace(*term.extent({}), _DRAWN_POINTS)
    xs = np.union1d(xs, term.points({})[0]) if term.curve == POINTS else xs
    degrees = degree_of(term, {}, xs)
    return replace(term, xs=tuple(xs.tolist()), degrees=tuple(degrees.tolist()), shape="", height=1, power=1)
