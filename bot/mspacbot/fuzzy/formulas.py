"""An output's term whose value is computed from the inputs, as in a Takagi-Sugeno system."""

from typing import Any, NamedTuple

import numpy as np

from mspacbot.compiled import inner_kernel
from mspacbot.fuzzy.curves import Floats

CONSTANT, INPUT, OUTPUT, ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER, POWER = range(9)
NEGATE, ABS, SQRT, EXP, LN, LOG10, SIN, COS, TAN = range(9, 18)
SIGNS = {"+": ADD, "-": SUBTRACT, "*": MULTIPLY, "/": DIVIDE, "%": REMAINDER, "^": POWER}
FUNCTIONS = {
    **{"abs": ABS, "fabs": ABS, "sqrt": SQRT, "exp": EXP, "ln": LN},
    **{"log10": LOG10, "sin": SIN, "cos": COS, "tan": TAN},
}

Step = tuple[int, float | str | None]
"""An operation, with a variable's name or an exponent. A constant with None takes the term's next number."""


class Formula(NamedTuple):
    text: str
    """The formula as it is written, with {} for each of the term's numbers."""
    steps: tuple[Step, ...]
    """Its operations, in postfix order."""

    @property
    def variables(self) -> list[str]:
        return [name for _, name in self.steps if isinstance(name, str)]


def linear(word: str, inputs: list[str], count: int) -> Formula:
    """Return fuzzylite's Linear term: a coefficient for each input, and perhaps a constant."""
    steps: list[Step] = [(CONSTANT, 0.0)]
    for name in inputs:
        steps += [(CONSTANT, None), (INPUT, name), (MULTIPLY, None), (ADD, None)]
    steps += [(CONSTANT, None), (ADD, None)] * (count - len(inputs))
    return Formula(word + " {}" * count, tuple(steps))


@inner_kernel
def _apply(operation: int, a: float, b: float) -> Any:
    if operation <= SUBTRACT:
        return a + b if operation == ADD else a - b
    if operation <= DIVIDE:
        return a * b if operation == MULTIPLY else np.divide(a, b)
    if operation <= POWER:
        return np.fmod(a, b) if operation == REMAINDER else np.power(a, b)
    if operation <= SQRT:
        return -a if operation == NEGATE else abs(a) if operation == ABS else np.sqrt(a)
    if operation <= LOG10:
        return np.exp(a) if operation == EXP else np.log(a) if operation == LN else np.log10(a)
    return np.sin(a) if operation == SIN else np.cos(a) if operation == COS else np.tan(a)


@inner_kernel
def compute(numbers: Floats, first: int, last: int, measures: Floats, outputs: Any) -> float:
    """Return a formula's value. Each step is four numbers: an operation, two indices and its result."""
    for at in range(first, last + 1, 4):
        operation, a, b = int(numbers[at]), int(numbers[at + 1]), int(numbers[at + 2])
        if operation == INPUT:
            numbers[at + 3] = measures[a]
        elif operation == OUTPUT:
            numbers[at + 3] = outputs[a].value
        elif operation != CONSTANT:
            numbers[at + 3] = _apply(operation, numbers[a], numbers[b])
    return float(numbers[last + 3])
