"""Repeat Handa's experiment: (1+1)-ES on the six parameters, by mean steps over 5 games.

python scripts/repeat_handa.py runs/handa [--generations N] [--final-games N]

One run starts from the `poor` preset and one from the hand-coded parameters. The same command resumes.
"""

import argparse
import os
from pathlib import Path

from matplotlib.figure import Figure

from mspacbot.agents import AGENTS
from mspacbot.agents.parameter_files import load_params
from mspacbot.consoles.base import ConsoleSettings
from mspacbot.display.plots import draw_learning_curve, write_summaries
from mspacbot.evolution.journal import RunSettings, claim_run
from mspacbot.evolution.run import Run
from mspacbot.games.workers import open_workers

# Better parameters make longer games, so the second run has fewer generations and final games.
STARTS = {"poor": ("From a poor start", 10, 20), "hand": ("From the hand-coded start", 6, 12)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--generations", type=int, help="for both runs")
    parser.add_argument("--final-games", type=int, help="for both runs")
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    options = parser.parse_args()
    figure = Figure((11, 4), layout="constrained")
    with open_workers(options.workers) as workers:
        for axes, (start, (title, generations, final_games)) in zip(
            figure.subplots(1, 2), STARTS.items(), strict=True
        ):
            params, folder = load_params("handa", start), options.folder / start
            settings = RunSettings(
                agent="handa",
                optimiser="es",
                fitness="steps",
                games=5,
                seed=0,
                console=ConsoleSettings(),
                params=params,
            )
            with claim_run(folder, settings):
                run = Run(folder, settings, AGENTS["handa"], workers)
                for generation in run.evolve(options.generations or generations):
                    print(start, generation, flush=True)
                write_summaries(folder, settings, AGENTS["handa"], run.history, run.optimiser.best)
                print(start, run.report(options.final_games or final_games), flush=True)
            draw_learning_curve(axes, run.history, settings)
            axes.set_title(title)
    figure.savefig(options.folder / "handa-evolution.png")


if __name__ == "__main__":
    main()
