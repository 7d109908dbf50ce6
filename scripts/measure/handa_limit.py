"""What Handa's six parameters can reach: a random search over their whole ranges, in the simulator.

python scripts/measure/handa_limit.py BEST.json [--vectors 2000]

Each round keeps the best tenth, and gives them more games. The winner is written as a parameter file.
"""

import argparse
import json
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import fmean

import numpy as np

from mspacbot import evaluate
from mspacbot.agents import AGENTS

GAMES_BY_ROUND = (6, 30, 300, 1000)
FIRST_SEED = 2**30


def mean_score(seeds: range, params: dict[str, float]) -> float:
    return fmean(game.score for game in evaluate("handa", params, seeds, workers=1, emulator="simulated"))


def random_vector(rng: np.random.Generator) -> dict[str, float]:
    """Small distances, where most happens, are as likely as large ones in proportion."""
    tuned = [each for each in AGENTS["handa"].space.parameters if not each.held]
    values = [np.expm1(rng.uniform(np.log1p(each.least), np.log1p(each.most))) for each in tuned]
    in_order = (
        (np.sort(np.reshape(values, (3, 2))) * 0.99 + (0, 0.1)).ravel().tolist()
    )  # each x1 below its x2
    return {each.name: round(value, 2) for each, value in zip(tuned, in_order, strict=True)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("best", type=Path)
    parser.add_argument("--vectors", type=int, default=2000)
    options, rng, seed = parser.parse_args(), np.random.default_rng(0), FIRST_SEED
    vectors = [random_vector(rng) for _ in range(options.vectors)]
    with ProcessPoolExecutor() as pool:
        for games in GAMES_BY_ROUND:
            seeds, seed = range(seed, seed + games), seed + games
            scores = list(pool.map(partial(mean_score, seeds), vectors, chunksize=len(vectors) // 50 + 1))
            print(f"{len(vectors)} vectors, {games} simulated games each: the best has {max(scores):,.0f}")
            vectors = [vectors[index] for index in np.argsort(scores)[::-1][: max(len(vectors) // 10, 1)]]
    print(f"The defaults have {mean_score(seeds, {}):,.0f} on those last seeds. The best: {vectors[0]}")
    options.best.write_text(json.dumps({"version": 1, "agent": "handa", "params": vectors[0]}))


if __name__ == "__main__":
    main()
