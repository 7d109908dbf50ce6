"""Read the score, the spare lives and the level's fruit from under the maze."""

import cv2
import numpy as np

import mspacbot_templates
from mspacbot.model import Panel, Picture
from mspacbot.vision.glyphs import Glyphs

_TOP, _BOTTOM = 173, 194
_ICON_ROWS, _SCORE_ROWS = slice(0, 10), slice(14, 21)
_DIGIT_LEFTS = range(55, 103, 8)
_LIFE_LEFTS = (12, 28, 44)
_PRIZE_LEFT = 126
_LIT = 40
_LEAST_LIKENESS = 0.72


class PanelReader:
    def __init__(self) -> None:
        sprites = mspacbot_templates.load("atari").sprites
        self._digits, self._prizes = Glyphs(sprites["digits"]), Glyphs(sprites["fruit"])
        self._life = Glyphs(sprites["life"])
        self._matches: dict[tuple[int, int], tuple[bytes, int | None]] = {}
        self._last = (b"", Panel())

    def read(self, picture: Picture) -> Panel:
        strip = picture[_TOP:_BOTTOM]
        if (pixels := strip.tobytes()) != self._last[0]:
            grey = np.asarray(cv2.cvtColor(strip, cv2.COLOR_RGB2GRAY), np.uint8)
            lives = sum(self._match(self._life, grey, _ICON_ROWS, left) is not None for left in _LIFE_LEFTS)
            prize = self._match(self._prizes, grey, _ICON_ROWS, _PRIZE_LEFT)
            self._last = pixels, Panel(self._score(grey), lives, prize)
        return self._last[1]

    def _match(self, glyphs: Glyphs, grey: Picture, rows: slice, left: int) -> int | None:
        patch = grey[rows, left - 2 : left + glyphs.width]
        pixels, glyph = self._matches.get((rows.start, left), (b"", None))
        if patch.tobytes() != pixels:
            best, likeness = glyphs.match(patch) if np.ptp(patch) > _LIT else (0, 0.0)
            glyph = best if likeness >= _LEAST_LIKENESS else None
            self._matches[rows.start, left] = patch.tobytes(), glyph
        return glyph

    def _score(self, grey: Picture) -> int | None:
        """None where the copyright line or the title banner stands in its place."""
        line = grey[_SCORE_ROWS]
        lit = max(_LIT, line[:, 55:103].max() * 0.5)
        if line[:, 106:112].max() > lit:
            return None
        score = None
        for left in _DIGIT_LEFTS:
            if score is None and line[:, left + 1 : left + 6].max() <= lit:
                continue
            digit = self._match(self._digits, grey, _SCORE_ROWS, left)
            if digit is None:
                return None
            score = 10 * (score or 0) + digit
        return score
