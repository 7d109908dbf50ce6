"""Find sprites by counting inks under a few stencils, at every place along the lanes.

Colour alone will not do: dots and pills may be her yellow or Blinky's red, walls the blue ghosts'
blue, and fruit is red, orange or yellow. So walls and food are masked by place, a ghost must fill
its outline and have eyes, and she must wear her bow.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from mspacbot.compiled import kernel
from mspacbot.editions.arcade.board import Layout
from mspacbot.editions.arcade.facts import GHOSTS
from mspacbot.editions.arcade.inks import Ink
from mspacbot.model import Look, Picture, Sprite
from mspacbot_calibration.arcade import MAZE_BOTTOM, MAZE_TOP, floor_pixels, grown

Counts = NDArray[np.int32]
"""[place, ink], under one stencil."""

_SIDE, _PAD = 14, 10
_HALF = (_SIDE - 1) / 2
_BODY, _DISC, _FACE, _BOX = range(4)
_PEN_FLOOR = np.s_[128:152, 88:136]
_DOOR = np.s_[124:128, 104:120]
_LEAST_LIT, _SOLID, _SOLID_IF_SMALL = 20, 0.8, 0.55
_LEAST_EDIBLE_BODY, _LEAST_BESIDE_A_FACE = 55, 12  # pixels
_FRUIT_INKS = [Ink.RED, Ink.ORANGE, Ink.GREEN, Ink.PACMAN]


def _stencils() -> NDArray[np.uint8]:
    y, x = np.indices((_SIDE, _SIDE)) - _HALF
    disc = np.hypot(x, y) < 7
    dome_on_a_block = (disc | (y > 0)) & (y < 5)  # without the skirt, which ripples
    face = (abs(x) < 6) & (y > -6) & (y < 3)
    return np.array([dome_on_a_block, disc, face, np.ones_like(disc)], np.uint8)


_STENCILS = _stencils()


@kernel
def _count(inks: Picture, corners: NDArray[np.int64], stencils: Picture, kinds: int) -> NDArray[np.int32]:
    counts = np.zeros((len(stencils), len(corners), kinds), np.int32)
    for place in range(len(corners)):
        for y in range(_SIDE):
            for x in range(_SIDE):
                ink = inks[corners[place, 0] + y, corners[place, 1] + x]
                for stencil in range(len(stencils)):
                    counts[stencil, place, ink] += stencils[stencil, y, x]
    return counts


class _Search:
    """One picture's inks, from which each sprite is struck out once it is found."""

    def __init__(self, inks: Picture, corners: NDArray[np.int64]) -> None:
        self._inks, self._corners = inks, corners
        self.found: list[Sprite] = []
        self.recount()

    def recount(self) -> None:
        self.counts = _count(self._inks, self._corners, _STENCILS, len(Ink))

    def take(self, look: Look, colour: str, fit: NDArray[np.generic], allowed: NDArray[np.bool_]) -> bool:
        """Note a sprite in the middle of the places that fit best, if one is allowed."""
        if not allowed.any():
            return False
        scores = np.where(allowed, fit, -np.inf)
        best = self._corners[scores.argmax()]
        ties = self._corners[(scores >= scores.max() - 1) & (abs(self._corners - best).max(axis=1) < 5)]
        top, left = np.round(ties.mean(axis=0)).astype(int).tolist()
        self.found.append(Sprite(look, colour, left - _PAD + _HALF, top + _HALF, True))
        return True

    def _patch(self, sprite: Sprite) -> Picture:
        top, left = round(sprite.y - _HALF), round(sprite.x - _HALF) + _PAD
        return self._inks[top - 1 : top + _SIDE + 2, left - 1 : left + _SIDE + 1]

    def is_a_blurred_face(self, sprite: Sprite) -> bool:
        """Scaling smears an edible ghost's face into its body, and the fringe may have Pinky's colour."""
        patch = self._patch(sprite)
        if np.count_nonzero((patch == Ink.WHITE.value) | (patch == Ink.EDIBLE.value)) < _LEAST_EDIBLE_BODY:
            return False
        face = grown((patch == Ink.RED.value) | (patch == Ink.PEACH.value), 1)
        return bool(np.count_nonzero((patch == Ink.PINK.value) & ~face) < _LEAST_BESIDE_A_FACE)

    def strike(self, sprite: Sprite, *only: Ink) -> None:
        patch = self._patch(sprite)
        for ink in only:
            patch[patch == ink.value] = Ink.UNKNOWN
        if not only:
            patch[patch > 0] = Ink.UNKNOWN

    def ghost(
        self, look: Look, colour: str, ink: Ink, least: int, eyes: int = 0, filled: float = _SOLID
    ) -> bool:
        body = self.counts[_BODY]
        own, black = body[:, ink], body[:, Ink.BLACK]
        pale = self.counts[_FACE][:, [Ink.WHITE, Ink.EDIBLE, Ink.PINK, Ink.PEACH, Ink.UNKNOWN]].sum(axis=1)
        solid = black <= (1 - filled) * _STENCILS[_BODY].sum()
        if look is Look.GHOST:  # the points for one blue ghost, written in cyan across another
            solid &= (body[:, Ink.EDIBLE] < 30) | (own > 70)
        fit = own + self.counts[_BOX][:, ink] - black
        return self.take(look, colour, fit, solid & (own >= least) & (pale >= eyes))


class SpriteFinder:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._floor = floor_pixels(layout.board.number).copy()
        self._floor[_PEN_FLOOR] = True
        self._floor[:MAZE_TOP] = self._floor[MAZE_BOTTOM:] = False
        self._food = np.flatnonzero(layout.food)
        self._places = np.argwhere(layout.lanes)
        self._corners = self._places - (int(_HALF), int(_HALF) - _PAD)

    def _bare(self, inks: Picture, food_ink: int) -> Picture:
        """The inks without walls and food, with room at the sides for a sprite that is leaving."""
        bare = inks * self._floor
        food = bare.ravel()[self._food]
        bare.ravel()[self._food] = np.where(food == food_ink, Ink.UNKNOWN, food)
        bare[_DOOR] = Ink.UNKNOWN
        return np.pad(bare, ((0, 0), (_PAD, _PAD)), constant_values=Ink.UNKNOWN)

    def find(self, inks: Picture, food_ink: int) -> list[Sprite]:
        bare = self._bare(inks, food_ink)
        lit = ((bare != Ink.BLACK.value) & (bare != Ink.UNKNOWN.value)).view(np.uint8)
        near = cv2.boxFilter(lit, -1, (_SIDE, _SIDE), anchor=(0, 0), normalize=False)
        search = _Search(bare, self._corners[near[self._corners[:, 0], self._corners[:, 1]] >= _LEAST_LIT])

        for name in GHOSTS:
            # Blinky is never under another ghost, so less red than this is fruit that is.
            least, eyes = (45, 16) if name == "red" else (20, 0)
            found = search.ghost(Look.GHOST, name, Ink[name.upper()], least, eyes)
            if found and name == "pink" and search.is_a_blurred_face(search.found[-1]):
                search.found.pop()
        if not search.found:
            self._find_small_ghosts(search)
        disc, box = search.counts[_DISC], search.counts[_BOX]
        bow = box[:, Ink.RED] + box[:, Ink.ORANGE] + box[:, Ink.UNKNOWN] // 8 >= 3
        search.take(Look.PACMAN, "pacman", disc[:, Ink.PACMAN], bow & (disc[:, Ink.PACMAN] >= 24))
        for sprite in search.found:
            if sprite.look is Look.GHOST:
                search.strike(sprite, Ink.WHITE, Ink.EDIBLE, Ink[sprite.colour.upper()])
        search.recount()
        cyan = search.counts[_BOX][:, Ink.CYAN]
        search.take(Look.POINTS, "cyan", cyan, cyan >= 18)
        for look, ink, least in ((Look.EDIBLE, Ink.EDIBLE, 24), (Look.FLASHING, Ink.WHITE, 45)):
            while search.ghost(look, look.name.lower(), ink, least):
                search.strike(search.found[-1], ink)
                search.recount()
        self._find_the_rest(search)
        return search.found

    def _find_small_ghosts(self, search: _Search) -> None:
        """Some ports draw them smaller, and she is not to be taken for dead. One alone may be a fruit."""
        for name in GHOSTS:
            search.ghost(Look.GHOST, name, Ink[name.upper()], least=45, eyes=8, filled=_SOLID_IF_SMALL)
        if len(search.found) < 2:
            search.found.clear()

    def _find_the_rest(self, search: _Search) -> None:
        """Eyes and fruit, in what the solid sprites leave unexplained."""
        for sprite in search.found:
            search.strike(sprite)
        while True:
            search.recount()
            face = search.counts[_FACE]
            eyes = face[:, Ink.WHITE] + face[:, Ink.EDIBLE]
            if not search.take(Look.EYES, "eyes", eyes, (eyes >= 24) & (face[:, Ink.EDIBLE] >= 2)):
                break
            search.strike(search.found[-1])
        box = search.counts[_BOX]
        fruit = box[:, _FRUIT_INKS].sum(axis=1)
        search.take(Look.FRUIT, "fruit", fruit, fruit >= 24)
