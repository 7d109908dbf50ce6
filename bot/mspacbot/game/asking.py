"""When an agent is asked for a decision, and about which place."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mspacbot.compiled import inner_kernel
from mspacbot.game.play import step
from mspacbot.game.state import FRUIT, GAME_OVER, HER, PLAYING, Record, Records
from mspacbot.model import EARLY_STEPS, TUNNEL_RIM
from mspacbot_calibration.arcade import SIZE

_NEAR_STEPS = 12
_ARCADE_WIDTH = SIZE[0]


class Asking(NamedTuple):
    period: int
    """The frames between decisions."""
    calm_frames: int = 0
    """On the Atari, a decision stands for this many more frames while no corner and no ghost is near."""


def asking_of(edition: str, seed: int, searches: bool) -> Asking:
    """Return how often a simulated game asks its agent, so that rules do about as well as from pictures.

    In the arcade game she can turn back on every frame, and rules that dither must lose by it. On the Atari a
    reversal takes frames to show, which keeps her from dithering. A search sets its own pace.
    """
    if edition == "arcade":
        return Asking(4 if searches else (1, 2, 4)[seed % 3])
    return Asking(2) if searches else Asking(4, 5)


@inner_kernel
def corner_ahead(neighbours: NDArray[np.int32], node: int, heading: int) -> tuple[int, int]:
    """Return the corner that she is about to reach and the steps to it, or else her own node and 0.

    The game does not remember a key. So the agent is asked about a corner from just before it, which presses
    the turn early and keeps the key down until she is round it.
    """
    onward = node
    for steps in range(EARLY_STEPS + 1):
        if max(neighbours[onward, heading ^ 1], neighbours[onward, heading ^ 3]) >= 0:
            return onward, steps
        onward = neighbours[onward, heading]
    return node, 0


@inner_kernel
def is_in_tunnel(x: float, margin: int) -> bool:
    """Return whether she is at least partly beyond the arcade's screen, or within `margin` pixels of that."""
    return not TUNNEL_RIM + margin < x < _ARCADE_WIDTH - TUNNEL_RIM - margin


@inner_kernel
def _is_calm(state: Record, slots: Records) -> bool:
    slot = state.movers[HER].slot
    here = slots[slot]
    calm = here.end - slot > EARLY_STEPS and slots[slot + EARLY_STEPS + 1].facing == here.facing
    for index in range(FRUIT):
        ghost = slots[state.movers[index].slot]
        calm &= abs(ghost.x - here.x) + abs(ghost.y - here.y) >= _NEAR_STEPS
    return bool(calm)


@inner_kernel
def play_until_asked(states: Records, setups: Records, way: int, asking: Asking) -> int:
    """Step the first of `states` until its agent is asked again, and return the frames that took.

    The agent is also asked when the phase changes, and on the last frame of a pause.
    """
    state, setup = states[0], setups[0]
    phase, first, slots = state.phase, state.frame, setup.mazes[state.figures.maze].slots
    due = first + (
        asking.period - state.played % asking.period * setup.arcade
        if phase == PLAYING
        else max(state.pause - 1, 1)
    )
    last = due + asking.calm_frames * (phase == PLAYING)
    while state.phase == phase != GAME_OVER and (
        state.frame < due or (state.frame < last and _is_calm(state, slots))
    ):
        step(state, setup, way)
    return int(state.frame - first)
