"""Read one picture of the arcade game into a Detection."""

import math
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from mspacbot.compiled import kernel
from mspacbot.editions.arcade import facts
from mspacbot.model import ABSENT, HIDDEN, PRESENT, Detection, Panel, Picture, Scene, Sprite
from mspacbot.vision.arcade.colour_labels import ColourLabel, ColourLabeller
from mspacbot.vision.arcade.covers import find_cover
from mspacbot.vision.arcade.layout import Layout, layout_of
from mspacbot.vision.arcade.panel import PanelReader
from mspacbot.vision.arcade.sprites import SpriteFinder
from mspacbot_calibration import Colours, arcade
from mspacbot_templates.arcade import PLANS, TILE, Mask

_BANNERS = {
    Scene.READY: ("READY", 11, ColourLabel.PACMAN),
    Scene.GAME_OVER: ("GAME  OVER", 9, ColourLabel.RED),
}
_BANNER_ROW, _BANNER = 20, np.s_[158:170, 70:154]
_BANNER_MIDDLE, _LEAST_WORD = np.s_[160:168, 80:144], 18  # A word lights at least this many columns.
_START_SLACK = 2
_STARTS = dict.fromkeys(facts.GHOSTS, ((111.5, 139.5), 20)) | {
    "red": (facts.PEN_DOOR, _START_SLACK),
    "pacman": (facts.PACMAN_START, _START_SLACK),
}
_TEXT_SCREENS = {"attract": Scene.ATTRACT, "push start": Scene.PUSH_START}
_WHITE_LEVEL, _DARK = 222, 45
_DOT_SIZE, _LEAST_DOTS = 6, 8  # The size is in pixels, after a dot has been grown by one.
_LABELS = len(ColourLabel)


@kernel
def _probe_food(
    bright: Picture, hues: Picture, tiles: NDArray[np.int64], pills: Mask, level: float
) -> tuple[Picture, int]:
    """Return the state of each place, and the commonest colour label of the food, or 0 if there is none.

    Food is a lit middle in a dark ring. Anything on the ring is a sprite, which hides the place.
    """
    food, votes = np.empty(len(tiles), np.uint8), np.zeros(_LABELS, np.int64)
    for place in range(len(tiles)):
        x, y = tiles[place, 0] * TILE + 3, tiles[place, 1] * TILE + 3
        middle = np.int32(bright[y, x]) + bright[y, x + 1] + bright[y + 1, x] + bright[y + 1, x + 1]
        reach, ring = 5 if pills[place] else 3, 0
        for side in (-reach, reach + 1):
            for along in range(-2, 4):
                ring = max(ring, bright[y + side, x + along], bright[y + along, x + side])
        lit = middle > (2 if pills[place] else 0.75) * level
        food[place] = HIDDEN if ring > 0.55 * level else PRESENT if lit else ABSENT
        votes[hues[y, x]] += food[place] == PRESENT
    return food, int(votes.argmax())


@kernel
def _dark_tiles(bright: Picture, column: int, row: int, length: int) -> int:
    dark = 0
    for left in range(column * TILE, (column + length) * TILE, TILE):
        dark += bright[row * TILE : (row + 1) * TILE, left : left + TILE].max() < _DARK
    return dark


def _shows_banner(bright: Picture, text: str, column: int) -> bool:
    """Return whether the banner shows that text. Matching is slow, so every letter's tile must be lit."""
    all_lit = _dark_tiles(bright, column, _BANNER_ROW, len(text)) <= text.count(" ")
    return all_lit and arcade.shows(bright, text, column, _BANNER_ROW)


def _stand_at_start(sprites: list[Sprite]) -> bool:
    """Return whether she and the red ghost are where a life begins, and the other ghosts are in the pen."""
    if not sprites or abs(sprites[0].x - facts.PEN_DOOR.x) > _START_SLACK:  # The red ghost is listed first.
        return False
    places = {sprite.colour: (sprite.x, sprite.y) for sprite in sprites}
    return all(
        name in places and math.dist(places[name], start) <= slack for name, (start, slack) in _STARTS.items()
    )


def _shows_any_word(labels: Picture) -> bool:
    """Return whether the banner's place has marks that are wider than a sprite."""
    return int(labels[_BANNER_MIDDLE].any(axis=0).sum()) >= _LEAST_WORD


@cache
def _finder(layout: Layout) -> SpriteFinder:
    return SpriteFinder(layout)


@cache
def _rims(outline: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return the pixels at the edges of a maze's walls, and those of its floor."""
    floor = arcade.floor_pixels(outline)
    return np.flatnonzero(arcade.wall_pixels(outline) & arcade.grown(floor, 1)), np.flatnonzero(floor)


def _shows_flashing_maze(bright: Picture) -> bool:
    """Between levels the walls are drawn as white lines, with nothing inside."""
    lit, mazes = bright > arcade.LEAST_LEVEL, map(_rims, range(len(PLANS)))
    return any(lit.take(rims).mean() > 0.8 and lit.take(floor).mean() < 0.1 for rims, floor in mazes)


def _is_test_pattern(labels: Picture) -> bool:
    """At power-on, white characters fill the screen."""
    by_block = (labels == ColourLabel.WHITE).reshape(9, 32, 7, 32).mean(axis=(1, 3))
    return bool(np.mean((by_block > 0.15) & (by_block < 0.7)) > 0.85)


def _shows_dots(maze: Picture) -> bool:
    """Return whether a picture without walls has dots. An intermission has none."""
    marks = arcade.grown(maze != ColourLabel.BLACK.value, 1).astype(np.uint8)
    sizes = cv2.connectedComponentsWithStats(marks)[2][:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]]
    return int((sizes.max(axis=1) <= _DOT_SIZE).sum()) >= _LEAST_DOTS


class ArcadeReader:
    def __init__(self, colours: Colours) -> None:
        self._labeller, self._walls, self._panel = ColourLabeller(colours), arcade.WallReader(), PanelReader()
        self._level: float = _WHITE_LEVEL
        self._food_label = ColourLabel.WHITE.value
        # The wall reader returns the same object until the walls change.
        self._uncovered: arcade.Walls | None = None

    def read(self, picture: Picture) -> Detection:
        self._labeller.look_at(picture)
        bright, hues = self._labeller.bright, self._labeller.hues
        walls = self._walls.read(bright)
        self._level = walls.level if walls else self._level
        labels = self._labeller.labels(self._level)
        if walls is not None and walls is not self._uncovered:
            if (cover := find_cover(labels, walls.outline)) is None:
                self._uncovered = walls
            else:
                labels[cover] = ColourLabel.BLACK
        panel = self._panel.read(bright, labels)
        if walls is None:
            return self._without_maze(picture, bright, labels, panel)
        layout, scene = layout_of(walls.outline), Scene.MAZE
        food, food_label = _probe_food(bright, hues, layout.food_tiles, layout.board.is_pill, walls.level)
        # The level's colours are learnt from its food, since later levels bring others.
        self._food_label = food_label or self._food_label
        for banner, (text, column, colour) in _BANNERS.items():
            if _shows_banner(bright, text, column):
                scene, words = banner, labels[_BANNER]
                words[words == colour.value] = ColourLabel.BLACK
        sprites = _finder(layout).find(labels, self._food_label)
        if _stand_at_start(sprites) and scene is Scene.MAZE and _shows_any_word(labels):
            # This is READY! in a port's own lettering.
            scene, labels[_BANNER] = Scene.READY, ColourLabel.BLACK
            sprites = _finder(layout).find(labels, self._food_label)
        return Detection(scene, panel, layout.board, sprites, food)

    def _without_maze(self, picture: Picture, bright: Picture, labels: Picture, panel: Panel) -> Detection:
        if screen := arcade.text_screen(picture, bright):
            return Detection(_TEXT_SCREENS[screen], panel)
        maze = labels[arcade.MAZE_TOP : arcade.MAZE_BOTTOM]
        if np.count_nonzero(maze) < 0.06 * maze.size and not panel.idle:
            return Detection(Scene.UNREADABLE) if _shows_dots(maze) else Detection(Scene.BLACK, panel)
        if _shows_flashing_maze(bright):
            return Detection(Scene.FLASHING_MAZE, panel)
        return Detection(Scene.TEST_PATTERN if _is_test_pattern(labels) else Scene.UNREADABLE)
