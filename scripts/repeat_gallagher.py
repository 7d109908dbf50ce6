"""Repeat Gallagher and Ryan's study at full size: Table 2, and Figures 4 and 5.

python scripts/repeat_gallagher.py runs/gallagher

The games are the simulated ones, but for a second Table 2 on the real cartridge with one ghost.
"""

import argparse
import math
import os
import statistics
import time
from pathlib import Path

from mspacbot.agents import AGENTS
from mspacbot.consoles.base import ConsoleSettings
from mspacbot.display.run_files import write_run_files
from mspacbot.evolution.folder import RunSettings, claim_run
from mspacbot.evolution.report import make_report
from mspacbot.evolution.run import Run
from mspacbot.games.jobs import Job, scoring_limits
from mspacbot.games.players import Player
from mspacbot.games.statistics import summarise
from mspacbot.games.workers import Workers, open_workers
from mspacbot.parameter_files import load_params

SIMULATED, CARTRIDGE = ConsoleSettings(emulator="simplified"), ConsoleSettings(ghosts=1)
# A level's time limit and the pauses. Uncut, h3 outruns one ghost for tens of thousands of frames.
CARTRIDGE_FRAMES = 4200
PUBLISHED = {"h1": 0.215, "h2": 0.613, "h3": 1.372}


def table_2(console: ConsoleSettings, games: int, workers: Workers, frames: int | None = None) -> None:
    print(
        f"Table 2, {console.emulator}, {games} games\nvector  paper  mean   95% interval  s.d.   min    max"
    )
    for preset, published in PUBLISHED.items():
        player = Player(AGENTS["gallagher"], load_params("gallagher", preset))
        jobs = [Job(console, player, seed, scoring_limits(frames, math.inf)) for seed in range(games)]
        values = [result.levels for _, result in workers(enumerate(jobs))]
        summary = summarise(values)
        figures = (
            published,
            summary.mean,
            *(summary.ci95 or ()),
            statistics.stdev(values),
            min(values),
            max(values),
        )
        print(f"{preset:7}", "  ".join(f"{figure:.3f}" for figure in figures), flush=True)


def figures_4_and_5(folder: Path, generations: int, workers: Workers) -> None:
    for number, rate in ((4, 0.05), (5, 1.0)):
        settings = RunSettings(
            agent="gallagher",
            optimiser="pbil",
            fitness="levels",
            games=10,
            seed=0,
            population=25,
            learning_rate=rate,
            anneal=1.0,
            console=SIMULATED,
            params=load_params("gallagher", "h1"),
        )
        run_folder = folder / f"figure-{number}"
        with claim_run(run_folder, settings):
            run = Run(run_folder, settings, AGENTS["gallagher"], workers)
            for _ in run.evolve(generations):
                pass
            print(f"Figure {number}: {run.history[-1].figures}\n{make_report(run, 500, 3)}", flush=True)
            write_run_files(run)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--generations", type=int, default=722)
    parser.add_argument("--games", type=int, default=50, help="for each row of Table 2")
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    options = parser.parse_args()
    start = time.monotonic()
    with open_workers(options.workers) as workers:
        table_2(SIMULATED, options.games, workers)
        figures_4_and_5(options.folder, options.generations, workers)
        print(f"The simulated study took {time.monotonic() - start:.0f} s", flush=True)
        table_2(CARTRIDGE, options.games, workers, CARTRIDGE_FRAMES)
    print(f"All of it took {time.monotonic() - start:.0f} s")


if __name__ == "__main__":
    main()
