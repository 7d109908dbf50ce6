"""Time `Bot.act` against one bare emulator step, turn about in one run.

Reading and tracking are timed within it; the rest is deciding. Run it on a quiet machine.

python scripts/measure/speed.py [--agent handa] [--frames 30000] [--remake FOLDER]

With your own clone of the jspacman remake, the arcade edition takes turns with the Atari's.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable, Generator
from itertools import islice
from pathlib import Path
from typing import Any

from harness.ground_truth import OpenCartridge
from harness.remake_truth import open_remake
from mspacbot import Bot

TURN = 100  # frames


class Stopwatch:
    def __init__(self) -> None:
        self.seconds: defaultdict[str, float] = defaultdict(float)

    def timed(self, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def run(*arguments: Any) -> Any:
            start = time.perf_counter()  # the CPU's clock is a system call, and would add 3% to the bot
            result = function(*arguments)
            self.seconds[name] += time.perf_counter() - start
            return result

        return run

    def watch(self, bot: Any) -> None:
        """Needed again after a reset, which makes a new reader and tracker."""
        bot._reader.read = self.timed("reading", bot._reader.read)
        bot._tracker.update = self.timed("tracking", bot._tracker.update)

    def means(self, frames: int) -> dict[str, float]:
        """Milliseconds of the bot, of its parts and of the emulator."""
        times = {name: 1000 * seconds / frames for name, seconds in self.seconds.items()}
        return times | {"deciding": times["bot"] - times["reading"] - times["tracking"]}


def play_atari(agent: str, seed: int, stopwatch: Stopwatch) -> Generator[None, None, None]:
    game, bot = OpenCartridge(seed, sticky=0.25), Bot(agent)
    act, step = stopwatch.timed("bot", bot.act), stopwatch.timed("emulator", game.step)
    stopwatch.watch(bot)
    picture = game.ale.getScreenRGB()
    while True:
        if game.ale.game_over():
            game.ale.reset_game()
            bot.reset()
            stopwatch.watch(bot)
        picture = step(act(picture).name)
        yield


def play_arcade(agent: str, seed: int, stopwatch: Stopwatch, folder: Path) -> Generator[None, None, None]:
    bot, stick = Bot(agent, "arcade"), None
    act = stopwatch.timed("bot", bot.act)
    stopwatch.watch(bot)
    with open_remake(folder, seed) as game:
        while True:
            stick = act(game.step(stick)[0]).name
            yield


def measure(agent: str, frames: int, seed: int, remake: Path | None = None) -> list[dict[str, float]]:
    """The means of the Atari edition, and then those of the arcade's."""
    stopwatches = [Stopwatch() for _ in range(2 if remake else 1)]
    games = [play_atari(agent, seed, stopwatches[0])]
    games += [play_arcade(agent, seed, stopwatches[1], remake)] if remake else []
    for played in range(0, frames, TURN):
        for game in games:
            list(islice(game, min(TURN, frames - played)))
    for game in games:
        game.close()
    return [stopwatch.means(frames) for stopwatch in stopwatches]


def report(title: str, times: dict[str, float], other: str, others_time: float) -> None:
    print(
        f"{title} {times['bot']:.3f} ms, {other} {others_time:.3f} ms, ratio {times['bot'] / others_time:.2f}"
    )
    for part in ("reading", "tracking", "deciding"):
        print(f"  {part} {times[part]:.3f} ms, ratio {times[part] / others_time:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agent", default="handa")
    parser.add_argument("--frames", type=int, default=30_000)
    parser.add_argument("--remake", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    measure(options.agent, 600, 1, options.remake)  # compiles
    atari, *arcade = measure(options.agent, options.frames, 0, options.remake)
    report("Bot.act", atari, "emulator step", atari["emulator"])
    for times in arcade:
        report("Arcade Bot.act", times, "on the Atari", atari["bot"])


if __name__ == "__main__":
    main()
