import logging
import math
import time

from mspacbot.agents.kinds import AgentKind
from mspacbot.cli.options import Options
from mspacbot.cli.output import interval, number, print_json, terminal
from mspacbot.cli.stop_key import arm_stop_key
from mspacbot.consoles.choosing import choose_console, choose_workers
from mspacbot.consoles.options import refuse
from mspacbot.display.progress import progress_bar
from mspacbot.evolution import pbil
from mspacbot.evolution.journal import BEST, RunSettings, claim_run
from mspacbot.evolution.run import Report, Run, build_optimiser
from mspacbot.games.players import choose_player
from mspacbot.games.warm_up import warm_up
from mspacbot.games.workers import open_workers

log = logging.getLogger(__name__)


def _settings(options: Options) -> tuple[RunSettings, AgentKind, int]:
    console, workers = choose_workers(choose_console(options), options.workers, options.scheduler)
    player = choose_player(options.agent, options.params, console)
    kind = player.agent
    optimiser = options.optimiser or kind.optimiser
    is_pbil = optimiser == "pbil"
    if not is_pbil:
        refuse("is for --optimiser pbil", learning_rate=options.learning_rate, anneal=options.anneal)
    if optimiser == "es":
        refuse("is for --optimiser pbil or cma", population=options.population)
    settings = RunSettings(
        agent=kind.name,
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
    build_optimiser(settings, kind)  # refuses before a folder is made
    arm_stop_key(options, console)
    warm_up(player, console)
    return settings, kind, workers


def _describe(report: Report) -> str:
    return (
        f"On {report.games} fresh seeds, mean {report.fitness}: {number(report.start.mean)} at the start, "
        f"{number(report.best.mean)} now. "
        f"Gain {number(report.gain.mean)}{interval(report.gain, report.games)}."
    )


def run(options: Options) -> None:
    settings, kind, count = _settings(options)
    folder, say = options.run_dir, log.info if options.json else terminal.print
    final_games = settings.games if options.final_games is None else options.final_games
    with claim_run(folder, settings), open_workers(count, options.scheduler) as workers:
        evolution = Run(folder, settings, kind, workers, time.time() + (options.seconds or math.inf))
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
                write_summaries(folder, settings, kind, evolution.history, evolution.optimiser.best)
        if len(evolution.history) < options.generations:
            say(
                f"Time is up after {len(evolution.history)} generations. The same command goes on from there."
            )
        elif final_games:
            with progress_bar("Checking on fresh seeds", not options.json) as show:
                if report := evolution.report(final_games, show):
                    say(_describe(report))
    log.info("The parameters are in %s; pass that to --params.", folder / BEST)
