"""Draw a screenshot with the game's rectangle and what was recognised in it."""

import cv2
import numpy as np

from mspacbot.bot import Bot
from mspacbot.display.drawing import AGAINST, CHOSEN, FOOD, FRUIT, PAPER, TEXT, Rgb, blank, colour_of, write
from mspacbot.editions import find_edition
from mspacbot.evaluation.wording import counted, standing
from mspacbot.model import Actor, Ghost, Picture, World
from mspacbot_calibration import Calibration, Viewport
from mspacbot_calibration.viewport import Sampler

_LEAST_GAME_HEIGHT, _LEAST_WIDTH, _MOST_WIDTH = 420, 720, 4000
_CAPTION_HEIGHT, _BORDER = 56, 6
_SPRITE_REACH = 7  # native pixels


def _captioned(picture: Picture, colour: Rgb, *lines: str) -> Picture:
    height, width = picture.shape[:2]
    canvas = blank(max(width, _LEAST_WIDTH), _CAPTION_HEIGHT + height)
    canvas[_CAPTION_HEIGHT:, :width] = picture
    for row, line in enumerate(lines):
        write(canvas, line, 10, 22 + 22 * row, TEXT if row else colour, 0.55)
    return canvas


def draw_nothing_found(shot: Picture) -> Picture:
    size = f"{shot.shape[1]}x{shot.shape[0]}"
    return _captioned(shot, AGAINST, "No game was found.", f"This is what was captured, {size}.")


def _mark(canvas: Picture, world: World, view: Viewport, size: tuple[int, int]) -> None:
    def place(x: float, y: float) -> tuple[int, int]:
        x, y = view.x + (x + 0.5) * view.width / size[0], view.y + (y + 0.5) * view.height / size[1]
        return round(x), round(y)

    def label(sprite: Actor | Ghost, name: str, colour: Rgb) -> None:
        corner = place(sprite.x - _SPRITE_REACH, sprite.y - _SPRITE_REACH)
        cv2.rectangle(canvas, corner, place(sprite.x + _SPRITE_REACH, sprite.y + _SPRITE_REACH), colour, 2)
        top = corner[1] - 4
        (width, height), _ = cv2.getTextSize(name, cv2.FONT_HERSHEY_SIMPLEX, 0.45, 1)
        cv2.rectangle(canvas, (corner[0], top - height - 2), (corner[0] + width + 4, top + 3), PAPER, -1)
        write(canvas, name, corner[0] + 2, top, colour)

    for food, radius in ((world.dots, 2), (world.pills, 6)):
        for point in food:
            cv2.circle(canvas, place(*point), round(radius * view.height / size[1]), FOOD, 1, cv2.LINE_AA)
    for ghost in world.ghosts:
        label(ghost, "eaten" if ghost.eaten else "edible" if ghost.edible else ghost.name, colour_of(ghost))
    if world.fruit:
        label(world.fruit, "fruit", FRUIT)
    if world.pacman:
        label(world.pacman, "Ms. Pac-Man", CHOSEN)
    left, top, width, height = view.box
    cv2.rectangle(canvas, (left - 2, top - 2), (left + width + 1, top + height + 1), FRUIT, 2)


def draw_found(shot: Picture, found: Calibration, view: Viewport) -> Picture:
    """Draw what was found. `view` is where the game lies in `shot`. A small game is enlarged."""
    size = find_edition(found.edition).size
    bot = Bot("random", found.edition, colours=found.colours)
    bot.act(Sampler(view, size)(shot))
    world = bot.world
    zoom = max(min(int(np.ceil(_LEAST_GAME_HEIGHT / view.height - 0.1)), _MOST_WIDTH // shot.shape[1]), 1)
    enlarged = cv2.resize(shot, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_NEAREST)
    canvas = np.pad(np.asarray(enlarged, np.uint8), ((_BORDER,), (_BORDER,), (0,)))
    _mark(canvas, world, view.placed(_BORDER, _BORDER, zoom), size)
    counts = (counted(len(getattr(world, f"{name}s")), name) for name in ("ghost", "dot", "pill"))
    where = ",".join(map(str, found.viewport.box))
    seen = f"In this one picture: {standing(world)}, {', '.join(counts)}."
    return _captioned(canvas, FRUIT, f"The {found.edition} edition, at {where} (X,Y,W,H).", seen)
