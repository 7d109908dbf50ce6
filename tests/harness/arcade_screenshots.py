"""Check the arcade reader on real screenshots, as they are and on made-up desktops.

python -m harness.arcade_screenshots FOLDER [--desktops 10]

The screenshots belong to others and are not in this project. The labels below are model-labelled.
"""

import argparse
import math
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from harness.synthetic_desktops import make_desktop
from mspacbot import Bot, World
from mspacbot.editions.arcade import EDITION as ARCADE
from mspacbot.model import Picture
from mspacbot.vision.arcade.layout import layout_of
from mspacbot_calibration import GameNotFound, calibrate
from mspacbot_calibration.viewport import Sampler

REACH = 3  # pixels


class Label(NamedTuple):
    phase: str
    maze: int
    score: int
    level: int
    actors: str
    """x,y of her and then of the red, pink, cyan and orange ghosts, as far as they are there."""


_START = "111,212 111,115 111,139 95,139 127,139"
LABELS = {
    "derived/maze1*_02_*": Label("playing", 1, 4230, 2, "75,104 66,91 51,115 121,163 81,163"),
    "derived/maze1*_03_*": Label("playing", 1, 4230, 2, "75,106 69,91 54,115 118,163 78,163"),
    "derived/maze1*_11_*": Label("playing", 1, 4230, 2, "84,115 75,104 72,115 100,163 75,148"),
    "derived/maze2*_04_*": Label("playing", 2, 7690, 3, "75,52 79,35 147,84 56,59 14,59"),
    "derived/maze2*_05_*": Label("playing", 2, 7770, 3, "99,88 99,72 123,76 11,78 24,107"),
    "derived/maze2*_08_*": Label("playing", 2, 7760, 3, "99,84 99,68 123,72 11,76 21,107"),
    "derived/maze2*_10_*": Label("playing", 2, 7750, 3, "99,74 95,59 123,60 11,62 11,104"),
    "derived/maze2*_01_*": Label("playing", 2, 12540, 4, "211,155 211,140 211,136 195,182 147,213"),
    "play/maze1_start*": Label("playing", 1, 0, 1, "107,212 107,115 111,138 95,138 127,138"),
    "play/maze1_ready*": Label("ready", 1, 0, 1, _START),
    "play/maze3_ready*": Label("ready", 3, 16000, 6, _START),
    "remake/ready_blue*": Label("ready", 1, 0, 1, _START),
    "remake/ready_pink*": Label("ready", 1, 120, 1, _START),
    "remake/play*": Label("playing", 1, 120, 1, "11,212 62,91 70,139 102,140 127,138"),
    "remake/blue_ghosts*": Label("playing", 1, 220, 1, "11,259 13,35 88,59 95,142 127,142"),
    "remake/game_over*": Label("game_over", 1, 120, 1, "12,211"),
}


def load(folder: Path, pattern: str) -> Picture:
    (path,) = folder.glob(pattern)
    return np.array(Image.open(path).convert("RGB"))


def native(screenshot: Picture) -> Picture:
    found = calibrate(screenshot)
    if found.edition != "arcade":
        raise GameNotFound("It was taken for the Atari game.")
    return Sampler(found.viewport, ARCADE.size)(screenshot)


def world_in(screenshot: Picture) -> World:
    bot = Bot("random", "arcade")
    bot.act(native(screenshot))
    return bot.world


def mistakes(screenshot: Picture, label: Label) -> list[str]:
    try:
        world = world_in(screenshot)
    except GameNotFound:
        return ["not found"]
    her, *ghosts = ([float(number) + 0.5 for number in place.split(",")] for place in label.actors.split())
    named = dict(zip(ARCADE.ghost_names, ghosts, strict=False))
    right = {
        "phase": world.phase == label.phase,
        "maze": world.maze is layout_of(label.maze - 1).board.maze,
        "score": world.score == label.score,
        "level": world.level == label.level,
        "her": world.pacman is not None and math.dist(world.pacman[:2], her) <= REACH,
        "ghosts": len(world.ghosts) == len(ghosts)
        and all(
            any(
                math.dist(ghost[:2], place) <= REACH
                for place in (ghosts if ghost.edible else [named[ghost.name]])
            )
            for ghost in world.ghosts
        ),
    }
    return [name for name, is_right in right.items() if not is_right]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--desktops", type=int, default=10, help="for each screenshot")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    wrong, perfect, seed = Counter[str](), 0, options.seed
    for pattern, label in LABELS.items():
        screenshot = load(options.folder, pattern)
        if found := mistakes(screenshot, label):
            print(pattern, "as it is:", found)
        picture = native(screenshot)
        for _ in range(options.desktops):
            if found := mistakes(make_desktop(picture, seed)[0], label):
                print(pattern, f"on desktop {seed}:", found, flush=True)
            wrong.update(found)
            perfect, seed = perfect + (not found), seed + 1
    print(
        f"{perfect} of {len(LABELS) * options.desktops} desktops were read without a mistake. {dict(wrong)}"
    )


if __name__ == "__main__":
    main()
