"""The shapes that a term may have, under the names and with the numbers that FCL files give them."""

from collections.abc import Callable
from typing import NamedTuple

from mspacbot.fuzzy import curves

_ENDLESS, _NARROWEST = 1e300, 1e-12


class Shape(NamedTuple):
    name: str
    numbers: tuple[str, ...]
    """What each of its numbers is. All but widths and slopes are places on the term's axis."""
    curve: int = curves.POINTS
    outline: Callable[..., tuple[float, ...]] = lambda *places: places
    """Turns its numbers into the four of a smooth curve, or into the places of its `degrees`."""
    degrees: tuple[float, ...] = ()
    reach: Callable[..., float] = lambda *numbers: 0
    """How far it stretches beyond its outermost places before it is all but level."""
    ascends: bool = False
    """Its places must be written in ascending order."""
    is_monotonic: bool = False
    twin: tuple[str, Callable[..., tuple[float, ...]]] | None = None
    """For one of jFuzzyLogic's shapes, fuzzylite's name for it and the numbers that it takes there."""


def _both(name: str, shape: Shape, order: tuple[int, ...] | None = None) -> tuple[Shape, Shape]:
    """Return fuzzylite's shape, and the same as jFuzzyLogic names it and orders its numbers."""
    places = order or range(len(shape.numbers))

    def reordered(*numbers: float) -> tuple[float, ...]:
        return tuple(numbers[places.index(at)] for at in range(len(numbers)))

    return shape, shape._replace(
        name=name,
        numbers=tuple(shape.numbers[at] for at in places),
        outline=lambda *numbers: shape.outline(*reordered(*numbers)),
        reach=lambda *numbers: shape.reach(*reordered(*numbers)),
        twin=(shape.name, reordered),
    )


def _width(start: float, end: float) -> float:
    return (end - start) or _NARROWEST


def _two_sigmoids(name: str, curve: int) -> Shape:
    return Shape(
        name,
        ("left", "slope", "slope", "right"),
        curve,
        lambda left, up, down, right: (left, up, right, down),
        reach=lambda left, up, down, right: 9 / min(abs(up), abs(down)),
    )


_ALL = (
    *_both("TRIAN", Shape("Triangle", ("left", "top", "right"), degrees=(0, 1, 0), ascends=True)),
    *_both(
        "TRAPE",
        Shape("Trapezoid", ("left", "top_left", "top_right", "right"), degrees=(0, 1, 1, 0), ascends=True),
    ),
    *_both(
        "GAUSS",
        Shape(
            "Gaussian",
            ("centre", "width"),
            curves.GAUSSIAN,
            lambda centre, width: (centre, width, centre, width),
            reach=lambda centre, width: 4 * abs(width),
        ),
    ),
    *_both(
        "GAUSS2",
        Shape(
            "GaussianProduct",
            ("top_left", "width", "top_right", "width"),
            curves.GAUSSIAN,
            reach=lambda left, rising, right, falling: 4 * max(abs(rising), abs(falling)),
        ),
    ),
    *_both(
        "GBELL",
        Shape(
            "Bell",
            ("centre", "width", "slope"),
            curves.BELL,
            lambda centre, width, slope: (centre, width, slope, 0),
            reach=lambda centre, width, slope: abs(width) * 999 ** min(0.5 / abs(slope), 1),
        ),
        order=(1, 2, 0),
    ),
    *_both(
        "SIGM",
        Shape(
            "Sigmoid",
            ("centre", "slope"),
            curves.SIGMOID,
            lambda centre, slope: (centre, slope, 0, 0),
            reach=lambda centre, slope: 9 / abs(slope),
            is_monotonic=True,
        ),
        order=(1, 0),
    ),
    _two_sigmoids("SigmoidProduct", curves.SIGMOID_PRODUCT),
    _two_sigmoids("SigmoidDifference", curves.SIGMOID_DIFFERENCE),
    _both("DSIGM", _two_sigmoids("SigmoidDifference", curves.SIGMOID_EXCESS), order=(1, 0, 2, 3))[1],
    Shape(
        "Cosine",
        ("centre", "width"),
        curves.COSINE,
        lambda centre, width: (centre, width / 2, 0, 0),
        reach=lambda centre, width: abs(width) / 2,
    ),
    Shape(
        "COSINE",
        ("width", "centre"),
        curves.COSINE,
        lambda half, centre: (centre, half, 0, 0),
        reach=lambda half, centre: abs(half),
        twin=("Cosine", lambda half, centre: (centre, 2 * half)),
    ),
    Shape("Ramp", ("foot", "top"), degrees=(0, 1), is_monotonic=True),
    Shape(
        "Rectangle", ("left", "right"), curves.POINTS, lambda a, b: (a, a, b, b), (0, 1, 1, 0), ascends=True
    ),
    Shape(
        "SShape",
        ("left", "top_left"),
        curves.SPLINE,
        lambda start, end: (start, _width(start, end), _ENDLESS, 1),
        ascends=True,
        is_monotonic=True,
    ),
    Shape(
        "ZShape",
        ("top_right", "right"),
        curves.SPLINE,
        lambda start, end: (-_ENDLESS, 1, end, _width(start, end)),
        ascends=True,
        is_monotonic=True,
    ),
    Shape(
        "PiShape",
        ("left", "top_left", "top_right", "right"),
        curves.SPLINE,
        lambda a, b, c, d: (a, _width(a, b), d, _width(c, d)),
        ascends=True,
    ),
    Shape(
        "Concave",
        ("half", "top"),
        curves.CONCAVE,
        lambda half, top: (top, _width(half, top), 0, 0),
        reach=lambda half, top: 4 * abs(top - half),
        is_monotonic=True,
    ),
    Shape(
        "Spike",
        ("centre", "width"),
        curves.SPIKE,
        lambda centre, width: (centre, width, 0, 0),
        reach=lambda centre, width: abs(width),
    ),
    Shape(
        "SINGLETON",
        ("centre",),
        outline=lambda x: (x, x, x),
        degrees=(0, 1, 0),
        twin=("Triangle", lambda x: (x, x, x)),
    ),
)
SHAPES = {each.name: each for each in _ALL}
SINGLETON = "SINGLETON"
SCALES = ("width", "slope")
"""The numbers that are not places. They may not be 0."""


def find_shape(word: str) -> Shape | None:
    """Case counts only between fuzzylite's Cosine and jFuzzyLogic's, which it spells in any other way."""
    return SHAPES.get(word) or {each.name.lower(): each for each in _ALL}.get(word.lower())
