"""Arcade pictures drawn from plain shapes, for what no screenshot shows: play over time."""

import cv2
import numpy as np

from mspacbot import Bot
from mspacbot.editions.arcade import EDITION as ARCADE
from mspacbot.vision.arcade.layout import layout_of
from mspacbot_calibration.arcade import wall_pixels
from mspacbot_templates.arcade import COLOURS, lettering

RGB = {name: shades[0] for name, shades in COLOURS.items()}
START = {"red": (111, 115), "pink": (111, 139), "cyan": (95, 139), "orange": (127, 139)}


def write(picture, text, x, y, colour="white"):
    letters = lettering(text)
    picture[y : y + 7, x : x + letters.shape[1]][letters] = RGB[colour]


def _ghost(picture, x, y, look):
    if look != "eyes":
        cv2.circle(picture, (x, y), 6, RGB[look], -1)
        cv2.rectangle(picture, (x - 6, y), (x + 7, y + 6), RGB[look], -1)
    for left in (x - 4, x + 2) if look not in ("edible", "white") else ():
        cv2.rectangle(picture, (left, y - 4), (left + 3, y), RGB["white"], -1)
        cv2.rectangle(picture, (left, y - 2), (left + 1, y - 1), RGB["edible"], -1)


def _fruit(picture, x, y, body, top=None):
    cv2.circle(picture, (x, y + 1), 5, RGB[body], -1)
    if top:
        cv2.rectangle(picture, (x - 1, y - 5), (x + 2, y - 3), RGB[top], -1)


def draw(
    her=(111, 211),
    ghosts=None,
    score=0,
    maze=0,
    eaten=(),
    level=1,
    banner="",
    credit=False,
    colours=("peach", "white"),
    fruit=None,
):
    """`ghosts` are pairs of a look and a place, and `eaten` is a slice of the maze's rows of pixels.

    `fruit` is x, y, its colour and perhaps that of its leaves or stalks.
    """
    picture = np.zeros((288, 224, 3), np.uint8)
    picture[layout_of(maze).food] = RGB[colours[1]]
    picture[eaten or slice(0)] = 0
    picture[wall_pixels(maze)] = RGB[colours[0]]
    write(picture, f"{score:02}".rjust(7), 0, 9)
    write(picture, "HIGH SCORE", 72, 0)
    for icon in range(min(level, 7)):
        cv2.circle(picture, (200 - 16 * icon, 280), 5, RGB["red"], -1)
    if credit:
        write(picture, "CREDIT", 16, 280)
    if banner:
        write(picture, banner, *((88, 160, "pacman") if banner == "READY" else (72, 160, "red")))
    if fruit:
        _fruit(picture, *fruit)
    if her:
        cv2.circle(picture, her, 6, RGB["pacman"], -1)
        cv2.circle(picture, (her[0] + 3, her[1] - 4), 2, RGB["red"], -1)
    for look, place in START.items() if ghosts is None else ghosts:
        _ghost(picture, *place, look)
    return picture


def draw_world(world, banner=""):
    """Draw a simulated game's World in the first maze, without its fruit."""
    looks = (("eyes" if g.eaten else "edible" if g.edible else g.name, g) for g in world.ghosts)
    eaten = np.zeros((288, 224), bool)
    for x, y in set(ARCADE.board(0).food) - {*world.dots, *world.pills}:
        eaten[int(y) - 3 : int(y) + 5, int(x) - 3 : int(x) + 5] = True
    her, ghosts = _pixel(world.pacman), [(look, _pixel(ghost)) for look, ghost in looks]
    return draw(her, ghosts, world.score, eaten=(eaten,), level=world.level, banner=banner)


def _pixel(actor):
    return int(actor.x), int(actor.y)


def worlds(pictures):
    bot = Bot("random", "arcade")
    return [(bot.act(picture), bot.world)[1] for picture in pictures]
