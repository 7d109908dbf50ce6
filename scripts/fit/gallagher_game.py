"""Fit what Gallagher and Ryan leave open about their game to the three means of their Table 2.

python scripts/fit/gallagher_game.py

It prints the best settings first; those are `FITTED` in mspacbot/consoles/simulation.py.
Nothing else in the paper enters the fit, so the rest can test it.
"""

import argparse
import itertools
import math
import statistics
from typing import NamedTuple

import msgspec

from mspacbot.agents.parameter_files import load_params
from mspacbot.emulators.simplified import equation_1, simulate
from mspacbot.emulators.simplified_settings import SimplifiedSettings
from mspacbot.evaluation.jobs import scoring_limits

PUBLISHED = {"h1": 0.215, "h2": 0.613, "h3": 1.372}
FIRST_SEED = 10**6  # repeat_gallagher.py counts up from 0
TICKS_PER_CELL = (1, 2, 4, 8)
GHOST_SPEEDS = (1.1, 1.15, 1.2, 1.3, 1.4)
CHASES = (0.1, 0.3, 0.5, 0.7, 0.9)
LEVEL_CELLS = (250, 375, 500, 750, 1000, 1250, 1500, 2000, 2500, 3000, 4000, 6000, 8000, 12000)
FINALISTS = 10


class Fit(NamedTuple):
    error: float
    """The worst of the three, as a share of the paper's mean."""
    means: list[float]
    simulation: SimplifiedSettings


def fit_time_limit(simulation: SimplifiedSettings, seeds: range) -> Fit:
    """The limit does not change play, so one set of games serves for all."""
    limits, fits = scoring_limits(None, math.inf), []
    vectors = [load_params("gallagher", preset) for preset in PUBLISHED]
    games = [
        [simulate(params, seed, simulation, limits.frames, limits.stall) for seed in seeds]
        for params in vectors
    ]
    for cells in LEVEL_CELLS:
        ticks = cells * simulation.ticks_per_cell
        means = [statistics.fmean(equation_1(game, ticks) for game in each) for each in games]
        error = max(abs(mean / paper - 1) for mean, paper in zip(means, PUBLISHED.values(), strict=True))
        fits.append(Fit(error, means, msgspec.structs.replace(simulation, level_ticks=ticks)))
    return min(fits, key=lambda fit: fit.error)


def ranked(simulations: list[SimplifiedSettings], seeds: range) -> list[Fit]:
    return sorted((fit_time_limit(each, seeds) for each in simulations), key=lambda fit: fit.error)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=60, help="for each vector at each point of the grid")
    parser.add_argument("--final-games", type=int, default=1000, help="the same, for the best points")
    options = parser.parse_args()
    grid = [
        SimplifiedSettings(
            ticks_per_cell=ticks, distance_unit=1 / parts, ghost_speed=speed, chase=chase, level_ticks=1
        )
        for ticks, parts, speed, chase in itertools.product(
            TICKS_PER_CELL, TICKS_PER_CELL, GHOST_SPEEDS, CHASES
        )
        if parts <= ticks
    ]
    seeds = range(FIRST_SEED, FIRST_SEED + options.games)
    rough = ranked(grid, seeds)
    finalists = [fit.simulation for fit in rough[:FINALISTS]]
    # The best under each reading that is closer to the paper's words shows what the winner gains on it.
    finalists += [
        next(fit.simulation for fit in rough if getattr(fit.simulation, name) == value)
        for name, value in (("ticks_per_cell", 1), ("distance_unit", 1), ("chase", max(CHASES)))
    ]
    for fit in ranked([*dict.fromkeys(finalists)], range(seeds.stop, seeds.stop + options.final_games)):
        print(f"{fit.error:4.0%}", *(f"{mean:.3f}" for mean in fit.means), fit.simulation)


if __name__ == "__main__":
    main()
