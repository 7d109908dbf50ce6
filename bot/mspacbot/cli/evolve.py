"""`mspacbot evolve`."""

import logging
import math
import shlex
import time

from mspacbot import stopping
from mspacbot.cli.options import CHECKPOINTS, GENERATIONS, EvolveOptions
from mspacbot.cli.output import print_json, say
from mspacbot.cli.run_settings import choose_run
from mspacbot.cli.stop_key import arm_stop_key
from mspacbot.display.progress import progress_bar
from mspacbot.errors import BadInput
from mspacbot.evaluation.players import Player
from mspacbot.evaluation.warm_up import warm_up
from mspacbot.evaluation.wording import counted, number
from mspacbot.evaluation.workers import open_workers
from mspacbot.evolution.folder import BEST, GOAL, Goal, claim_run, read_goal
from mspacbot.evolution.report import describe, make_report
from mspacbot.evolution.run import Evolution
from mspacbot.evolution.state import tuned_space
from mspacbot.evolution.store import StoredRun
from mspacbot.files.jsonfile import write_json
from mspacbot.options import refuse

log = logging.getLogger(__name__)


def _set_goal(options: EvolveOptions) -> Goal:
    stored = read_goal(options.run_dir)
    length = options if options.generations or options.budget else stored
    goal = Goal(
        generations=length.generations or (None if length.budget else GENERATIONS),
        budget=length.budget,
        final_games=stored.final_games if options.final_games is None else options.final_games,
        checkpoints=stored.checkpoints if options.checkpoints is None else options.checkpoints,
    )
    if goal != stored:
        write_json(options.run_dir / GOAL, goal)
    return goal


def _resuming_command(options: EvolveOptions) -> str:
    agent = ["--agent", options.agent] if options.agent and ":" in options.agent else []
    program = ["--program", options.program] if options.program else []
    return shlex.join(["mspacbot", "evolve", str(options.run_dir), *agent, *program])


def _tune(evolution: Evolution, goal: Goal, as_json: bool) -> None:
    with progress_bar("Evolving", not as_json) as bar:
        for generation in evolution.evolve(goal.generations or math.inf, goal.budget or math.inf, bar.show):
            with bar.hidden():
                if as_json:
                    print_json(generation.figures)
                else:
                    means = {evolution.run.settings.fitness: generation.fitness, "score": generation.score}
                    say(
                        f"Generation {generation.generation}, after {counted(generation.games, 'game')}: "
                        + ", ".join(f"{name} {number(mean or 0)}" for name, mean in means.items())
                    )


def _evolve(evolution: Evolution, options: EvolveOptions) -> None:
    from mspacbot.display.run_files import write_run_files  # matplotlib is slow to import

    stored, goal, tell = evolution.run, _set_goal(options), log.info if options.json else say
    final_games = stored.settings.games if goal.final_games is None else goal.final_games
    try:
        _tune(evolution, goal, options.json)
        if final_games and stored.generation and not evolution.out_of_time:
            with progress_bar("Checking on fresh seeds", not options.json) as bar:
                between = CHECKPOINTS if goal.checkpoints is None else goal.checkpoints
                report = make_report(evolution, final_games, between, bar.show)
            if report:
                tell(describe(report))
    finally:
        write_run_files(stored)
    if evolution.out_of_time:
        done = counted(stored.generation, "generation")
        tell(f"Time is up after {done}. To go on: {_resuming_command(options)}")
    elif not stored.generation:
        raise BadInput(
            f"A --budget of {goal.budget} does not finish one generation. Raise it, or lower --games."
        )


def run(options: EvolveOptions) -> None:
    if options.generations:
        refuse("cannot go with --generations", budget=options.budget)
    settings, agent, count = choose_run(options)
    tuned_space(settings, agent, settings.params)  # refuses before a folder is made
    arm_stop_key(options, settings.connection)
    warm_up(Player(agent, settings.params), settings.connection)
    folder = options.run_dir
    with claim_run(folder, settings, agent):
        stored = StoredRun(folder, agent)
        stored.open_for_writing(settings)
        try:
            with open_workers(count, options.scheduler) as workers:
                _evolve(Evolution(stored, workers, time.time() + (options.seconds or math.inf)), options)
        except stopping.Stopped:
            log.info("Stopped. Every finished game is saved. To go on: %s", _resuming_command(options))
            raise
    log.info("The parameters are in %s; pass that to --params.", folder / BEST)
