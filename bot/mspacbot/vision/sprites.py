"""Find sprites against a known backdrop."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mspacbot.maze import NOWHERE
from mspacbot.model import Picture, Sprite, SpriteKind
from mspacbot.vision import matching
from mspacbot.vision.backdrop import Backdrop

_LEAST_SHARE = {SpriteKind.EYES: 0.5, SpriteKind.FRUIT: 0.4}  # A match needs this share of its mask's pixels.
_LEAST_SHARE_OTHERWISE, _CLEAR_SHARE = 0.25, 0.72
_LEARNING_RATE = 0.1


@dataclass(frozen=True)
class SpriteColour:
    """One colour of sprite: the masks that it is drawn with, and where their top left may be."""

    name: str
    masks: Mapping[SpriteKind, NDArray[np.bool_]]
    positions: NDArray[np.bool_]


class SpriteFinder:
    """Finds sprites by their colours. It refines the estimates in `colours` from each clear sprite."""

    def __init__(
        self, labels: Sequence[SpriteColour], colours: dict[str, NDArray[np.float32]], backdrop: Backdrop
    ) -> None:
        self._backdrop, self._colours = backdrop, colours
        self._palette = np.array([*(colours[label.name] for label in labels), backdrop.wall], np.float32)
        self._positions = matching.pack_positions(np.array([label.positions for label in labels]))
        entries = [
            (index, kind, mask)
            for index, label in enumerate(labels)
            for kind, masks in label.masks.items()
            for mask in masks
        ]
        self._masks = matching.pack_masks(np.array([mask for _, _, mask in entries]))
        self._first_mask = np.searchsorted([index for index, _, _ in entries], np.arange(len(labels) + 1))
        self._meanings = [(index, labels[index].name, kind, int(mask.sum())) for index, kind, mask in entries]
        shares = [
            _LEAST_SHARE.get(kind, _LEAST_SHARE_OTHERWISE) * size for _, _, kind, size in self._meanings
        ]
        least_votes = np.array(shares, np.float32).astype(np.float64) * matching.FULL_VOTE
        self._least = np.ceil(least_votes).astype(np.int64)
        self._votes = matching.blank_votes(len(labels), backdrop.change.shape)
        self._counts = np.zeros_like(backdrop.change)
        self._frames = 0

    def find(self, picture: Picture) -> tuple[list[Sprite], NDArray[np.float32]]:
        """Return the sprites of the picture that the backdrop was last compared with, best first.

        They are returned again as an array for kernels, whose rows start with x and y.
        """
        backdrop = self._backdrop
        matches = matching.match_sprites(
            picture,
            backdrop.points,
            backdrop.open_floor,
            backdrop.scenery,
            self._positions,
            backdrop.floor,
            self._palette,
            self._masks,
            self._first_mask,
            self._least,
            self._votes,
            self._counts,
        )
        self._frames += 1
        learning = self._frames % 7 == 0
        sprites = []
        for x, y, mask, score, red, green, blue in matches.tolist():
            label, name, kind, size = self._meanings[int(mask)]
            sprites.append(tuple.__new__(Sprite, (kind, name, x, y, score >= _CLEAR_SHARE * size, NOWHERE)))
            if learning and score >= 0.55 * size and size > 45:
                self._learn(label, name, [red, green, blue])
        return sprites, matches

    def _learn(self, label: int, name: str, colour: list[float]) -> None:
        floor, believed = self._backdrop.floor, self._palette[label]
        if believed.tolist() == colour:
            return
        seen, away = np.array(colour, np.float32), believed - floor
        if (seen - floor) @ away > 0.85 * (away @ away):  # A blend with the floor does not show the colour.
            believed += _LEARNING_RATE * (seen - believed)
            self._colours[name] = believed.copy()
