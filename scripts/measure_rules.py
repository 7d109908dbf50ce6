"""What each of lookahead's rules is worth: it is switched off, and the levels are compared.

python scripts/measure_rules.py [RULE ...] [--games N] [--frames N] [--workers N]

A level, and not a game, is the unit, since levels are many and nearly independent.
"""

import argparse
import json
import math
import statistics
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from bench_headless import bench
from mspacbot.agents.lookahead.rules import RULES

FIRST_LATE_LEVEL = 8  # from which frights are too short to use, and the fruit is drawn by chance
EARLY_RULES, EARLY_FRAMES = ("Lure", "Spare"), 37_000  # they vote only while frights are long
SEED = 100


class Level(NamedTuple):
    number: int
    points: int
    frames: int


class Play(NamedTuple):
    levels: list[Level]
    """Those that she finished."""
    deaths: int


def play(params: dict[str, float], games: int, frames: int, workers: int) -> Play:
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "params.json")).write_text(json.dumps(params))
        line = bench(
            f"--agent lookahead --games {games} --seed {SEED} --frames {frames}",
            *("--workers", str(workers), "--params", str(file)),
        )
    by_game: list[dict[str, Any]] = line["breakdown"]["by_game"]
    levels = [
        Level(int(number), game["level_points"][number], length)
        for game in by_game
        for number, length in game["level_frames"].items()
    ]
    return Play(levels, sum(len(game["deaths"]) for game in by_game))


def change(before: list[Level], after: list[Level], late: bool) -> str:
    """In points a frame, as a percentage with its 95% interval. Like is compared with like.

    A level's surplus is its points less what its frames would have earned at the usual rate.
    """

    def kind(level: Level) -> int:
        return FIRST_LATE_LEVEL + level.number % 2 if late else level.number  # two mazes take turns

    before, after = (
        [each for each in side if (each.number >= FIRST_LATE_LEVEL) == late] for side in (before, after)
    )
    if len(after) < 8:
        return "too few levels"
    rate = sum(each.points for each in before) / sum(each.frames for each in before)

    def surplus(level: Level) -> float:
        return level.points - rate * level.frames

    kinds = {kind(each) for each in before}
    usual = {one: statistics.fmean(surplus(each) for each in before if kind(each) == one) for one in kinds}
    old, new = ([surplus(each) - usual[kind(each)] for each in side] for side in (before, after))
    old_variance = sum(each**2 for each in old) / (len(old) - len(kinds))
    error = math.sqrt(old_variance / len(old) + statistics.variance(new) / len(new))
    percent = rate * statistics.fmean(each.frames for each in after) / 100
    mean, reach = statistics.fmean(new) / percent, 2 * error / percent
    return f"{mean:+.0f}% ({mean - reach:+.0f} to {mean + reach:+.0f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="*", default=RULES, metavar="RULE")
    parser.add_argument("--games", type=int, default=3, help="without each rule; twice as many with all")
    parser.add_argument("--frames", type=int, default=75_000)
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    whole = play({}, 2 * options.games, options.frames, options.workers)
    print("| Without | Levels 1 to 7 | From level 8 | Deaths | Levels cleared |\n|---|---|---|---|---|")
    print(f"| | | | {whole.deaths} | {len(whole.levels)} |", flush=True)
    for rule in options.rules:
        only_early = rule in EARLY_RULES
        games, frames = (2 * options.games, EARLY_FRAMES) if only_early else (options.games, options.frames)
        without = play({rule.lower(): 0}, games, frames, options.workers)
        early = change(whole.levels, without.levels, late=False)
        late = "does not vote" if only_early else change(whole.levels, without.levels, late=True)
        print(f"| {rule} | {early} | {late} | {without.deaths} | {len(without.levels)} |", flush=True)


if __name__ == "__main__":
    main()
