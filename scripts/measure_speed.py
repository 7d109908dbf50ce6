"""Time `Bot.act` against one bare emulator step, turn about in one run.

python scripts/measure_speed.py [--agent handa] [--frames 30000]
"""

import argparse
import time

from ale_py import Action

from ground_truth import OpenCartridge
from mspacbot import Bot


def measure(agent: str, frames: int, seed: int) -> tuple[float, float]:
    """Mean milliseconds of the bot and of the emulator."""
    ale, bot = OpenCartridge(seed, sticky=0.25).ale, Bot(agent)
    picture, thinking, emulating = ale.getScreenRGB(), 0.0, 0.0
    for _ in range(frames):
        if ale.game_over():
            ale.reset_game()
            bot.reset()
        start = time.perf_counter()
        stick = bot.act(picture)
        thinking += time.perf_counter() - start
        action = getattr(Action, stick.name)
        start = time.perf_counter()
        ale.act(action)
        picture = ale.getScreenRGB()
        emulating += time.perf_counter() - start
    return 1000 * thinking / frames, 1000 * emulating / frames


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agent", default="handa")
    parser.add_argument("--frames", type=int, default=30_000)
    options = parser.parse_args()
    measure(options.agent, 600, seed=1)  # compiles
    bot, emulator = measure(options.agent, options.frames, seed=0)
    print(f"Bot.act {bot:.3f} ms, emulator step {emulator:.3f} ms, ratio {bot / emulator:.2f}")


if __name__ == "__main__":
    main()
