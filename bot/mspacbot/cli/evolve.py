"""`mspacbot evolve`."""

import logging
import math
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from mspacbot import stopping
from mspacbot.cli.evolve_plan import make_plan
from mspacbot.cli.hotkeys import arm_stop_key
from mspacbot.cli.options import (
    CHECKPOINTS,
    DISCOVERY_FINAL_GAMES,
    DISCOVERY_GENERATIONS,
    FINAL_GAMES,
    FINAL_TRIALS,
    GENERATIONS,
    SPSA_GENERATIONS,
    EvolveOptions,
)
from mspacbot.cli.output import print_json, say
from mspacbot.cli.run_commands import playing_command, resuming_command
from mspacbot.cli.run_settings import choose_run
from mspacbot.display.progress import Bar, progress_bar
from mspacbot.emulators.table import Mode
from mspacbot.errors import BadInput
from mspacbot.evaluation.players import Player
from mspacbot.evaluation.warm_up import warm_up
from mspacbot.evaluation.wording import counted, number
from mspacbot.evaluation.workers import open_workers
from mspacbot.evolution.folder import GOAL, Goal, RunSettings, claim_run, read_goal
from mspacbot.evolution.report import describe, make_report
from mspacbot.evolution.run import Evolution
from mspacbot.evolution.state import Generation, state_after
from mspacbot.evolution.store import StoredRun
from mspacbot.files.jsonfile import write_json
from mspacbot.options import refuse

log = logging.getLogger(__name__)


def _first_given(*values: int | None) -> int:
    return next(value for value in values if value is not None)


def _set_goal(options: EvolveOptions, settings: RunSettings) -> Goal:
    stored = read_goal(options.run_dir)
    length = options if options.generations or options.budget else stored
    usual = (
        (DISCOVERY_GENERATIONS, DISCOVERY_FINAL_GAMES, 0)
        if settings.discover
        else (
            SPSA_GENERATIONS if settings.optimiser == "spsa" else GENERATIONS,
            FINAL_TRIALS if settings.connection.levels.are_trials else FINAL_GAMES,
            0 if settings.report_connection else CHECKPOINTS,
        )
    )
    goal = Goal(
        generations=length.generations or (None if length.budget else usual[0]),
        budget=length.budget,
        final_games=_first_given(options.final_games, stored.final_games, usual[1]),
        checkpoints=_first_given(options.checkpoints, stored.checkpoints, usual[2]),
    )
    if goal != stored:
        write_json(options.run_dir / GOAL, goal)
    return goal


def _tune(evolution: Evolution, goal: Goal, bar: Bar, as_json: bool) -> None:
    settings = evolution.run.settings
    simulated = settings.connection.mode is Mode.SIMULATION
    for generation in evolution.evolve(goal.generations or math.inf, goal.budget or math.inf, bar.show):
        with bar.hidden():
            if as_json:
                print_json(generation.figures | {"simulated": simulated})
            else:
                means = {settings.fitness: generation.fitness, "score": generation.score}
                say(
                    f"Generation {generation.generation}, after {counted(generation.games, 'game')}: "
                    + f"{evolution.run.state.optimiser.shown} "
                    + ", ".join(
                        f"{'simulated ' * simulated}{name} {number(mean or 0)}"
                        for name, mean in means.items()
                    )
                )


def _evolve(evolution: Evolution, options: EvolveOptions, workers: int, news: Path) -> None:
    from mspacbot.display.run_files import write_run_files  # matplotlib is slow to import

    stored, tell = evolution.run, log.info if options.json else say
    goal, shown = _set_goal(options, stored.settings), not options.json
    plan = make_plan(evolution, goal, workers) if shown else None
    if plan:
        say(plan.text)
    try:
        with progress_bar("Evolving", shown, plan and plan.tuning_seconds, news) as bar:
            _tune(evolution, goal, bar, options.json)
        if stored.generation and not evolution.out_of_time:
            with progress_bar("Pruning", shown and stored.settings.discover, news=news) as bar:
                evolution.prune(goal.budget or math.inf, bar.show)
        if goal.final_games and stored.generation and not evolution.out_of_time:
            with progress_bar("Checking on fresh seeds", shown, plan and plan.report_seconds, news) as bar:
                report = make_report(evolution, goal.final_games, goal.checkpoints or 0, bar.show)
            if report:
                tell(describe(report))
    finally:
        write_run_files(stored, options.plots)
    if evolution.out_of_time:
        done = counted(stored.generation, "generation")
        tell(f"Time is up after {done}. To go on: {resuming_command(options)}")
    elif not stored.generation:
        raise BadInput(f"A --budget of {goal.budget} does not finish one generation. Raise it.")


def run(options: EvolveOptions) -> None:
    if options.generations:
        refuse("cannot go with --generations", budget=options.budget)
    settings, agent, count = choose_run(options)
    state_after(
        Generation(), settings, agent.in_edition(settings.connection.edition)
    )  # refuses before a folder is made
    arm_stop_key(options, settings.connection)
    warm_up(Player(agent, settings.params), settings.report_connection or settings.connection)
    folder = options.run_dir
    with claim_run(folder, settings, agent):
        stored = StoredRun(folder, agent)
        stored.open_for_writing(settings)
        try:
            with (
                open_workers(count, options.scheduler) as workers,
                TemporaryDirectory(ignore_cleanup_errors=True) as news,
            ):
                deadline = time.time() + (options.seconds or math.inf)
                _evolve(Evolution(stored, workers, deadline, Path(news)), options, count, Path(news))
        except stopping.Stopped:
            log.info("Stopped. Every finished game is saved. To go on: %s", resuming_command(options))
            raise
    log.info("To play the result: %s", playing_command(stored))
