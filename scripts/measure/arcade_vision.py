"""Measure the arcade's tracker against the jspacman remake's own state, as drawn and rescaled and smoothed.

python scripts/measure/arcade_vision.py FOLDER [--frames 100000] [--seed 0]

FOLDER is your own clone. `lookahead` plays one game from level 1, with lives without end.
Score and level are checked in every frame, and the rest in the `--frames` in which the game moves.
"""

import argparse
import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from harness.remake_truth import Truth, open_remake
from mspacbot import Bot, Phase, World
from mspacbot.editions.arcade import EDITION as ARCADE
from mspacbot.model import Picture
from mspacbot.vision.editions import VISION
from mspacbot_calibration import calibrate
from mspacbot_calibration.viewport import Sampler

TOLERANCE = 4.0
WINDOW, BLUR = (504, 672), 0.9  # stretched to 3:4, as MAME does
LAP = 256  # pixels across the screen and back through a tunnel
FIRST_RANDOM_FRUIT = 8  # level
_ORDERS = list(itertools.permutations(range(4)))


class Smoothed:
    """A picture as it comes back from a window, which is found in the first one."""

    def __init__(self) -> None:
        self._sampler: Sampler | None = None

    def __call__(self, picture: Picture) -> Picture:
        window = np.asarray(cv2.GaussianBlur(cv2.resize(picture, WINDOW), (5, 5), BLUR), np.uint8)
        self._sampler = self._sampler or Sampler(calibrate(window, "arcade").viewport, ARCADE.size)
        return self._sampler(window)


def gap(believed: Sequence[float] | None, true: Truth | None) -> float:
    if believed is None or true is None:
        return LAP
    across = abs(believed[0] - true["x"]) % LAP
    return math.hypot(min(across, LAP - across), believed[1] - true["y"])


def on_screen(true: Truth | None) -> bool:
    return true is not None and bool(0 <= true["x"] < ARCADE.size[0])


class Tally:
    def __init__(self) -> None:
        self.checks: defaultdict[str, Counter[bool]] = defaultdict(Counter)

    def check(self, name: str, right: bool) -> None:
        self.checks[name][right] += 1

    def compare(self, world: World, truth: Truth) -> None:
        self.check("score", world.score == truth["score"])
        self.check("level", world.level == truth["level"])
        if truth["intermission"]:
            self.check("intermission", world.phase is Phase.INTERMISSION)
        elif truth["moving"]:
            self.check("playing", world.phase is Phase.PLAYING)
            self.check("pacman", gap(world.pacman and world.pacman[:2], truth["pacman"]) <= TOLERANCE)
            self._compare_ghosts(world, truth["ghosts"])
            self._compare_fruit(world, truth["fruit"], truth["level"])

    def _compare_ghosts(self, world: World, ghosts: list[Truth]) -> None:
        """Edible ghosts have no colour, so each true ghost is paired with a different believed one."""
        believed = [*world.ghosts, *[None] * (4 - len(world.ghosts))]
        misses = [[gap(ghost and ghost[:2], true) for ghost in believed] for true in ghosts]
        # Where two stand together, the pairing that has their states right is the fair one.
        a, b, c, d = (
            [
                min(miss, 3 * TOLERANCE)
                + 2 * (not ghost or (ghost.edible, ghost.eaten) != (true["edible"], true["eaten"]))
                + 2 * (not ghost or (ghost.name != true["name"] and not (true["edible"] or true["eaten"])))
                for ghost, miss in zip(believed, row, strict=True)
            ]
            for true, row in zip(ghosts, misses, strict=True)
        )
        order = min(_ORDERS, key=lambda order: a[order[0]] + b[order[1]] + c[order[2]] + d[order[3]])
        for true, row, paired in zip(ghosts, misses, order, strict=True):
            if true["hidden"]:  # for one frame, between being caught and the pause over its points
                continue
            ghost, near = believed[paired], row[paired] <= TOLERANCE
            self.check("ghosts", near)
            if on_screen(true):
                self.check("ghosts on screen", near)
            self.check("edible", ghost is not None and ghost.edible == true["edible"])
            self.check("eaten", ghost is not None and ghost.eaten == true["eaten"])
            if not (true["edible"] or true["eaten"]):
                self.check("names", ghost is not None and ghost.name == true["name"])

    def _compare_fruit(self, world: World, fruit: Truth | None, level: int) -> None:
        if world.fruit or on_screen(fruit):
            self.check("fruit", gap(world.fruit and world.fruit[:2], fruit) <= TOLERANCE)
        if world.fruit and fruit and level >= FIRST_RANDOM_FRUIT:
            self.check("fruit's kind", ARCADE.prize_points[world.prize] == fruit["points"])

    def share(self, name: str) -> str:
        counts = self.checks[name]
        return f"{math.floor(1e4 * counts[True] / max(counts.total(), 1)) / 100:6.2f}% of {counts.total():<7}"


def contents(truth: Truth) -> list[str]:
    """What a frame has in it, to show what a run covered."""
    if truth["intermission"] or not truth["moving"]:
        return []
    ghosts, fruit = truth["ghosts"], truth["fruit"]
    return [
        f"level {truth['level']}",
        *(state for state in ("edible", "flashing", "eaten") if any(ghost[state] for ghost in ghosts)),
        *([f"fruit {fruit['points']}"] if fruit else []),
    ]


def measure(folder: Path, frames: int, seed: int) -> tuple[Tally, Tally, Counter[str]]:
    """As drawn; smoothed; and the frames that had each thing in them."""
    player, smooth, stick = Bot("lookahead", "arcade"), Smoothed(), None
    reader, tracker = VISION["arcade"].new_reader({}), VISION["arcade"].new_tracker()
    drawn, smoothed, covered = Tally(), Tally(), Counter[str]()
    with open_remake(folder, seed) as game:
        while drawn.checks["playing"].total() < frames:
            picture, truth = game.step(stick)
            stick = player.act(picture).name
            drawn.compare(player.world, truth)
            smoothed.compare(tracker.update(reader.read(smooth(picture)), 1), truth)
            covered.update(contents(truth))
    return drawn, smoothed, covered


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--frames", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    cv2.setNumThreads(1)
    drawn, smoothed, covered = measure(options.folder, options.frames, options.seed)
    print("Frames with:", ", ".join(f"{name}: {count}" for name, count in covered.items()))
    print(f"{'':17} {'As drawn':18} Smoothed")
    for name in drawn.checks:
        print(f"{name:17} {drawn.share(name)} {smoothed.share(name)}")


if __name__ == "__main__":
    main()
