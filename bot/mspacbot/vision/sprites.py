"""Find sprites against a known backdrop."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from mspacbot.model import Look, Picture, Sprite
from mspacbot.vision.matching import match_sprites, unexplained

_LEAST_SHARE = {Look.EYES: 0.5, Look.FRUIT: 0.4}  # of a mask's pixels; others may be more hidden
_LEAST_SHARE_OTHERWISE, _CLEAR_SHARE = 0.25, 0.72
_LEARNING_RATE = 0.1


@dataclass(frozen=True)
class Ink:
    """One colour of sprite: the masks that it is drawn with, and where their top left may be."""

    name: str
    looks: Mapping[Look, NDArray[np.bool_]]
    lanes: NDArray[np.bool_]


def _difference(picture: Picture, backdrop: Picture) -> Picture:
    return cv2.cvtColor(cv2.absdiff(picture, backdrop), cv2.COLOR_RGB2GRAY)  # type: ignore[return-value]


class Backdrop:
    """The maze without sprites: bare, and with all that may come and go drawn in."""

    def __init__(
        self,
        walls: NDArray[np.bool_],
        food: NDArray[np.bool_],
        floor: NDArray[np.float32],
        wall: NDArray[np.float32],
    ) -> None:
        self.floor, self.wall = floor, wall
        self.bare = np.where(walls[..., None], wall, floor).round().astype(np.uint8)
        self.full = np.where((walls | food)[..., None], wall, floor).round().astype(np.uint8)
        self.contrast = float(_difference(self.bare, np.full_like(self.bare, floor.round())).max())
        # Filters smear walls and dots sideways.
        self.scenery = np.asarray(
            cv2.dilate((walls | food).astype(np.uint8), np.ones((1, 5), np.uint8)), np.uint8
        )
        self.corridors = (~walls).astype(np.uint8) * 255
        self.threshold = max(10.0, 0.19 * self.contrast)

    def change(self, picture: Picture) -> Picture:
        """How far each pixel is from the bare maze."""
        return _difference(picture, self.bare)

    def segment(self, picture: Picture, change: Picture) -> tuple[NDArray[np.int32], Picture]:
        """(x, y) of the corridor pixels that are neither floor nor food, and the mask of bare floor."""
        marked = np.asarray(cv2.threshold(change, self.threshold, 255, cv2.THRESH_BINARY)[1], np.uint8)
        marked &= self.corridors
        found = cv2.findNonZero(marked)
        points = np.empty((0, 2), np.int32) if found is None else np.asarray(found, np.int32).reshape(-1, 2)
        return unexplained(picture, points, self.full, 2 * self.threshold), marked ^ self.corridors


class SpriteFinder:
    """`colours` is refined in place from each clear sprite, since a palette starts as an estimate."""

    def __init__(
        self, inks: Sequence[Ink], colours: dict[str, NDArray[np.float32]], backdrop: Backdrop
    ) -> None:
        self._backdrop = backdrop
        self._inks = np.array([*(colours[ink.name] for ink in inks), backdrop.wall], np.float32)
        colours.update({ink.name: self._inks[index] for index, ink in enumerate(inks)})
        self._lanes = np.array([ink.lanes for ink in inks], np.uint8)
        entries = [
            (index, look, mask)
            for index, ink in enumerate(inks)
            for look, masks in ink.looks.items()
            for mask in masks
        ]
        self._masks = np.array([mask for _, _, mask in entries], np.float32)
        self._first_mask = np.searchsorted([index for index, _, _ in entries], np.arange(len(inks) + 1))
        self._meanings = [(index, inks[index].name, look, int(mask.sum())) for index, look, mask in entries]
        shares = [
            _LEAST_SHARE.get(look, _LEAST_SHARE_OTHERWISE) * size for _, _, look, size in self._meanings
        ]
        self._least = np.array(shares, np.float32)
        self._votes = np.zeros_like(self._lanes)
        self._frames = 0

    def find(self, picture: Picture, change: Picture) -> list[Sprite]:
        backdrop = self._backdrop
        self._votes.fill(0)
        matches = match_sprites(
            picture,
            *backdrop.segment(picture, change),
            backdrop.scenery,
            self._lanes,
            backdrop.floor,
            self._inks,
            self._masks,
            self._first_mask,
            self._least,
            self._votes,
        )
        height, width = self._masks.shape[1:]
        self._frames += 1
        sprites = []
        for row, (mask, left, top, score, *_) in enumerate(matches.tolist()):
            ink, name, look, size = self._meanings[int(mask)]
            x = (left + (width - 1) / 2) % picture.shape[1]
            sprites.append(Sprite(look, name, x, top + (height - 1) / 2, score >= _CLEAR_SHARE * size))
            if self._frames % 7 == 0 and score >= 0.55 * size and size > 45:
                self._learn(ink, matches[row, 4:])
        return sprites

    def _learn(self, ink: int, seen: NDArray[np.float32]) -> None:
        floor, believed = self._backdrop.floor, self._inks[ink]
        away = believed - floor
        if (seen - floor) @ away > 0.85 * (away @ away):  # a blend with the floor teaches nothing
            believed += _LEARNING_RATE * (seen - believed)
