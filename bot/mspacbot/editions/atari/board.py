"""Turn the walls that were read into a maze, places for food, and lanes for sprites."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from mspacbot.maze import Lattice, Maze
from mspacbot.model import Board, Point
from mspacbot_calibration import atari

SPRITE_WIDTH, SPRITE_HEIGHT = 8, 10
PEN = (70.0, 56.0, 90.0, 90.0)

_LANE_XS = (*np.arange(9.5, 66, 8).tolist(), 79.5, *np.arange(93.5, 150, 8).tolist())
_DOT_XS = (*np.arange(9.5, 74, 8).tolist(), *np.arange(85.5, 150, 8).tolist())
_YS = tuple(np.arange(7.5, 164, 12).tolist())
_PILLS = {(x, _YS[row]) for x in (_DOT_XS[0], _DOT_XS[-1]) for row in (1, 12)}
# Everyone moves a third faster up and down than across.
_STEP_SIZE = (1.0, 4 / 3)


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


def _lattice(cells: NDArray[np.bool_]) -> Lattice:
    def clear(left: float, right: float) -> NDArray[np.bool_]:
        """For each row, whether a sprite fits everywhere from one centre to the other."""
        first, last = int((left - 3.5) // atari.CELL_WIDTH), int((right + 3.5) // atari.CELL_WIDTH)
        return np.asarray(~cells.take(range(first, last + 1), axis=1, mode="wrap").any(axis=1))

    width = atari.SIZE[0]
    standing = np.column_stack([clear(x, x) for x in _LANE_XS])
    rightward = np.column_stack(
        [clear(*pair) for pair in zip(_LANE_XS, (*_LANE_XS[1:], _LANE_XS[0] + width), strict=True)]
    )
    return Lattice(_LANE_XS, _YS, rightward, standing[:-1] & standing[1:], width, (8, 12), _STEP_SIZE)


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
    maze = Maze.of(_lattice(walls.cells))
    on_path = set(maze.points)
    places = [Point(x, y) for y in _YS for x in _DOT_XS if (x, y) in on_path]
    is_pill = np.array([place in _PILLS for place in places])
    nodes = np.array([maze.node_at(*place) for place in places])

    food = np.zeros((atari.MAZE_BOTTOM, atari.SIZE[0]), bool)
    probes = []
    for place, pill in zip(places, is_pill, strict=True):
        left, top = int(place.x) - 1, int(place.y)
        food[top - (5 if pill else 0) : top + (3 if pill else 2), left : left + 4] = True
        probes.append((left + 1, top - 2 if pill else top))

    corridors = _corridor_lanes(maze)
    ghosts = corridors.copy()
    (left, top), (right, bottom) = _corner(*PEN[:2]), _corner(*PEN[2:])
    ghosts[top + 12 : bottom, left:right] = True
    ghosts[top : top + 12, _corner(79.5, 0)[0]] = True
    fruit = cv2.dilate(corridors.astype(np.uint8), np.ones((7, 3), np.uint8)).astype(bool)  # it bounces
    fruit[atari.MAZE_BOTTOM - SPRITE_HEIGHT :] = False
    board = Board(maze, walls.outline, tuple(places), nodes, is_pill)
    food_probes = np.ascontiguousarray(np.transpose(probes), np.uint16)
    return Layout(board, atari.wall_pixels(walls.cells), food, food_probes, corridors, ghosts, fruit)
