"""Draw the ghosts and the fruit that flicker has left out of a picture, as they last looked."""

import numpy as np
from numpy.typing import NDArray

import mspacbot_templates
from mspacbot.model import EDIBLE_KINDS, Ghost, Phase, Picture, Sprite, SpriteKind, World
from mspacbot.vision.atari.reader import AtariReader

_SAME_COLOUR, _SAME_PLACE = 40, 3
_MASK_NAMES = {SpriteKind.GHOST: "ghost", SpriteKind.EYES: "eyes", SpriteKind.FRUIT: "fruit"}

Kind = tuple[SpriteKind, str]


def _kind(sprite: Sprite) -> Kind:
    """Return the key of a sprite's remembered picture. All edible ghosts share one, as they look alike."""
    if sprite.kind in EDIBLE_KINDS:
        return SpriteKind.EDIBLE, ""
    return sprite.kind, "" if sprite.kind is SpriteKind.FRUIT else sprite.colour


def _kind_of_ghost(ghost: Ghost) -> Kind:
    if ghost.edible and not ghost.eaten:
        return SpriteKind.EDIBLE, ""
    return SpriteKind.EYES if ghost.eaten else SpriteKind.GHOST, ghost.name


class FlickerFiller:
    def __init__(self) -> None:
        self._reader = AtariReader({})
        self._masks = mspacbot_templates.load("atari").sprites
        self._looks: dict[Kind, tuple[Picture, NDArray[np.bool_]]] = {}

    def _part(self, picture: Picture, x: float, y: float) -> Picture | None:
        """Return the part of the picture that holds a sprite, or None if it is half in a tunnel."""
        height, width = self._masks["ghost"].shape[1:]
        left, top = round(x - (width - 1) / 2), round(y - (height - 1) / 2)
        part = picture[max(top, 0) : top + height, max(left, 0) : left + width]
        return part if part.shape[:2] == (height, width) else None

    def _remember(self, picture: Picture, sprite: Sprite, prize: int) -> None:
        if (part := self._part(picture, sprite.x, sprite.y)) is None:
            return
        masks = self._masks[_MASK_NAMES.get(sprite.kind, "edible")]
        outline = masks[prize] if sprite.kind is SpriteKind.FRUIT else masks.any(axis=0)
        own = outline & (np.abs(part - np.median(part[outline], axis=0)).max(axis=2) < _SAME_COLOUR)
        known = self._looks.get(kind := _kind(sprite))
        is_whole = known is None or own.sum() >= 0.9 * known[1].sum()
        if is_whole or sprite.kind is SpriteKind.FRUIT:
            self._looks[kind] = part.copy(), own

    def __call__(self, picture: Picture, world: World) -> Picture:
        seen, whole = self._reader.read(picture).sprites, picture.copy()
        for sprite in seen:
            if sprite.clear and sprite.kind is not SpriteKind.PACMAN:
                self._remember(picture, sprite, world.prize)
        wanted = [(_kind_of_ghost(ghost), ghost.x, ghost.y) for ghost in world.ghosts]
        if world.fruit:
            wanted.append(((SpriteKind.FRUIT, ""), world.fruit.x, world.fruit.y))
        for kind, x, y in wanted if world.phase in (Phase.PLAYING, Phase.READY) else ():
            drawn = any(
                _kind(each) == kind and abs(each.x - x) + abs(each.y - y) <= _SAME_PLACE for each in seen
            )
            if not drawn and kind in self._looks and (part := self._part(whole, x, y)) is not None:
                look, own = self._looks[kind]
                part[own] = look[own]
        return whole
