"""The ways to combine and to modify degrees: t-norms, s-norms and hedges."""

import math
from collections.abc import Sequence

from mspacbot.compiled import inner_kernel

# The t-norm and the s-norm of one family have one number, and De Morgan's laws hold between them.
EXTREME, ALGEBRAIC, BOUNDED, DRASTIC, NILPOTENT, HAMACHER, EINSTEIN, UNBOUNDED = range(8)

# Where a norm has two names, one is jFuzzyLogic's and the other is fuzzylite's.
T_NORMS = {
    "MIN": EXTREME,
    "PROD": ALGEBRAIC,
    "BDIF": BOUNDED,
    **dict.fromkeys(("DMIN", "DPROD"), DRASTIC),
    **dict.fromkeys(("NIPMIN", "NMIN"), NILPOTENT),
    **dict.fromkeys(("HAMACHER", "HPROD"), HAMACHER),
    "EPROD": EINSTEIN,
}
S_NORMS = {
    "MAX": EXTREME,
    **dict.fromkeys(("ASUM", "PROBOR"), ALGEBRAIC),
    **dict.fromkeys(("BSUM", "NSUM"), BOUNDED),  # Both libraries compute NSUM in this way.
    **dict.fromkeys(("DMAX", "DSUM"), DRASTIC),
    **dict.fromkeys(("NIPMAX", "NMAX"), NILPOTENT),
    "HSUM": HAMACHER,
    **dict.fromkeys(("EINSTEIN", "ESUM"), EINSTEIN),
}
NORMS = {
    "AND": T_NORMS,
    "OR": S_NORMS,
    "ACT": T_NORMS,
    "ACCU": S_NORMS | dict.fromkeys(("SUM", "UNBOUNDEDSUM"), UNBOUNDED),
}
"""The names that each of a rule base's four operators may be given."""

HEDGES = ("not", "very", "somewhat", "extremely", "seldom")
_NOT, _VERY, _SOMEWHAT, _EXTREMELY = range(1, 5)
MOST_HEDGES = 20  # A chain of hedges is packed into 64 bits.


def pack_hedges(hedges: Sequence[str]) -> int:
    """Give each hedge an octal digit. The last hedge is applied first, and so it gets the lowest."""
    return sum((HEDGES.index(hedge) + 1) << 3 * place for place, hedge in enumerate(reversed(hedges)))


@inner_kernel
def hedged(hedges: int, degree: float) -> float:
    while hedges:
        hedge, hedges = hedges & 7, hedges >> 3
        if hedge == _NOT:
            degree = max(1 - degree, 0.0)
        elif hedge == _VERY:
            degree *= degree
        elif hedge == _SOMEWHAT:
            degree = math.sqrt(max(degree, 0.0))
        elif hedge == _EXTREMELY:
            degree = 2 * degree * degree if degree <= 0.5 else 1 - 2 * (1 - degree) ** 2
        else:
            half = math.sqrt(max(min(degree, 1 - degree), 0.0) / 2)
            degree = half if degree <= 0.5 else 1 - half
    return degree


@inner_kernel
def t_norm(family: int, a: float, b: float) -> float:
    if family == ALGEBRAIC:
        return a * b
    if family == EXTREME or a == 1 or b == 1 or a == 0 or b == 0:
        return min(a, b)
    if family == BOUNDED:
        return max(a + b - 1, 0.0)
    if family == NILPOTENT:
        return min(a, b) if a + b > 1 else 0.0
    if family == HAMACHER:
        return a * b / (a + b - a * b)
    return a * b / (2 - (a + b - a * b)) if family == EINSTEIN else 0.0


@inner_kernel
def s_norm(family: int, a: float, b: float) -> float:
    if family == UNBOUNDED:
        return a + b
    if family == BOUNDED:
        return min(a + b, 1.0)
    if family == EXTREME or a == 0 or b == 0:
        return max(a, b)
    if family == ALGEBRAIC:
        return a + b - a * b
    if family == NILPOTENT:
        return max(a, b) if a + b < 1 else 1.0
    if family == HAMACHER and a * b != 1:
        return (a + b - 2 * a * b) / (1 - a * b)
    return (a + b) / (1 + a * b) if family == EINSTEIN else 1.0
