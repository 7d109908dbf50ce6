"""The colours and marks that all the pictures share."""

from collections.abc import Callable

import cv2
import numpy as np

from mspacbot.model import Ghost, Picture

Rgb = tuple[int, int, int]
Placer = Callable[[float, float], tuple[int, int]]
"""A function from a place in the game's own picture to that in the picture that is drawn."""

PAPER, TEXT, FAINT, TRACK = (24, 26, 32), (235, 235, 235), (140, 144, 152), (44, 47, 56)
CHOSEN, BAR, AGAINST = (255, 214, 64), (96, 150, 235), (235, 96, 96)
FOOD, FRUIT, EDIBLE, EATEN = (255, 255, 255), (120, 255, 120), (130, 200, 255), (170, 170, 170)
GHOSTS = {"red": (255, 80, 80), "pink": (255, 140, 240), "cyan": (90, 240, 210), "orange": (255, 165, 60)}
_ARROWS = ((0, -1), (1, 0), (0, 1), (-1, 0))
_TUNNEL_PIXELS = 20  # a jump that is longer goes round the back of the screen


def write(canvas: Picture, text: str, x: int, y: int, colour: Rgb = TEXT, size: float = 0.45) -> None:
    cv2.putText(canvas, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, size, colour, 1, cv2.LINE_AA)


def arrow(canvas: Picture, centre: tuple[int, int], way: int, span: tuple[int, int], colour: Rgb) -> None:
    start, end = ((centre[0] + _ARROWS[way][0] * far, centre[1] + _ARROWS[way][1] * far) for far in span)
    cv2.arrowedLine(canvas, start, end, colour, 2, cv2.LINE_AA, tipLength=0.45)


def trace(
    canvas: Picture, path: list[tuple[float, float]], place: Placer, colour: Rgb, width: int, shift: int = 0
) -> None:
    """Draw a path. `shift` moves it by that many pixels, so that several paths lie side by side."""
    if path:
        points = np.array([place(*point) for point in path], np.int32) + shift
        tunnels = np.flatnonzero(np.abs(np.diff([x for x, _ in path])) > _TUNNEL_PIXELS) + 1
        cv2.polylines(canvas, np.split(points, tunnels), False, colour, width)


def blank(width: int, height: int) -> Picture:
    return np.full((height, width, 3), PAPER, np.uint8)


def colour_of(ghost: Ghost) -> Rgb:
    return EATEN if ghost.eaten else EDIBLE if ghost.edible else GHOSTS.get(ghost.name, TEXT)
