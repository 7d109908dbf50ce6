"""Read one picture of the Atari game into a Detection."""

import numpy as np
from numpy.typing import NDArray

import mspacbot_templates
from mspacbot.compiled import inner_kernel
from mspacbot.model import FRUITS, Detection, Picture, Scene, SpriteKind
from mspacbot.vision.atari.food import probe_food
from mspacbot.vision.atari.layout import Layout, layout_of
from mspacbot.vision.atari.panel import PanelReader
from mspacbot.vision.backdrop import Backdrop
from mspacbot.vision.sprites import SpriteColour, SpriteFinder
from mspacbot_calibration import Colours, atari
from mspacbot_calibration.atari.colours import is_flashing, learn_colours

_GHOSTS = ("orange", "cyan", "pink", "red")
# One pixel of each wall cell, clear of dots and pills.
_FIRST_PROBE_Y, _FIRST_PROBE_X, _CELL_HEIGHT, _CELL_WIDTH = 11, 2, 12, 4
_PROBES = np.s_[_FIRST_PROBE_Y::_CELL_HEIGHT, _FIRST_PROBE_X::_CELL_WIDTH]
_OUTER_CORRIDOR_XS = (10, 150)
_SAME_COLOUR = 12
_SETTLING_PICTURES = 6


class _View:
    """One maze in one set of colours."""

    def __init__(self, walls: atari.Walls, flashing: bool) -> None:
        self.layout = layout = layout_of(walls.outline)
        self.scene = Scene.FLASHING_MAZE if flashing else Scene.MAZE
        stripes = np.zeros_like(layout.walls)
        stripes[6::12, :8] = stripes[13::12, :8] = True  # Some emulators draw black lines over the left edge
        self.backdrop = Backdrop(layout.walls, layout.food, stripes, walls.background, walls.colour)
        self._solid = walls.cells.copy()
        self._solid[atari.PEN_CELLS] = False

    def still_fits(self, picture: Picture) -> bool:
        """Return whether the walls and colours are as they were, with only sprites in the corridors."""
        backdrop = self.backdrop
        return _fits(picture, backdrop.floor, backdrop.change, int(backdrop.contrast * 0.17), self._solid)


@inner_kernel
def _fits(
    picture: Picture, floor: NDArray[np.float32], change: Picture, tolerance: int, solid: NDArray[np.bool_]
) -> bool:
    floor_seen, moved, moved_walls = False, 0, 0
    for row in range(len(solid)):
        y = _FIRST_PROBE_Y + row * _CELL_HEIGHT
        for x in _OUTER_CORRIDOR_XS:  # Brightness alone would miss a dark floor that fades in.
            alike = True
            for channel in range(3):
                alike &= abs(picture[y, x, channel] - floor[channel]) < _SAME_COLOUR
            floor_seen |= alike
        for column in range(solid.shape[1]):
            if change[y, _FIRST_PROBE_X + column * _CELL_WIDTH] > tolerance:
                moved += 1
                moved_walls += solid[row, column]
    return bool(floor_seen and moved_walls <= 6 and moved <= 60)


def _labels(layout: Layout, prize: int) -> list[SpriteColour]:
    masks = mspacbot_templates.load("atari").sprites
    ghost = {SpriteKind.GHOST: masks["ghost"], SpriteKind.EYES: masks["eyes"]}
    fruit = {SpriteKind.FRUIT: masks["fruit"][prize : prize + 1]}
    return [
        SpriteColour("pacman", {SpriteKind.PACMAN: masks["pacman"]}, layout.corridor_positions),
        *(SpriteColour(name, ghost, layout.ghost_positions) for name in _GHOSTS),
        SpriteColour("edible", {SpriteKind.EDIBLE: masks["edible"]}, layout.ghost_positions),
        SpriteColour("flashing", {SpriteKind.FLASHING: masks["edible"]}, layout.ghost_positions),
        SpriteColour(f"fruit {FRUITS[prize]}", fruit, layout.fruit_positions),
    ]


class AtariReader:
    """Reads pictures with `colours` if they suit, and otherwise with colours that it learns."""

    def __init__(self, colours: Colours) -> None:
        self._given = colours
        self._colours: dict[str, NDArray[np.float32]] = {}
        self._panel = PanelReader()
        self._view: _View | None = None
        self._finder: SpriteFinder | None = None
        self._prize = 0
        self._pictures_to_relearn = -1

    def read(self, picture: Picture) -> Detection:
        panel = self._panel.read(picture)
        maze_part = np.ascontiguousarray(picture[: atari.MAZE_BOTTOM])
        self._pictures_to_relearn -= 1
        if self._pictures_to_relearn == 0:  # The picture that the colours came from may have been fading in.
            self._view, self._colours = None, {}
        view = self._view
        if view is not None:
            view.backdrop.compare(maze_part)
        if view is None or not view.still_fits(maze_part):
            if _is_black(maze_part):
                return Detection(Scene.BLACK, panel)
            if (walls := atari.read_walls(picture)) is None:
                return Detection(Scene.UNREADABLE)
            self._learn_colours(picture, walls)
            view, self._finder = _View(walls, is_flashing(picture, walls)), None
            self._view = view
            view.backdrop.compare(maze_part)
        if self._finder is None or panel.prize not in (None, self._prize):
            self._prize = self._prize if panel.prize is None else panel.prize
            self._finder = SpriteFinder(_labels(view.layout, self._prize), self._colours, view.backdrop)
        sprites, centres = self._finder.find(maze_part)
        food = probe_food(view.backdrop.change, view.layout.food_probes, view.backdrop.contrast / 2, centres)
        return Detection(view.scene, panel, view.layout.board, sprites, food)

    def _learn_colours(self, picture: Picture, walls: atari.Walls) -> None:
        def suits(floor: object) -> bool:
            return floor is not None and np.abs(walls.background - np.array(floor)).max() < _SAME_COLOUR

        if not suits(self._colours.get("background")):
            given = self._given if suits(self._given.get("background", walls.background)) else {}
            if self._pictures_to_relearn != 0 and not given:
                self._pictures_to_relearn = _SETTLING_PICTURES
            learnt = learn_colours(picture, walls) | given
            self._colours = {name: np.array(rgb, np.float32) for name, rgb in learnt.items()}


def _is_black(maze_part: Picture) -> bool:
    """Return whether this is the game-over or title screen, which is black but for a few sprites."""
    dark = maze_part[_PROBES] < 40
    black = dark[..., 0] & dark[..., 1] & dark[..., 2]
    return bool(np.count_nonzero(black) / black.size > 0.9)
