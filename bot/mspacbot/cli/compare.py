"""`mspacbot compare`."""

import math
import time
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from rich.table import Table

from mspacbot.agents import resolve_agent, stored_agent
from mspacbot.agents.importing import same_agent
from mspacbot.agents.kinds import AgentKind
from mspacbot.agents.own_measures import refuse_unnamed
from mspacbot.agents.run_result import BEST
from mspacbot.cli.hotkeys import arm_stop_key
from mspacbot.cli.options import CHECKPOINTS, CompareOptions
from mspacbot.cli.output import print_json, printable, say
from mspacbot.cli.run_settings import resume_connection
from mspacbot.display import plots
from mspacbot.display.progress import progress_bar
from mspacbot.display.tables import write_table
from mspacbot.emulators.choosing import choose_workers
from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.emulators.table import Mode
from mspacbot.errors import BadInput
from mspacbot.evaluation.contest import Contest
from mspacbot.evaluation.fitness import refuse_constant_fitness
from mspacbot.evaluation.jobs import scoring_limits
from mspacbot.evaluation.players import choose_player
from mspacbot.evaluation.statistics import summarise, summarise_gain
from mspacbot.evaluation.warm_up import warm_up
from mspacbot.evaluation.wording import interval, number
from mspacbot.evaluation.workers import open_workers
from mspacbot.evolution.comparing import Measured, group_repeats, measure
from mspacbot.evolution.folder import SETTINGS, defining_settings, is_run, read_settings
from mspacbot.evolution.report import Checkpoint, checkpoints_of
from mspacbot.evolution.run import COMPARING_SEEDS, draw_seeds
from mspacbot.evolution.store import StoredRun
from mspacbot.options import refuse


def _read(folder: Path, agents: list[AgentKind], measures: str | None) -> StoredRun:
    if not is_run(folder):
        raise BadInput(f"{folder} is not a run: it has no {SETTINGS}. Give folders that `evolve` made.")
    settings = read_settings(folder)
    named = [each for each in agents if same_agent(each.name, settings.agent)]
    # Two agents in different folders may have one name.
    named.sort(key=lambda each: (each.checksum != settings.agent_code, each.name != settings.agent))
    refuse_unnamed(settings.measures, measures, folder)
    agent = named[0] if named else stored_agent(settings.agent, folder, settings.rules)
    return StoredRun(folder, agent.with_measures(measures))


def _checkpoints(run: StoredRun, options: CompareOptions, connection: ConnectionSettings) -> list[Checkpoint]:
    """The last is the result as `--params RUN` plays it, with whatever its user has edited."""
    *earlier, last = checkpoints_of(run, CHECKPOINTS if options.checkpoints is None else options.checkpoints)
    if run.generation and (run.folder / BEST).exists():
        agent = None if run.agent.rules else run.agent
        last = last._replace(
            player=choose_player(agent, str(run.folder.absolute()), connection, run.agent.measures)
        )
    return [*earlier, last] if options.plot else [last]


def _choose_game(options: CompareOptions, runs: list[StoredRun]) -> ConnectionSettings:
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
    return connection


def _print(
    runs: list[StoredRun], results: list[Measured], fitness: str, simulated: bool, options: CompareOptions
) -> None:
    lines = []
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
    agents = [*map(resolve_agent, options.agent or ())]
    runs = [_read(folder, agents, options.measures) for folder in options.run_dirs]
    for agent in agents:
        if not any(same_agent(agent.name, each.settings.agent) for each in runs):
            raise BadInput(f"None of these runs was started with --agent {agent.name}. Leave it out.")
    connection, count = choose_workers(_choose_game(options, runs), options.workers, options.scheduler)
    fitness = options.fitness or runs[0].settings.fitness
    frames = runs[0].settings.frames if options.frames is None else options.frames
    if options.fitness or options.frames:
        refuse_constant_fitness(fitness, frames)
    checkpoints = [_checkpoints(each, options, connection) for each in runs]
    arm_stop_key(options, connection)
    for own in checkpoints:
        warm_up(own[-1].player, connection)
    limits = scoring_limits(frames, time.time() + (options.seconds or math.inf))
    seeds = draw_seeds([options.seed or 0], options.games, COMPARING_SEEDS)
    with open_workers(count, options.scheduler) as workers, progress_bar("Playing", not options.json) as bar:
        curves = measure(checkpoints, Contest(workers, connection, limits), seeds, fitness, bar.show)
    simulated = connection.mode is Mode.SIMULATION
    _print(runs, [curve[-1] for curve in curves], fitness, simulated, options)
    if options.plot:
        name, games = "simulated " * simulated + fitness, len(curves[0][0].fitnesses)
        plots.save(plots.comparison(group_repeats(runs, curves), name, games), options.plot)
