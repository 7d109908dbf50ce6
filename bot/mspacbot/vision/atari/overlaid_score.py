"""Read a score that is drawn over the one before it.

Most learning agents keep the brighter of each pair of frames. There a 4 over a 3 looks like a 9.
Some emulators draw their mean, where a 2 over a 0 looks like an 8.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

import mspacbot_templates
from mspacbot.model import Picture
from mspacbot.vision.glyphs import Glyphs

Likeness = NDArray[np.float64]
"""[earlier digit, later digit] gives how much one place of the score looks like those two overlaid."""

_MEALS = (0, 10, 50, 100, 200, 400, 500, 700, 800, 1000, 1600, 2000, 5000)
_PAIRS = np.triu_indices(10)
_TIE_BREAK = 0.005  # One pixel changes a likeness by about 0.03.
_MISFIT_LEFT = 0.25  # Two digits must explain most of what one cannot, or blur would pass for an overlay.


@cache
def _pairs() -> tuple[Glyphs, Glyphs]:
    """Return the glyphs of each two digits overlaid: once as the brighter, and once as their mean."""
    digits = mspacbot_templates.load("atari").sprites["digits"]
    earlier, later = digits[_PAIRS[0]], digits[_PAIRS[1]]
    return Glyphs(earlier | later), Glyphs(np.mean([earlier, later], axis=0))


def pair_likeness(patch: Picture) -> Likeness:
    likeness = np.zeros((10, 10))
    likeness[_PAIRS] = likeness[_PAIRS[::-1]] = np.maximum(*(each.likeness(patch) for each in _pairs()))
    return likeness


def is_overlaid(likeness: Likeness) -> bool:
    return bool(1.002 - likeness.max() < _MISFIT_LEFT * (1 - likeness.diagonal().max()))


def later_score(places: list[Likeness], last_read: int | None) -> int:
    """Return the later of the two scores, one meal apart, that look most like these places.

    1740 over 140 looks just like 1140 over 740, so the score that was last read settles a tie.
    """
    from_the_right = np.array(places[::-1])
    first = from_the_right[-1]
    first[0] = np.maximum(first[0], first.diagonal())  # The earlier score may be a digit shorter.
    if last_read is not None:
        for power, likeness in enumerate(from_the_right):
            likeness[last_read // 10**power % 10] += _TIE_BREAK
    fits = [_best_sum(list(from_the_right), meal) for meal in _MEALS]
    return max(fits, key=lambda fit: round(fit[0], 3))[1]


def _best_sum(places: list[Likeness], meal: int) -> tuple[float, int]:
    """Add the meal digit by digit, keeping the best likeness and sum with a carry and without."""
    best = {0: (0.0, 0)}
    for power, likeness in enumerate(places):
        before, best = best, {}
        for carry, (total, later) in before.items():
            for earlier in range(10):
                carry_on, digit = divmod(earlier + meal // 10**power % 10 + carry, 10)
                fit = total + float(likeness[earlier, digit]), later + digit * 10**power
                best[carry_on] = max(best.get(carry_on, fit), fit)
    return best.get(0, (0.0, 0)) if meal < 10 ** len(places) else (0.0, 0)
