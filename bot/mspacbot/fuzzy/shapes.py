"""The shapes that a term may have, under the names and with the numbers that FCL files give them."""

from collections.abc import Callable
from typing import NamedTuple

from mspacbot.fuzzy import curves
from mspacbot.fuzzy.curves import POINTS

_Outline = Callable[..., tuple[float, ...]]
_ENDLESS, _NARROWEST = 1e300, 1e-12


class Shape(NamedTuple):
    name: str
    numbers: tuple[str, ...]
    """What each of its numbers is. All but widths and slopes are places on the term's axis."""
    curve: int = POINTS
    outline: _Outline = lambda *places: places
    """This turns its numbers into the four of `smooth_degree`, or into the places of its `degrees`."""
    degrees: tuple[float, ...] = ()
    reach: Callable[..., float] = lambda *numbers: 0
    """This gives the distance beyond its outermost places at which it becomes almost level."""
    ascends: bool = False
    """Its places must be written in ascending order."""
    is_monotonic: bool = False
    twin: tuple[str, _Outline] | None = None
    """For one of jFuzzyLogic's shapes, fuzzylite's name for it and the numbers that it takes there."""


def _renamed(name: str, shape: Shape, *order: int) -> Shape:
    """Return one of fuzzylite's shapes under jFuzzyLogic's name, with its numbers in that library's order."""
    places = order or range(len(shape.numbers))

    def reordered(*numbers: float) -> tuple[float, ...]:
        return tuple(numbers[places.index(at)] for at in range(len(numbers)))

    return shape._replace(
        name=name,
        numbers=tuple(shape.numbers[at] for at in places),
        outline=lambda *numbers: shape.outline(*reordered(*numbers)),
        reach=lambda *numbers: shape.reach(*reordered(*numbers)),
        twin=(shape.name, reordered),
    )


def _width(start: float, end: float) -> float:
    return (end - start) or _NARROWEST


def _thrice(x: float) -> tuple[float, ...]:
    return x, x, x


def _hump(name: str, curve: int, outline: _Outline, widths: float) -> Shape:
    """Return a shape with a centre and a width, which reaches that many widths to each side."""
    return Shape(name, ("centre", "width"), curve, outline, reach=lambda _, width: widths * abs(width))


def _spline(name: str, numbers: tuple[str, ...], outline: _Outline) -> Shape:
    return Shape(name, numbers, curves.SPLINE, outline, ascends=True, is_monotonic=len(numbers) == 2)


def _two_sigmoids(name: str, curve: int) -> Shape:
    return Shape(
        name,
        ("left", "slope", "slope", "right"),
        curve,
        lambda left, up, down, right: (left, up, right, down),
        reach=lambda left, up, down, right: 9 / min(abs(up), abs(down)),
    )


_CORNERS = ("left", "top_left", "top_right", "right")
_ALL = (
    _TRIANGLE := Shape("Triangle", ("left", "top", "right"), degrees=(0, 1, 0), ascends=True),
    _TRAPEZOID := Shape("Trapezoid", _CORNERS, degrees=(0, 1, 1, 0), ascends=True),
    Shape("Rectangle", ("left", "right"), POINTS, lambda a, b: (a, a, b, b), (0, 1, 1, 0), ascends=True),
    Shape("Ramp", ("foot", "top"), degrees=(0, 1), is_monotonic=True),
    _GAUSSIAN := _hump("Gaussian", curves.GAUSSIAN, lambda centre, width: (centre, width, centre, width), 4),
    _hump("Cosine", curves.COSINE, lambda centre, width: (centre, width / 2, 0, 0), 0.5),
    _hump("Spike", curves.SPIKE, lambda centre, width: (centre, width, 0, 0), 1),
    _spline("SShape", _CORNERS[:2], lambda start, end: (start, _width(start, end), _ENDLESS, 1)),
    _spline("ZShape", _CORNERS[2:], lambda start, end: (-_ENDLESS, 1, end, _width(start, end))),
    _spline("PiShape", _CORNERS, lambda a, b, c, d: (a, _width(a, b), d, _width(c, d))),
    _two_sigmoids("SigmoidProduct", curves.SIGMOID_PRODUCT),
    _two_sigmoids("SigmoidDifference", curves.SIGMOID_DIFFERENCE),
    _GAUSSIAN_PRODUCT := Shape(
        "GaussianProduct",
        ("top_left", "width", "top_right", "width"),
        curves.GAUSSIAN,
        reach=lambda left, rising, right, falling: 4 * max(abs(rising), abs(falling)),
    ),
    _BELL := Shape(
        "Bell",
        ("centre", "width", "slope"),
        curves.BELL,
        lambda centre, width, slope: (centre, width, slope, 0),
        reach=lambda centre, width, slope: abs(width) * 999 ** min(0.5 / abs(slope), 1),
    ),
    _SIGMOID := Shape(
        "Sigmoid",
        ("centre", "slope"),
        curves.SIGMOID,
        lambda centre, slope: (centre, slope, 0, 0),
        reach=lambda centre, slope: 9 / abs(slope),
        is_monotonic=True,
    ),
    Shape(
        "Concave",
        ("half", "top"),
        curves.CONCAVE,
        lambda half, top: (top, _width(half, top), 0, 0),
        reach=lambda half, top: 4 * abs(top - half),
        is_monotonic=True,
    ),
    # The shapes above are fuzzylite's, and those below are jFuzzyLogic's.
    _renamed("TRIAN", _TRIANGLE),
    _renamed("TRAPE", _TRAPEZOID),
    _renamed("GAUSS", _GAUSSIAN),
    _renamed("GAUSS2", _GAUSSIAN_PRODUCT),
    _renamed("GBELL", _BELL, 1, 2, 0),
    _renamed("SIGM", _SIGMOID, 1, 0),
    _renamed("DSIGM", _two_sigmoids("SigmoidDifference", curves.SIGMOID_EXCESS), 1, 0, 2, 3),
    Shape(
        "COSINE",
        ("width", "centre"),
        curves.COSINE,
        lambda half, centre: (centre, half, 0, 0),
        reach=lambda half, centre: abs(half),
        twin=("Cosine", lambda half, centre: (centre, 2 * half)),
    ),
    Shape("SINGLETON", ("centre",), POINTS, _thrice, (0, 1, 0), twin=("Triangle", _thrice)),
)
SHAPES = {each.name: each for each in _ALL}
SINGLETON = "SINGLETON"
SCALES = ("width", "slope")
"""These kinds of number are not places on the axis, and may not be 0."""


def find_shape(word: str) -> Shape | None:
    """Return the shape of that name, in any case. Only `Cosine` is fuzzylite's, and `cosine` is not."""
    return SHAPES.get(word) or {each.name.lower(): each for each in _ALL}.get(word.lower())
