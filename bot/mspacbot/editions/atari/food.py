"""Look for dots and pills in the places where they may lie."""

import numpy as np
from numpy.typing import NDArray

from mspacbot.compiled import kernel
from mspacbot.model import ABSENT, HIDDEN, PRESENT, Picture

_STATES = np.array([ABSENT, PRESENT, HIDDEN], np.uint8)


def probe_food(
    change: Picture, probes: NDArray[np.int64], level: float, sprites: NDArray[np.float64]
) -> Picture:
    """PRESENT where the 2x2 pixels at a probe differ from the floor by more than `level`.

    `sprites` holds x, y, x, y... of the centres of whatever may cover a probe.
    """
    return _probe(change, probes, level, sprites, _STATES)


@kernel
def _probe(
    change: Picture, probes: NDArray[np.int64], level: float, sprites: NDArray[np.float64], states: Picture
) -> Picture:
    food = np.empty(len(probes), np.uint8)
    for place in range(len(probes)):
        x, y = probes[place, 0], probes[place, 1]
        total = np.int32(change[y, x]) + change[y, x + 1] + change[y + 1, x] + change[y + 1, x + 1]
        food[place] = states[1] if total > 4 * level else states[0]
        for sprite in range(0, len(sprites), 2):
            if abs(sprites[sprite] - x - 0.5) <= 5 and abs(sprites[sprite + 1] - y - 0.5) <= 6:
                food[place] = states[2]
    return food
