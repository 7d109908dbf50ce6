"""The remake at other speeds: how soon they are learnt, and what that is worth in points.

python scripts/measure/learnt_speeds.py FOLDER [--games 10] [--frames 20000]
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from unittest.mock import patch

from harness.remake_truth import ADAPTER, open_remake
from mspacbot import Bot, evaluate
from mspacbot.editions.arcade import facts
from mspacbot.evaluation.statistics import summarise
from mspacbot.vision.arcade.learnt_timing import LearntTiming

FACTORS = ((2.0, 1.0), (1.0, 1.1))  # hers, and the ghosts'
FIRST_SEED, TEN_SECONDS = 1000, 606


def worst_error(folder: Path, her: float, ghosts: float, seed: int) -> float:
    """Of the two learnt speeds, after ten seconds of play."""
    bot, stick, played = Bot(edition="arcade"), None, 0
    with open_remake(folder, seed, 1, f"--her-speed={her}", f"--ghost-speed={ghosts}") as game:
        while played < TEN_SECONDS:
            picture, truth = game.step(stick)
            stick, played = bot.act(picture).name, played + truth["moving"]
    hers = bot.edition.speeds(1).clear / facts.speeds(1).clear / her
    theirs = bot.edition.ghost_models(1)["pink"].speed / facts.ghost_models(1)["pink"].speed / ghosts
    return max(abs(hers - 1), abs(theirs - 1))


def score(program: str, frames: int, learning: bool, seed: int) -> int:
    with nullcontext() if learning else patch.object(LearntTiming, "see", lambda *_: None):
        (game,) = evaluate("lookahead", None, [seed], frames, 1, program=program, edition="arcade", sticky=0)
    return game.score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--games", type=int, default=10)
    parser.add_argument("--frames", type=int, default=20_000)
    options = parser.parse_args()
    seeds = range(FIRST_SEED, FIRST_SEED + options.games)
    with ProcessPoolExecutor() as pool:
        for her, ghosts in FACTORS:
            errors = list(pool.map(partial(worst_error, options.folder, her, ghosts), seeds))
            print(f"Her speed x{her}, the ghosts' x{ghosts}. Errors:", *(f"{each:.1%}" for each in errors))
            program = f"node {ADAPTER} {options.folder} --her-speed={her} --ghost-speed={ghosts}"
            learnt, assumed = (
                list(pool.map(partial(score, program, options.frames, learning), seeds))
                for learning in (True, False)
            )
            gains = [one - other for one, other in zip(learnt, assumed, strict=True)]
            for name, values in (("With learning", learnt), ("Without", assumed), ("Difference", gains)):
                print(f"  {name}: {summarise(values)}", flush=True)


if __name__ == "__main__":
    main()
