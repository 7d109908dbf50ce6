"""Read the score, the spare lives and the level's fruit from under the maze."""

from typing import NamedTuple

import cv2
import numpy as np

import mspacbot_templates
from mspacbot.editions.atari.overlaid_score import is_overlaid, later_score, pair_likeness
from mspacbot.model import Panel, Picture
from mspacbot.vision.glyphs import Glyphs

_TOP, _BOTTOM = 173, 194
_ICON_ROWS, _SCORE_ROWS = slice(0, 10), slice(14, 21)
_DIGIT_LEFTS = range(55, 103, 8)
_LIFE_LEFTS = (12, 28, 44)
_PRIZE_LEFT = 126
_LIT = 40
_LEAST_LIKENESS = 0.72
_EXACT = 0.99


class _Digit(NamedTuple):
    patch: Picture
    digit: int
    likeness: float
    overlaid: bool


class PanelReader:
    def __init__(self) -> None:
        sprites = mspacbot_templates.load("atari").sprites
        self._digits, self._prizes = Glyphs(sprites["digits"]), Glyphs(sprites["fruit"])
        self._life = Glyphs(sprites["life"])
        self._icons_read: dict[int, tuple[bytes, int | None]] = {}
        self._digits_read: dict[int, _Digit] = {}
        self._last = (b"", Panel())

    def read(self, picture: Picture) -> Panel:
        strip = picture[_TOP:_BOTTOM]
        if (pixels := strip.tobytes()) != self._last[0]:
            grey = np.asarray(cv2.cvtColor(strip, cv2.COLOR_RGB2GRAY), np.uint8)
            lives = sum(self._icon(self._life, grey, left) is not None for left in _LIFE_LEFTS)
            prize = self._icon(self._prizes, grey, _PRIZE_LEFT)
            self._last = pixels, Panel(self._score(grey), lives, prize)
        return self._last[1]

    def _icon(self, glyphs: Glyphs, grey: Picture, left: int) -> int | None:
        patch = grey[_ICON_ROWS, left - 2 : left + glyphs.width]
        pixels, glyph = self._icons_read.get(left, (b"", None))
        if patch.tobytes() != pixels:
            best, likeness = glyphs.match(patch) if np.ptp(patch) > _LIT else (0, 0.0)
            glyph = best if likeness >= _LEAST_LIKENESS else None
            self._icons_read[left] = patch.tobytes(), glyph
        return glyph

    def _score(self, grey: Picture) -> int | None:
        """None where the copyright line or the title banner stands in its place."""
        line = grey[_SCORE_ROWS]
        lit = max(_LIT, line[:, 55:103].max() * 0.5)
        if line[:, 106:112].max() > lit:
            return None
        is_lit = [line[:, left + 1 : left + 6].max() > lit for left in _DIGIT_LEFTS]
        if not any(is_lit):
            return None
        places = [self._digit(line, left) for left in _DIGIT_LEFTS[is_lit.index(True) :]]
        if any(place.overlaid for place in places):
            pairs = [pair_likeness(place.patch) for place in places]
            readable = min(pair.max() for pair in pairs) >= _LEAST_LIKENESS
            return later_score(pairs, self._last[1].score) if readable else None
        if min(place.likeness for place in places) < _LEAST_LIKENESS:
            return None
        return int("".join(str(place.digit) for place in places))

    def _digit(self, line: Picture, left: int) -> _Digit:
        patch = line[:, left - 2 : left + self._digits.width]
        known = self._digits_read.get(left)
        if known is None or known.patch.tobytes() != patch.tobytes():
            digit, likeness = self._digits.match(patch) if np.ptp(patch) > _LIT else (0, 0.0)
            overlaid = 0 < likeness < _EXACT and is_overlaid(pair_likeness(patch))
            known = self._digits_read[left] = _Digit(patch, digit, likeness, overlaid)
        return known
