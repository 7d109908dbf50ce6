"""How well `bot.simulator()` foresees the arcade's ghosts in the remake, from pixels.

python scripts/measure/forecast.py FOLDER [--levels 1-24] [--frames 1500] [--own-rules]

FOLDER is your own clone of jspacman. Every tenth frame, the bot's simulator is stepped for 60 frames with
the keys that were really pressed. A second counts if play goes on in chase throughout, with no ghost blue.
"""

import argparse
from collections import Counter, deque
from pathlib import Path

from harness.remake_truth import Truth, open_remake
from mspacbot import Bot, Simulator, Stick
from mspacbot.model import Point
from mspacbot.vision.tracking.tracks import separation

FRAMES, EVERY, NEAR = 60, 10, 4


def in_chase(truth: Truth) -> bool:
    return truth["moving"] and not truth["scatter"] and not any(each["edible"] for each in truth["ghosts"])


def measure(folder: Path, seed: int, level: int, frames: int, agent: str, options: list[str]) -> Counter[str]:
    bot, counts, chased = Bot(agent, "arcade"), Counter[str](), 0
    keys, forecasts = deque([Stick.NOOP] * 2, 2), deque[tuple[int, Simulator]]()
    with open_remake(folder, seed, level, *options) as remake:
        picture, truth = remake.step(None)
        while chased < frames:
            keys.append(bot.act(picture))
            if not in_chase(truth):
                forecasts.clear()
            elif (chased := chased + 1) % EVERY == 0 and bot.world.pacman:
                forecasts.append((chased + FRAMES, bot.simulator()))
            if forecasts and forecasts[0][0] == chased:
                world = forecasts.popleft()[1].world
                assert world.maze is not None
                for ghost, real in zip(world.ghosts, truth["ghosts"], strict=True):
                    gap = separation(world.maze, ghost, Point(real["x"] % 256, real["y"]))
                    counts.update(ghosts=1, near=gap <= NEAR, exact=gap == 0)
            for _, game in forecasts:
                game.step(keys[0])  # the remake reads its keys a frame late
            picture, truth = remake.step(keys[1].name)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--levels", default="1-24")
    parser.add_argument("--frames", type=int, default=1500, help="of chase, on each level")
    parser.add_argument("--agent", default="lookahead")
    options, for_remake = parser.parse_known_args()
    first, last = map(int, options.levels.split("-"))
    levels = {
        level: measure(options.folder, 1000 + level, level, options.frames, options.agent, for_remake)
        for level in range(first, last + 1)
    }
    for name, counts in (*levels.items(), ("All", sum(levels.values(), Counter[str]()))):
        near, exact = (counts[kind] / max(counts["ghosts"], 1) for kind in ("near", "exact"))
        print(f"{name}: of {counts['ghosts']} forecasts, {near:.1%} within {NEAR} px and {exact:.1%} exact")


if __name__ == "__main__":
    main()
