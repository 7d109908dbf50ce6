import logging
import math
import time
from argparse import Namespace

from mspacbot.agents import find_agent
from mspacbot.cli.choices import arm_stop_key, choose_console, choose_player, choose_workers, refuse
from mspacbot.cli.output import interval, number, print_json, terminal
from mspacbot.display.progress import progress_bar
from mspacbot.evolution import pbil
from mspacbot.evolution.journal import BEST, RunSettings, claim_run
from mspacbot.evolution.run import Report, Run, build_optimiser
from mspacbot.games.players import warm_up
from mspacbot.games.workers import open_workers

log = logging.getLogger(__name__)


def _settings(options: Namespace) -> tuple[RunSettings, int]:
    console, workers = choose_workers(options, choose_console(options, default="headless"))
    player = choose_player(options.agent, options.params, console.emulator)
    kind = find_agent(player.agent)
    optimiser = options.optimiser or kind.optimiser
    is_pbil = optimiser == "pbil"
    if not is_pbil:
        refuse(options, "learning_rate anneal", "is for --optimiser pbil")
    if optimiser == "es":
        refuse(options, "population", "is for --optimiser pbil or cma")
    settings = RunSettings(
        agent=player.agent,
        optimiser=optimiser,
        fitness=options.fitness or kind.fitness,
        games=options.games or (10 if is_pbil else 5),
        seed=options.seed,
        frames=options.frames,
        population=options.population or (pbil.POPULATION if is_pbil else None),
        learning_rate=options.learning_rate or (pbil.LEARNING_RATE if is_pbil else None),
        anneal=options.anneal or (1.0 if is_pbil else None),
        console=console,
        params=player.params,
    )
    build_optimiser(settings)  # refuses before a folder is made
    arm_stop_key(options, console)
    warm_up(player, console)
    return settings, workers


def _describe(report: Report) -> str:
    return (
        f"On {report.games} fresh seeds, mean {report.fitness}: {number(report.start.mean)} at the start, "
        f"{number(report.best.mean)} now. "
        f"Gain {number(report.gain.mean)}{interval(report.gain, report.games)}."
    )


def run(options: Namespace) -> None:
    settings, count = _settings(options)
    folder, say = options.run_dir, log.info if options.json else terminal.print
    final_games = settings.games if options.final_games is None else options.final_games
    with claim_run(folder, settings), open_workers(count, options.scheduler) as workers:
        evolution = Run(folder, settings, workers, time.time() + (options.seconds or math.inf))
        try:
            with progress_bar("Evolving", not options.json) as show:
                for generation in evolution.evolve(options.generations, show):
                    if options.json:
                        print_json(generation._asdict())
                    else:
                        say(
                            f"Generation {generation.generation}: "
                            f"{settings.fitness} {number(generation.fitness)}"
                        )
        finally:
            from mspacbot.display.plots import write_summaries  # matplotlib is slow to import

            if evolution.history:
                write_summaries(folder, settings, evolution.history, evolution.optimiser.best)
        if len(evolution.history) < options.generations:
            say(
                f"Time is up after {len(evolution.history)} generations. The same command goes on from there."
            )
        elif final_games:
            with progress_bar("Checking on fresh seeds", not options.json) as show:
                if report := evolution.report(final_games, show):
                    say(_describe(report))
    log.info("The parameters are in %s; pass that to --params.", folder / BEST)
