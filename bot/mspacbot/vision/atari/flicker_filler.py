"""Draw the ghosts and the fruit that flicker has left out of a picture, as they last looked."""

import numpy as np
from numpy.typing import NDArray

import mspacbot_templates
from mspacbot.model import Phase, Picture, Sprite, SpriteKind, World
from mspacbot.vision.atari.reader import AtariReader

_SAME_COLOUR, _SAME_PLACE = 40, 3
_BLUE = (SpriteKind.EDIBLE, SpriteKind.FLASHING)

Kind = tuple[SpriteKind, str]


def _kind(sprite: Sprite) -> Kind:
    """Edible ghosts all look alike, and flash together."""
    if sprite.look in _BLUE:
        return SpriteKind.EDIBLE, ""
    return sprite.look, "" if sprite.look is SpriteKind.FRUIT else sprite.colour


class FlickerFiller:
    def __init__(self) -> None:
        self._reader = AtariReader({})
        self._masks = mspacbot_templates.load("atari").sprites
        self._looks: dict[Kind, tuple[Picture, NDArray[np.bool_]]] = {}

    def _part(self, picture: Picture, x: float, y: float) -> Picture | None:
        """None for a sprite that is half in a tunnel."""
        height, width = self._masks["ghost"].shape[1:]
        left, top = round(x - (width - 1) / 2), round(y - (height - 1) / 2)
        part = picture[max(top, 0) : top + height, max(left, 0) : left + width]
        return part if part.shape[:2] == (height, width) else None

    def _remember(self, picture: Picture, sprite: Sprite, prize: int) -> None:
        if (part := self._part(picture, sprite.x, sprite.y)) is None:
            return
        masks = self._masks[
            {SpriteKind.GHOST: "ghost", SpriteKind.EYES: "eyes", SpriteKind.FRUIT: "fruit"}.get(
                sprite.look, "edible"
            )
        ]
        outline = masks[prize] if sprite.look is SpriteKind.FRUIT else masks.any(axis=0)
        own = outline & (np.abs(part - np.median(part[outline], axis=0)).max(axis=2) < _SAME_COLOUR)
        known = self._looks.get(kind := _kind(sprite))
        if (
            known is None or sprite.look is SpriteKind.FRUIT or own.sum() >= 0.9 * known[1].sum()
        ):  # not half hidden
            self._looks[kind] = part.copy(), own

    def __call__(self, picture: Picture, world: World) -> Picture:
        seen, whole = self._reader.read(picture).sprites, picture.copy()
        for sprite in seen:
            if sprite.clear and sprite.look is not SpriteKind.PACMAN:
                self._remember(picture, sprite, world.prize)
        wanted = [
            (
                (SpriteKind.EYES, g.name)
                if g.eaten
                else (SpriteKind.EDIBLE, "")
                if g.edible
                else (SpriteKind.GHOST, g.name),
                g.x,
                g.y,
            )
            for g in world.ghosts
        ]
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
