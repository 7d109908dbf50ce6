"""Repeat Gallagher and Ryan's study at full size: Table 2, and Figures 4 and 5.

python scripts/measure/gallagher_study.py runs/gallagher

The games are the simulated ones, but for a second Table 2 on the real cartridge with one ghost.
"""

import argparse
import math
import os
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from mspacbot.agents import AGENTS
from mspacbot.agents.parameter_files import load_params
from mspacbot.agents.parameters import Params
from mspacbot.display import plots
from mspacbot.display.run_files import write_run_files
from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.emulators.simplified import equation_1, simulate
from mspacbot.emulators.simplified_settings import FITTED
from mspacbot.emulators.versions import versions_of
from mspacbot.evaluation.jobs import Job, scoring_limits
from mspacbot.evaluation.players import Player
from mspacbot.evaluation.statistics import summarise
from mspacbot.evaluation.workers import Workers, open_workers
from mspacbot.evolution.folder import RunSettings, claim_run
from mspacbot.evolution.optimiser import Outcome, mean_fitness
from mspacbot.evolution.pbil import Pbil
from mspacbot.evolution.report import make_report
from mspacbot.evolution.run import TUNING_SEEDS, Evolution
from mspacbot.evolution.store import StoredRun

SIMULATED, CARTRIDGE = (
    ConnectionSettings(emulator="simplified", simulation=FITTED),
    ConnectionSettings(ghosts=1),
)
# A level's time limit and the pauses. Uncut, h3 outruns one ghost for tens of thousands of frames.
CARTRIDGE_FRAMES = 4200
PARTS = ("table", "figures", "variance", "cartridge")
# The mean, deviation, least, most, and games above 2, which the paper counts only for h3.
PUBLISHED = {
    "h1": (0.215, 0.080, 0.104, 0.511, 0),
    "h2": (0.613, 0.316, 0.187, 1.699, 0),
    "h3": (1.372, 0.522, 0.276, 2.062, 6),
}
FIGURE_4_END = 0.8


def _print_mean(preset: str, fitnesses: list[float]) -> None:
    summary = summarise(fitnesses)
    print(f"{preset}: mean {summary.mean} {summary.ci95} in {len(fitnesses)}; paper {PUBLISHED[preset][0]}")


def table_2(games: int, sets: int) -> None:
    """Extremes depend on the number of games, so the paper's are set against many tables of its size."""
    print(f"Table 2, simulated: the median and the middle 95% of {sets} sets of {games} games")
    for preset, published in PUBLISHED.items():
        params, limits = load_params("gallagher", preset), scoring_limits(None, math.inf)
        outcomes = [
            simulate(params, seed, FITTED, limits.frames, limits.stall) for seed in range(sets * games)
        ]
        fitnesses = [equation_1(each, FITTED.level_ticks) for each in outcomes]
        _print_mean(preset, fitnesses)
        values = np.reshape(fitnesses, (sets, games))
        cleared = np.reshape([len(each.ticks_by_level) > 1 for each in outcomes], values.shape)
        columns = {
            "mean": values.mean(axis=1),
            "s.d.": values.std(axis=1, ddof=1),
            "min": values.min(axis=1),
            "max": values.max(axis=1),
            "above 2": (values > 2).sum(axis=1),
            "cleared": cleared.sum(axis=1),
        }
        for (name, column), paper in zip(columns.items(), (*published, published[-1]), strict=True):
            low, middle, high = np.percentile(column, (2.5, 50, 97.5))
            outside = "" if low <= paper <= high else ", outside"
            print(f"  {name:8}{middle:.3f} ({low:.3f} to {high:.3f}); paper {paper}{outside}")
        ticks = sum(sum(each.ticks_by_level) for each in outcomes)
        print(f"  in Retreat for {sum(each.ticks_in_retreat for each in outcomes) / ticks:.1%} of the time")


def table_2_on_the_cartridge(games: int, workers: Workers) -> None:
    print("Table 2, on the cartridge")
    for preset in PUBLISHED:
        player = Player(AGENTS["gallagher"], load_params("gallagher", preset))
        jobs = [
            Job(CARTRIDGE, player, seed, scoring_limits(CARTRIDGE_FRAMES, math.inf)) for seed in range(games)
        ]
        _print_mean(preset, [result.levels for _, result in workers(enumerate(jobs))])


def _evolve(folder: Path, rate: float, generations: int, workers: Workers) -> list[dict[str, float | None]]:
    settings = RunSettings(
        agent="gallagher",
        optimiser="pbil",
        fitness="levels",
        games=10,
        seed=0,
        population=25,
        learning_rate=rate,
        anneal=1.0,
        connection=SIMULATED,
        params=load_params("gallagher", "h1"),
        tune=tuple(AGENTS["gallagher"].space.names),
        versions=versions_of(SIMULATED),
    )
    with claim_run(folder, settings, AGENTS["gallagher"]):
        run = StoredRun(folder, AGENTS["gallagher"])
        run.open_for_writing(settings)
        evolution = Evolution(run, workers)
        for _ in evolution.evolve(generations):
            pass
        print(f"Learning rate {rate}: {run.history[-1].figures}", make_report(evolution, 500, 3), flush=True)
        write_run_files(run)
    return [each.figures for each in run.history]


def figures_4_and_5(folder: Path, generations: int, workers: Workers) -> None:
    figure = Figure((11, 4), layout="constrained")
    for axes, (number, rate) in zip(figure.subplots(1, 2, sharey=True), ((4, 0.05), (5, 1.0)), strict=True):
        history = _evolve(folder / f"figure-{number}", rate, generations, workers)
        for name, style, colour, label in (
            ("most", ".", "#d9822b", "best candidate"),
            ("least", "x", plots.BEFORE, "worst candidate"),
            ("mean", "-", plots.AFTER, "population's mean"),
        ):
            values = [each[name] or 0 for each in history]
            axes.plot(range(1, len(values) + 1), values, style, color=colour, markersize=2, label=label)
        axes.axhline(FIGURE_4_END, color="black", linestyle=":", label="where the paper's Figure 4 ends")
        axes.set(title=f"Figure {number}: learning rate {rate}", xlabel="generation")
    figure.axes[0].set(ylabel="fitness, mean of 10 games", ylim=(0, None))
    figure.axes[0].legend(loc="upper left", markerscale=2)
    plots.save(figure, folder / "gallagher-pbil.png")


def figure_4_with_variances(generations: int) -> None:
    """As if the paper's deviations of 1 and 0.01 were variances."""

    def play(params: Params, first_seed: int, games: int) -> list[float]:
        seeds, limits = range(first_seed, first_seed + games), scoring_limits(None, math.inf)
        return [
            equation_1(simulate(params, seed, FITTED, limits.frames, limits.stall), FITTED.level_ticks)
            for seed in seeds
        ]

    space = AGENTS["gallagher"].space
    wider = (
        replace(each, step=math.sqrt(step)) for each, step in zip(space.parameters, space.steps, strict=True)
    )
    space, rng = replace(space, parameters=tuple(wider)), np.random.default_rng(0)
    pbil = Pbil(best=load_params("gallagher", "h1"), population=25, learning_rate=0.05)
    for number in range(1, generations + 1):
        candidates, seed = pbil.ask(space, rng), TUNING_SEEDS[0] + 10 * number
        played = [[Outcome(fitness, score=0) for fitness in play(each, seed, 10)] for each in candidates]
        mean = mean_fitness(pbil.tell(space, candidates, played))
        if number % 100 == 0 or number == generations:
            print(f"With variances, generation {number}: {mean:.3f}", flush=True)
    print(f"On 500 fresh seeds: {summarise(play(pbil.best, 0, 500))}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--generations", type=int, default=722)
    parser.add_argument("--games", type=int, default=50, help="for each row of Table 2")
    parser.add_argument("--sets", type=int, default=200, help="how often the simulated Table 2 is repeated")
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    options = parser.parse_args()
    start = time.monotonic()
    with open_workers(options.workers) as workers:
        if "table" in options.parts:
            table_2(options.games, options.sets)
        if "figures" in options.parts:
            figures_4_and_5(options.folder, options.generations, workers)
        if "variance" in options.parts:
            figure_4_with_variances(options.generations)
        if "cartridge" in options.parts:
            table_2_on_the_cartridge(options.games, workers)
    print(f"It took {time.monotonic() - start:.0f} s")


if __name__ == "__main__":
    main()
