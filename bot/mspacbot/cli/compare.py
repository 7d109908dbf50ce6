"""`mspacbot compare`."""

import math
import time
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from rich.table import Table

from mspacbot.agents import resolve_agent, stored_agent
from mspacbot.agents.importing import same_agent
from mspacbot.cli.hotkeys import arm_stop_key
from mspacbot.cli.options import CHECKPOINTS, CompareOptions
from mspacbot.cli.output import print_json, printable, say
from mspacbot.cli.run_settings import resume_connection
from mspacbot.display import plots
from mspacbot.display.progress import progress_bar
from mspacbot.display.tables import write_table
from mspacbot.emulators.choosing import choose_workers
from mspacbot.emulators.table import Mode
from mspacbot.errors import BadInput
from mspacbot.evaluation.fitness import refuse_constant_fitness
from mspacbot.evaluation.jobs import scoring_limits
from mspacbot.evaluation.players import choose_player
from mspacbot.evaluation.statistics import summarise, summarise_gain
from mspacbot.evaluation.warm_up import warm_up
from mspacbot.evaluation.wording import interval, number
from mspacbot.evaluation.workers import open_workers
from mspacbot.evolution.comparing import Measured, Trial, group_repeats, measure
from mspacbot.evolution.folder import SETTINGS, defining_settings, is_run, read_settings
from mspacbot.evolution.report import checkpoints_of
from mspacbot.evolution.run import COMPARING_SEEDS, draw_seeds
from mspacbot.evolution.store import StoredRun
from mspacbot.options import refuse


def _read(folder: Path, options: CompareOptions) -> StoredRun:
    if not is_run(folder):
        raise BadInput(f"{folder} is not a run: it has no {SETTINGS}. Give folders that `evolve` made.")
    settings = read_settings(folder)
    named = options.agent if options.agent and same_agent(options.agent, settings.agent) else None
    return StoredRun(
        folder, resolve_agent(named) if named else stored_agent(settings.agent, folder, settings.rules)
    )


def _choose_trial(options: CompareOptions, runs: list[StoredRun]) -> tuple[Trial, int]:
    """The runs' own conditions, which must agree wherever the command line says nothing."""
    checked = [
        replace(run.settings, connection=run.settings.report_connection or run.settings.connection)
        for run in runs
    ]
    first = checked[0]
    given: dict[str, object] = {"fitness": options.fitness, "frames": options.frames}
    if not (options.emulator or options.program):
        given |= {"emulator": None, "program": None, "edition": options.edition, "rom": options.rom}
    connection_names = {
        "sticky": options.sticky,
        "delay": options.delay,
        "ghosts": options.ghosts,
        "level": options.level,
        "speed": options.speed,
    }
    for run, settings in zip(runs, checked, strict=True):
        for name, value in (given | connection_names).items():
            if value is None and defining_settings(settings)[name] != defining_settings(first)[name]:
                raise BadInput(
                    f"{runs[0].folder} and {run.folder} differ in --{name}. Give the one to compare them by."
                )
    mixed = len({run.settings.connection.simulation for run in runs}) > 1
    stored = replace(first.connection, simulation=None) if mixed else first.connection
    connection = resume_connection(options, stored)
    if mixed and not (options.emulator or options.program):
        raise BadInput(
            "These runs were tuned under different settings of the simulation. "
            f"Give --emulator {connection.emulator} to compare them under the present ones."
        )
    connection, count = choose_workers(connection, options.workers, options.scheduler)
    limits = scoring_limits(first.frames if options.frames is None else options.frames, math.inf)
    if options.fitness or options.frames:
        refuse_constant_fitness(options.fitness or first.fitness, limits.frames)
    seeds = draw_seeds([options.seed or 0], options.games, COMPARING_SEEDS)
    return Trial(connection, limits, options.fitness or first.fitness, seeds), count


def _print(runs: list[StoredRun], results: list[Measured], trial: Trial, options: CompareOptions) -> None:
    fitness, simulated, lines = trial.fitness, trial.connection.mode is Mode.SIMULATION, []
    means = [f"Mean {'simulated ' * simulated}{name}" for name in dict.fromkeys([fitness, "score"])]
    table = Table("Run", "Optimiser", "Tuning games", "Fresh games", *means, "Less the first")
    for run, result in zip(runs, results, strict=True):
        summary, score, games = summarise(result.fitnesses), summarise(result.scores), len(result.fitnesses)
        lead = summarise_gain(results[0].fitnesses, result.fitnesses)
        shown = [*{fitness: summary, "score": score}.values(), *[lead] * (result is not results[0])]
        name, method = printable(str(run.folder)), run.settings.method
        table.add_row(
            name, method, f"{result.games:,}", f"{games:,}", *(number(s.mean) + interval(s) for s in shown)
        )
        line: dict[str, Any] = {
            "run": name,
            "optimiser": method,
            "tuning_games": result.games,
            "games": games,
        }
        line |= {"fitness": summary.mean, "ci95": summary.ci95, "score": score.mean, "score_ci95": score.ci95}
        lines.append(line | {"difference": lead.mean, "difference_ci95": lead.ci95, "simulated": simulated})
        if options.json:
            print_json(lines[-1] | {"fitnesses": result.fitnesses})
    if not options.json:
        say(table)
    if options.table:
        rows = [dict(pair for item in line.items() for pair in _columns(*item)) for line in lines]
        write_table(options.table, [*rows[0]], ([*row.values()] for row in rows))


def _columns(name: str, value: Any) -> list[tuple[str, object]]:
    """An interval takes two."""
    if not name.endswith("ci95"):
        return [(name, value)]
    return list(zip((f"{name}_low", f"{name}_high"), value or (None, None), strict=True))


def run(options: CompareOptions) -> None:
    refuse("is not for compare, which plays each run's own result", params=options.params)
    if options.plot:
        plots.check_name(options.plot)
    runs = [_read(folder, options) for folder in options.run_dirs]
    trial, count = _choose_trial(options, runs)
    arm_stop_key(options, trial.connection)
    for each in runs:
        warm_up(choose_player(each.agent, None, trial.connection), trial.connection)
    limits = scoring_limits(trial.limits.frames or 0, time.time() + (options.seconds or math.inf))
    between = CHECKPOINTS if options.checkpoints is None else options.checkpoints
    checkpoints = [(each, checkpoints_of(each, between)[0 if options.plot else -1 :]) for each in runs]
    with open_workers(count, options.scheduler) as workers, progress_bar("Playing", not options.json) as bar:
        curves = measure(checkpoints, trial._replace(limits=limits), workers, bar.show)
    _print(runs, [curve[-1] for curve in curves], trial, options)
    if options.plot:
        figure = plots.comparison(group_repeats(runs, curves), trial.fitness, len(curves[0][0].fitnesses))
        plots.save(figure, options.plot)
