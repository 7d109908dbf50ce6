"""Where in the picture a maze's food and sprites may be."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

import mspacbot_templates
from mspacbot.editions.atari import mazes
from mspacbot.maze import Maze
from mspacbot.model import Board
from mspacbot.vision.matching import HEIGHT, WIDTH
from mspacbot_calibration import atari

PEN = (70.0, 56.0, 90.0, 90.0)


@dataclass(frozen=True)
class Layout:
    """A board, with the masks that the reader needs. A position is where a sprite's top left may be."""

    board: Board
    walls: NDArray[np.bool_]
    food: NDArray[np.bool_]
    food_probes: NDArray[np.uint16]
    """A row of x and a row of y, which give the 2x2 pixels at the middle of each dot or pill."""
    corridor_positions: NDArray[np.bool_]
    ghost_positions: NDArray[np.bool_]
    fruit_positions: NDArray[np.bool_]


def _corner(x: float, y: float) -> tuple[int, int]:
    return round(x - (WIDTH - 1) / 2) % atari.SIZE[0], round(y - (HEIGHT - 1) / 2)


def _corridor_positions(maze: Maze) -> NDArray[np.bool_]:
    positions = np.zeros((atari.MAZE_BOTTOM, atari.SIZE[0]), bool)
    for (x, y), (_, _, below, _) in zip(maze.points, maze.beside, strict=True):
        left, top = _corner(x, y)
        positions[top : top + (2 if below >= 0 else 1), left] = True
    return positions


@cache
def layout_of(outline: int) -> Layout:
    board = mazes.board(outline)
    food = np.zeros((atari.MAZE_BOTTOM, atari.SIZE[0]), bool)
    probes = []
    for place, pill in zip(board.food, board.is_pill, strict=True):
        left, top = int(place.x) - 1, int(place.y)
        food[top - (5 if pill else 0) : top + (3 if pill else 2), left : left + 4] = True
        probes.append((left + 1, top - 2 if pill else top))

    corridors = _corridor_positions(board.maze)
    ghosts = corridors.copy()
    (left, top), (right, bottom) = _corner(*PEN[:2]), _corner(*PEN[2:])
    ghosts[top + 12 : bottom, left:right] = True
    ghosts[top : top + 12, _corner(79.5, 0)[0]] = True
    # The fruit bounces, and so leaves the corridors' middle lines.
    fruit = cv2.dilate(corridors.astype(np.uint8), np.ones((7, 3), np.uint8)).astype(bool)
    fruit[atari.MAZE_BOTTOM - HEIGHT :] = False
    food_probes = np.ascontiguousarray(np.transpose(probes), np.uint16)
    walls = atari.wall_pixels(mspacbot_templates.load("atari").mazes[outline])
    return Layout(board, walls, food, food_probes, corridors, ghosts, fruit)
