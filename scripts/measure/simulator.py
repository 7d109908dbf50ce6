"""The simulator against the cartridge: the time of a game, and how alike the two rank rule bases.

python scripts/measure/simulator.py RUN_DIR [RUN_DIR ...] [--bases 20] [--games 3]

The rule bases are the results so far of runs of `evolve --discover`, from weak to strong.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path
from statistics import correlation, fmean

import numpy as np

from mspacbot import evaluate

SIMULATED_GAMES = 40


def seconds_a_game(games: int, emulator: str) -> float:
    evaluate("handa", seeds=[0], frames=300, workers=1, emulator=emulator)
    began = time.process_time()
    evaluate("handa", seeds=range(games), workers=1, emulator=emulator)
    return (time.process_time() - began) / games


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", type=Path, nargs="+")
    parser.add_argument("--bases", type=int, default=20)
    parser.add_argument("--games", type=int, default=3, help="real ones, for each rule base")
    options = parser.parse_args()
    real, simulated = seconds_a_game(2, "headless"), seconds_a_game(200, "simulated")
    print(f"A game of handa: {real:.1f} s, or {1000 * simulated:.1f} ms simulated: 1/{real / simulated:.0f}")
    histories = [(run / "generations.jsonl").read_text().splitlines() for run in options.runs]
    by_age = (json.loads(line)["rules"] for lines in zip(*histories, strict=False) for line in lines)
    bases, scores = list(dict.fromkeys(by_age)), []
    # Most of the gain comes early, so the gaps between those that are taken grow.
    taken = np.arange(options.bases) + np.linspace(0, 1, options.bases) ** 3 * (len(bases) - options.bases)
    with tempfile.TemporaryDirectory() as folder:
        for index in taken.astype(int):
            (path := Path(folder, f"{index}.rules")).write_text(bases[index])
            in_simulator = evaluate(path, seeds=range(SIMULATED_GAMES), workers=1, emulator="simulated")
            on_cartridge = evaluate(path, seeds=range(options.games))
            scores.append([fmean(game.score for game in games) for games in (in_simulator, on_cartridge)])
            print(f"simulated {scores[-1][0]:,.0f}, real {scores[-1][1]:,.0f}", flush=True)
    simulated_ranks, real_ranks = np.argsort(np.argsort(scores, 0), 0).T.tolist()
    print(f"Spearman's rank correlation: {correlation(simulated_ranks, real_ranks):.2f}")


if __name__ == "__main__":
    main()
