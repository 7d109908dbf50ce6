"""`mspacbot evolve`."""

import logging
import math
from pathlib import Path
from tempfile import TemporaryDirectory

from mspacbot import stopping
from mspacbot.cli.hotkeys import arm_stop_key
from mspacbot.display.output import print_json, say
from mspacbot.display.progress import Bar, progress_bar
from mspacbot.errors import BadInput
from mspacbot.evaluation.players import Player
from mspacbot.evaluation.warm_up import warm_up
from mspacbot.evaluation.wording import counted
from mspacbot.evaluation.workers import open_workers
from mspacbot.evolution.choosing import choose_goal, choose_run
from mspacbot.evolution.commands import playing_command, resuming_command
from mspacbot.evolution.folder import Goal, claim_run
from mspacbot.evolution.plan import make_plan
from mspacbot.evolution.report import describe, describe_generation, make_report
from mspacbot.evolution.run import Evolution
from mspacbot.evolution.state import Generation, state_after
from mspacbot.evolution.store import StoredRun
from mspacbot.options import refuse
from mspacbot.options.commands import (
    EvolveOptions,
)

log = logging.getLogger(__name__)


def _tune(evolution: Evolution, goal: Goal, bar: Bar, as_json: bool) -> None:
    run = evolution.run
    for generation in evolution.evolve(goal.generations or math.inf, goal.budget or math.inf, bar.show):
        with bar.hidden():
            if as_json:
                print_json(generation.figures | {"simulated": run.settings.connection.simulated})
            else:
                say(describe_generation(run, generation))


def _evolve(evolution: Evolution, options: EvolveOptions, workers: int, status_folder: Path) -> None:
    from mspacbot.display.run_files import write_run_files  # matplotlib is slow to import

    stored, tell = evolution.run, log.info if options.json else say
    goal, shown = choose_goal(options, stored.settings), not options.json
    plan = make_plan(evolution, goal, workers) if shown else None
    if plan:
        say(plan.text)
    try:
        with progress_bar("Evolving", shown, plan and plan.tuning_seconds, status_folder) as bar:
            _tune(evolution, goal, bar, options.json)
        if stored.generation and not evolution.out_of_time:
            with progress_bar(
                "Pruning", shown and stored.settings.discover, status_folder=status_folder
            ) as bar:
                evolution.prune(goal.budget or math.inf, bar.show)
        if goal.final_games and stored.generation and not evolution.out_of_time:
            with progress_bar(
                "Checking on fresh seeds", shown, plan and plan.report_seconds, status_folder
            ) as bar:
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
    # This refuses an agent that has nothing to tune, before a folder is made.
    state_after(Generation(), settings, agent.in_edition(settings.connection.edition))
    arm_stop_key(options, settings.connection)
    warm_up(Player(agent, settings.params), settings.final_game)
    folder = options.run_dir
    with claim_run(folder, settings, agent):
        stored = StoredRun(folder, agent)
        stored.open_for_writing(settings)
        try:
            with (
                open_workers(count, options.scheduler) as workers,
                TemporaryDirectory(ignore_cleanup_errors=True) as status_folder,
            ):
                evolution = Evolution(stored, workers, options.deadline(), Path(status_folder))
                _evolve(evolution, options, count, Path(status_folder))
        except stopping.Stopped:
            log.info("Stopped. Every finished game is saved. To go on: %s", resuming_command(options))
            raise
    log.info("To play the result: %s", playing_command(stored))
