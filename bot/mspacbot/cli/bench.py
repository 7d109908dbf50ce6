"""`mspacbot bench`."""

import logging
import math
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from rich.table import Column, Table

from mspacbot.capture.recording import claim_folder
from mspacbot.cli.hotkeys import arm_stop_key
from mspacbot.cli.options import BenchOptions
from mspacbot.cli.output import print_json, printable, say
from mspacbot.display.progress import progress_bar
from mspacbot.emulators.choosing import choose_connection, choose_workers
from mspacbot.emulators.levels import parse_levels
from mspacbot.emulators.table import Mode
from mspacbot.errors import Fault, WriteFailed
from mspacbot.evaluation.breakdown import ExplainedResult, Totals, add_up
from mspacbot.evaluation.deaths import CAUSES
from mspacbot.evaluation.fitness import refuse_constant_fitness
from mspacbot.evaluation.jobs import Job, scoring_limits
from mspacbot.evaluation.players import Player, choose_player
from mspacbot.evaluation.points import SOURCES
from mspacbot.evaluation.results import GameResult
from mspacbot.evaluation.statistics import Summary, summarise, summarise_gain
from mspacbot.evaluation.warm_up import warm_up
from mspacbot.evaluation.wording import interval, number
from mspacbot.evaluation.workers import open_workers
from mspacbot.options import refuse

_CUT_BY_THE_CLOCK = {1: "It counts, and lowers the mean.", 2: "That seed is left out of the comparison."}

log = logging.getLogger(__name__)


def _figures(player: Player, results: list[GameResult], fitness: str) -> dict[str, object]:
    scores, fitnesses = [result.score for result in results], [getattr(result, fitness) for result in results]
    summary = summarise(scores)
    return {
        "agent": player.agent.name,
        "games": len(results),
        "scores": scores,
        "mean": summary.mean,
        "median": summary.median,
        "best": summary.best,
        "ci95": summary.ci95,
        "fitness": summarise(fitnesses).mean,
        "fitnesses": fitnesses,
        "seeds": [result.seed for result in results],
        "cut_short": sum(result.cut_short for result in results),
        "stalled": sum(result.end == "stalled" for result in results),
        "simulated": results[0].simulated,
        "breakdown": _totals(results),
    }


def _labels(players: list[Player]) -> list[str]:
    agents = [printable(player.agent.name) for player in players]
    return agents if len(set(agents)) == len(agents) else [f"{agents[0]}, first", f"{agents[1]}, second"]


def _table(players: list[Player], results: list[list[GameResult]], fitness: str) -> Table:
    measures = [] if fitness == "score" else [fitness]
    counts = ("Cut short", "Stalled")
    table = Table(
        "Agent",
        "Games",
        "Mean simulated score" if results[0][0].simulated else "Mean score",
        "Median",
        "Best",
        *counts,
        *(f"Mean {name}" for name in measures),
    )
    for label, games in zip(_labels(players), results, strict=True):
        scores = summarise([game.score for game in games])
        table.add_row(
            label,
            str(len(games)),
            number(scores.mean) + interval(scores),
            number(scores.median),
            number(scores.best),
            str(sum(game.cut_short for game in games)),
            str(sum(game.end == "stalled" for game in games)),
            *(number(summarise([getattr(game, name) for game in games]).mean) for name in measures),
        )
    return table


def _breakdown_table(players: list[Player], totals: list[Totals]) -> Table:
    table = Table("Breakdown", *(Column(label, justify="right") for label in _labels(players)))
    for source in SOURCES:
        table.add_row(f"Points a game from {source}", *(f"{each.points[source]:,.0f}" for each in totals))
    table.add_row("Points in 10,000 frames", *(f"{each.points_per_10k_frames:,.0f}" for each in totals))
    table.add_row("Ghosts eaten per pill", *(f"{each.ghosts_per_pill:.2f}" for each in totals))
    times = [[frames for game in each.by_game for frames in game.level_frames.values()] for each in totals]
    table.add_row("Frames per level", *(f"{fmean(each):,.0f}" if each else "-" for each in times))
    table.add_row("Deaths in 10,000 frames", *(f"{each.deaths_per_10k_frames:.2f}" for each in totals))
    for cause in CAUSES:
        table.add_row(f"Deaths: {cause}", *(str(each.deaths[cause]) for each in totals))
    return table


def _rules_table(label: str, totals: Totals) -> Table:
    table = Table(
        f"Rule of {label}", *(Column(name, justify="right") for name in ("Fired", "Changed the decision"))
    )
    for rule, share in totals.rules.items():
        table.add_row(printable(rule), f"{share['fired']:.1%}", f"{share['decisive']:.1%}")
    return table


def _totals(results: list[GameResult]) -> Totals | None:
    """None for a simulation, which has no pictures to judge from."""
    explained = [result for result in results if isinstance(result, ExplainedResult)]
    return add_up(explained) if explained else None


def _death_folders(options: BenchOptions) -> list[Path | None]:
    """For the first player and the second."""
    if options.deaths is None:
        return [None, None]
    refuse(
        "cannot go with --deaths, which each worker would save on its own machine",
        scheduler=options.scheduler,
    )
    claim_folder(options.deaths)
    return [options.deaths, options.deaths / "versus"]


def _lead(results: list[list[GameResult]], fitness: str, sequential: bool) -> Summary:
    first, second = ([getattr(game, fitness) for game in games] for games in results)
    return summarise_gain(second, first, sequential)


def _play(options: BenchOptions, fitness: str) -> tuple[list[Player], list[list[GameResult]]]:
    """Each player's results, on the seeds that all of them got to play."""
    refuse_constant_fitness(fitness, options.frames)
    connection, count = choose_workers(choose_connection(options), options.workers, options.scheduler)
    if connection.mode is Mode.SIMULATION:
        refuse("needs a game that has pictures", deaths=options.deaths)
    players = [choose_player(options.agent, options.params, connection)]
    if options.versus or options.versus_params:
        players.append(choose_player(options.versus, options.versus_params, connection))
    else:
        refuse("is for a comparison. Add --versus or --versus-params", sequential=options.sequential)
    folders = _death_folders(options)
    arm_stop_key(options, connection)
    for player in players:
        warm_up(player, connection)
    games = options.games
    limits = scoring_limits(options.frames, time.time() + (options.seconds or math.inf))
    jobs = (
        (
            (game, side),
            Job(connection, player, (options.seed or 0) + game, limits, explain=True, deaths=folders[side]),
        )
        for game in range(games)
        for side, player in enumerate(players)
    )
    sides, finished = range(len(players)), dict[tuple[int, int], GameResult]()

    def results_of(seeds: Sequence[int]) -> list[list[GameResult]]:
        return [[finished[game, side] for game in seeds] for side in sides]

    tested = 0
    with (
        open_workers(min(count, games * len(players)), options.scheduler) as workers,
        progress_bar("Playing", not options.json) as bar,
    ):
        for key, result in workers(jobs):
            if result.out_of_time:
                log.warning(
                    "--seconds cut the game of seed %d short. %s",
                    result.seed,
                    _CUT_BY_THE_CLOCK[len(players)],
                )
            if not result.out_of_time or len(players) == 1:
                finished[key] = result
            bar.show(len(finished) / (games * len(players)))
            # In the order of the seeds, since the games that end first are no fair sample.
            while options.sequential and all((tested, side) in finished for side in sides):
                tested += 1
                if _lead(results_of(range(tested)), fitness, sequential=True).differs_from_0:
                    return players, results_of(range(tested))
    whole = [
        game
        for game in sorted({game for game, _ in finished})
        if all((game, side) in finished for side in sides)
    ]
    if not whole:
        raise Fault("The time was up before every agent had finished a game. Allow more --seconds.")
    return players, results_of(whole)


def run(options: BenchOptions) -> None:
    fitness = options.fitness or ("net" if parse_levels(options.level).are_trials else "score")
    players, results = _play(options, fitness)
    line = _figures(players[0], results[0], fitness)
    if not options.json:
        say(_table(players, results, fitness))
        if totals := [each for games in results if (each := _totals(games))]:
            say(_breakdown_table(players, totals))
            for label, each in zip(_labels(players), totals, strict=True):
                if each.rules:
                    say(_rules_table(label, each))
    if len(players) == 2:
        lead = _lead(results, fitness, options.sequential)
        line |= {
            "versus": _figures(players[1], results[1], fitness),
            "difference": lead.mean,
            "difference_ci95": lead.ci95,
        }
        if not options.json:
            say(f"First less second, in {fitness} on the same seeds: {number(lead.mean)}{interval(lead)}")
    if options.json:
        print_json(line)
    for game in (game for games in results for game in games):
        if isinstance(game, ExplainedResult) and game.unsaved:
            raise WriteFailed(f"The figures are whole, but some deaths were not recorded. {game.unsaved}")
