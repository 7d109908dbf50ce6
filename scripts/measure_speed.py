"""Time `Bot.act` against one bare emulator step, turn about in one run.

Reading and tracking are timed within it; the rest is deciding.

python scripts/measure_speed.py [--agent handa] [--frames 30000]
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from ground_truth import OpenCartridge
from mspacbot import Bot


class Stopwatch:
    def __init__(self) -> None:
        self.seconds: defaultdict[str, float] = defaultdict(float)

    def timed(self, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def run(*arguments: Any) -> Any:
            start = time.perf_counter()
            result = function(*arguments)
            self.seconds[name] += time.perf_counter() - start
            return result

        return run

    def watch(self, bot: Any) -> None:
        """Needed again after a reset, which makes a new reader and tracker."""
        bot._reader.read = self.timed("reading", bot._reader.read)
        bot._tracker.update = self.timed("tracking", bot._tracker.update)


def measure(agent: str, frames: int, seed: int) -> dict[str, float]:
    """Mean milliseconds of the bot, of its parts and of the emulator."""
    game, bot, stopwatch = OpenCartridge(seed, sticky=0.25), Bot(agent), Stopwatch()
    act, step = stopwatch.timed("bot", bot.act), stopwatch.timed("emulator", game.step)
    stopwatch.watch(bot)
    picture = game.ale.getScreenRGB()
    for _ in range(frames):
        if game.ale.game_over():
            game.ale.reset_game()
            bot.reset()
            stopwatch.watch(bot)
        picture = step(act(picture).name)
    times = {name: 1000 * seconds / frames for name, seconds in stopwatch.seconds.items()}
    return times | {"deciding": times["bot"] - times["reading"] - times["tracking"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agent", default="handa")
    parser.add_argument("--frames", type=int, default=30_000)
    options = parser.parse_args()
    measure(options.agent, 600, seed=1)  # compiles
    times = measure(options.agent, options.frames, seed=0)
    bot, emulator = times["bot"], times["emulator"]
    print(f"Bot.act {bot:.3f} ms, emulator step {emulator:.3f} ms, ratio {bot / emulator:.2f}")
    for part in ("reading", "tracking", "deciding"):
        print(f"  {part} {times[part]:.3f} ms, ratio {times[part] / emulator:.2f}")


if __name__ == "__main__":
    main()
