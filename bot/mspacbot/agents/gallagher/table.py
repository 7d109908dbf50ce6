"""The 85 parameters of the paper's Table 1, and its three hand-coded vectors."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mspacbot.agents.parameters import Parameter, ParameterSpace, Params

# The sides are relative to her heading, in the order of the maze's directions when she heads up.
SIDES = ("forward", "right", "back", "left")
GHOST_POSITIONS = (*SIDES, "forward_right", "back_right", "back_left", "forward_left")
EXPLORING = len(GHOST_POSITIONS)  # stands for the ghost's position when it is far away

TURNS = {
    "corridor": ("forward", "back"),
    "l_turn": ("forward", "back"),  # forward is round the bend
    "t_a": ("back", "left", "right"),  # up the stem
    "t_b": ("forward", "back", "right"),  # along the bar from its left, with the stem on her right
    "t_c": ("forward", "back", "left"),
    "intersection": ("forward", "back", "left", "right"),
}


class Row(NamedTuple):
    turn: str
    ghost: str | None
    """Where the ghost is, or None in the Explore state."""

    @property
    def names(self) -> tuple[str, ...]:
        state = f"retreat_{self.turn}_ghost_{self.ghost}" if self.ghost else f"explore_{self.turn}"
        return tuple(f"{state}_go_{way}" for way in TURNS[self.turn])


ROWS = (
    *(Row(turn, None) for turn in TURNS),
    *(Row(turn, ghost) for turn in ("corridor", "l_turn") for ghost in ("forward", "back")),
    *(Row(turn, "back") for turn in ("t_a", "t_b", "t_c")),
    Row("t_a", "left"),
    Row("t_c", "left"),  # p39-41, printed as (b), which has no way to the left
    Row("t_a", "right"),
    Row("t_b", "right"),
    Row("t_b", "forward"),
    Row("t_c", "forward"),
    *(Row("intersection", ghost) for ghost in ("forward", "back", "left", "right")),
    *(Row("intersection", ghost) for ghost in ("forward_left", "forward_right", "back_left", "back_right")),
)

SPACE = ParameterSpace(
    (
        Parameter("p1", 15, 0, 60, step=1.0),
        *(Parameter(name, 1 / len(row.names), 0, 1, step=0.01) for row in ROWS for name in row.names),
    ),
    groups=tuple(row.names for row in ROWS),
)


def _hand_coded(back_of_two: float, back_of_more: float) -> Params:
    """Return a vector of section 5.1, which seldom turns back and never retreats towards the ghost."""
    params = {"p1": 15.0}
    for row in ROWS:
        ways = TURNS[row.turn]
        if row.ghost:
            safe = [way not in row.ghost.split("_") for way in ways]
            chances = [is_safe / sum(safe) for is_safe in safe]
        else:
            back = back_of_two if len(ways) == 2 else back_of_more
            chances = [back if way == "back" else (1 - back) / (len(ways) - 1) for way in ways]
        params.update(zip(row.names, chances, strict=True))
    return params


PRESETS = {"h1": SPACE.complete({}), "h2": _hand_coded(0.2, 0.1), "h3": _hand_coded(0.01, 0.01)}

_PLACES = np.array(
    [
        (
            list(TURNS).index(row.turn),
            GHOST_POSITIONS.index(row.ghost) if row.ghost else EXPLORING,
            SIDES.index(way),
        )
        for row in ROWS
        for way in TURNS[row.turn]
    ]
)
_NAMES = SPACE.names[1:]


def chance_table(params: Params) -> NDArray[np.float64]:
    """Return the chances by turn, ghost position and side, as the rules read them."""
    table = np.zeros((len(TURNS), EXPLORING + 1, len(SIDES)))
    table[tuple(_PLACES.T)] = [params[name] for name in _NAMES]
    return table
