"""Read the score, the spare lives and the level's fruit from under the maze."""

from functools import cache, lru_cache
from itertools import dropwhile
from typing import NamedTuple

import cv2
import numpy as np

import mspacbot_templates
from mspacbot.model import Panel, Picture
from mspacbot.vision.atari.overlaid_score import is_overlaid, later_score, pair_likeness
from mspacbot.vision.glyphs import Glyphs

_TOP, _BOTTOM = 173, 194
_ICON_ROWS, _SCORE_ROWS = slice(0, 10), slice(14, 21)
_DIGIT_LEFTS = range(55, 103, 8)
_LIFE_LEFTS = (12, 28, 44)
_PRIZE_LEFT = 126
_LIT = 40
_LEAST_LIKENESS = 0.72
_EXACT = 0.99
_REMEMBERED_PATCHES = 2048  # An emulator draws a digit between two others in the same way each time.


class _Digit(NamedTuple):
    patch: Picture
    digit: int
    likeness: float
    overlaid: bool


@cache
def _glyphs(name: str) -> Glyphs:
    return Glyphs(mspacbot_templates.load("atari").sprites[name])


def _patch_pixels(rows: Picture, name: str, left: int) -> bytes:
    return rows[:, left - 2 : left + _glyphs(name).width].tobytes()


def _match(name: str, pixels: bytes) -> tuple[Picture, int, float]:
    glyphs = _glyphs(name)
    patch = np.frombuffer(pixels, np.uint8).reshape(-1, glyphs.width + 2)
    return patch, *(glyphs.match(patch) if np.ptp(patch) > _LIT else (0, 0.0))


@lru_cache(_REMEMBERED_PATCHES)
def _icon(name: str, pixels: bytes) -> int | None:
    _, glyph, likeness = _match(name, pixels)
    return glyph if likeness >= _LEAST_LIKENESS else None


@lru_cache(_REMEMBERED_PATCHES)
def _digit(pixels: bytes) -> _Digit:
    patch, digit, likeness = _match("digits", pixels)
    return _Digit(patch, digit, likeness, 0 < likeness < _EXACT and is_overlaid(pair_likeness(patch)))


class PanelReader:
    def __init__(self) -> None:
        self._last = (b"", Panel())

    def read(self, picture: Picture) -> Panel:
        strip = picture[_TOP:_BOTTOM]
        if (pixels := strip.tobytes()) != self._last[0]:
            grey = np.asarray(cv2.cvtColor(strip, cv2.COLOR_RGB2GRAY), np.uint8)
            icons = grey[_ICON_ROWS]
            lives = sum(_icon("life", _patch_pixels(icons, "life", left)) is not None for left in _LIFE_LEFTS)
            prize = _icon("fruit", _patch_pixels(icons, "fruit", _PRIZE_LEFT))
            line = grey[_SCORE_ROWS]
            brightest = line.max(axis=0).tobytes()  # This has a byte for each column.
            lit = max(_LIT, max(brightest[55:103]) * 0.5)
            # The copyright line and the title banner stand in the score's place, and run on past it.
            idle = max(brightest[106:112]) > lit
            score = None if idle else self._score(line, brightest, lit)
            self._last = pixels, Panel(score=score, lives=lives, prize=prize, idle=idle)
        return self._last[1]

    def _score(self, line: Picture, brightest: bytes, lit: float) -> int | None:
        def digits_above(level: float) -> list[_Digit]:
            lefts = dropwhile(lambda left: max(brightest[left + 1 : left + 6]) <= level, _DIGIT_LEFTS)
            return [_digit(_patch_pixels(line, "digits", left)) for left in lefts]

        if not (places := digits_above(lit)):
            return None
        if any(place.overlaid for place in places):
            # In a mean of two pictures, a new digit on the left is half as bright.
            pairs = [pair_likeness(place.patch) for place in digits_above(0.8 * lit)]
            readable = min(pair.max() for pair in pairs) >= _LEAST_LIKENESS
            return later_score(pairs, self._last[1].score) if readable else None
        if min(place.likeness for place in places) < _LEAST_LIKENESS:
            return None
        return int("".join(str(place.digit) for place in places))
