"""Look for dots and pills in the places where they may lie."""

import numpy as np
from numpy.typing import NDArray

from mspacbot.compiled import kernel
from mspacbot.model import ABSENT, HIDDEN, PRESENT, Picture


@kernel
def probe_food(
    change: Picture, probes: NDArray[np.uint16], level: float, sprites: NDArray[np.float32]
) -> Picture:
    """Return each place's state. It is PRESENT if its 2x2 pixels differ from the floor by more than `level`.

    Each row of `sprites` starts with the x and y of the centre of something that may cover a place.
    """
    xs, ys, most = probes[0], probes[1], int(4 * level)
    food = np.empty(len(xs), np.uint8)
    for place in range(len(food)):
        x, y = xs[place], ys[place]
        right, below = x + np.uint16(1), y + np.uint16(1)
        total = np.int32(change[y, x]) + change[y, right] + change[below, x] + change[below, right]
        food[place] = PRESENT if total > most else ABSENT
    for sprite in range(len(sprites)):
        # Centres lie between pixels, as the middles of probes do.
        column, row = int(sprites[sprite, 0]), int(sprites[sprite, 1])
        for place in range(len(food)):
            covered = (abs(np.int32(xs[place]) - column) <= 5) & (abs(np.int32(ys[place]) - row) <= 6)
            food[place] = np.uint8(HIDDEN) if covered else food[place]
    return food
