"""Where in the picture a maze's food and sprites may be."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from mspacbot.editions.atari.mazes import board_of
from mspacbot.maze import Maze
from mspacbot.model import Board
from mspacbot_calibration import atari

SPRITE_WIDTH, SPRITE_HEIGHT = 8, 10
PEN = (70.0, 56.0, 90.0, 90.0)


@dataclass(frozen=True)
class Layout:
    """A board, with the masks that the reader needs. Lanes hold the top left corners of sprites."""

    board: Board
    walls: NDArray[np.bool_]
    food: NDArray[np.bool_]
    food_probes: NDArray[np.uint16]
    """A row of x and a row of y: for each place, the 2x2 pixels at the middle of its dot or pill."""
    corridor_lanes: NDArray[np.bool_]
    ghost_lanes: NDArray[np.bool_]
    fruit_lanes: NDArray[np.bool_]


def _corner(x: float, y: float) -> tuple[int, int]:
    return round(x - (SPRITE_WIDTH - 1) / 2) % atari.SIZE[0], round(y - (SPRITE_HEIGHT - 1) / 2)


def _corridor_lanes(maze: Maze) -> NDArray[np.bool_]:
    lanes = np.zeros((atari.MAZE_BOTTOM, atari.SIZE[0]), bool)
    for (x, y), (_, _, below, _) in zip(maze.points, maze.beside, strict=True):
        left, top = _corner(x, y)
        lanes[top : top + (2 if below >= 0 else 1), left] = True
    return lanes


_LAYOUTS: dict[bytes, Layout] = {}


def layout_of(walls: atari.Walls) -> Layout:
    key = walls.cells.tobytes()
    if key not in _LAYOUTS:
        _LAYOUTS[key] = _lay_out(walls)
    return _LAYOUTS[key]


def _lay_out(walls: atari.Walls) -> Layout:
    board = board_of(walls.cells, walls.outline)
    food = np.zeros((atari.MAZE_BOTTOM, atari.SIZE[0]), bool)
    probes = []
    for place, pill in zip(board.food, board.is_pill, strict=True):
        left, top = int(place.x) - 1, int(place.y)
        food[top - (5 if pill else 0) : top + (3 if pill else 2), left : left + 4] = True
        probes.append((left + 1, top - 2 if pill else top))

    corridors = _corridor_lanes(board.maze)
    ghosts = corridors.copy()
    (left, top), (right, bottom) = _corner(*PEN[:2]), _corner(*PEN[2:])
    ghosts[top + 12 : bottom, left:right] = True
    ghosts[top : top + 12, _corner(79.5, 0)[0]] = True
    fruit = cv2.dilate(corridors.astype(np.uint8), np.ones((7, 3), np.uint8)).astype(bool)  # it bounces
    fruit[atari.MAZE_BOTTOM - SPRITE_HEIGHT :] = False
    food_probes = np.ascontiguousarray(np.transpose(probes), np.uint16)
    return Layout(board, atari.wall_pixels(walls.cells), food, food_probes, corridors, ghosts, fruit)
