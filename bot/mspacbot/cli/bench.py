"""`mspacbot bench`."""

import itertools
import math
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from rich.table import Column, Table

from mspacbot.agents import AgentSource
from mspacbot.agents.parameter_files import owner_of
from mspacbot.capture.recording import claim_folder
from mspacbot.cli.hotkeys import arm_stop_key
from mspacbot.cli.options import BenchOptions
from mspacbot.cli.output import print_json, printable, say
from mspacbot.display.progress import progress_bar
from mspacbot.emulators.choosing import choose_connection, choose_workers
from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.emulators.levels import parse_levels
from mspacbot.emulators.table import Mode
from mspacbot.errors import BadInput, WriteFailed
from mspacbot.evaluation.breakdown import ExplainedResult, Totals, add_up
from mspacbot.evaluation.contest import Contest
from mspacbot.evaluation.deaths import CAUSES
from mspacbot.evaluation.fitness import refuse_constant_fitness
from mspacbot.evaluation.jobs import scoring_limits
from mspacbot.evaluation.players import Player, choose_player
from mspacbot.evaluation.points import SOURCES
from mspacbot.evaluation.results import GameResult
from mspacbot.evaluation.statistics import SequentialTest, Summary, summarise, summarise_gain
from mspacbot.evaluation.warm_up import warm_up
from mspacbot.evaluation.wording import interval, number
from mspacbot.evaluation.workers import open_workers
from mspacbot.options import refuse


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
    return [f"{name}, player {at}" if agents.count(name) > 1 else name for at, name in enumerate(agents, 1)]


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
    """Gallagher and Ryan's simplified game has no breakdown, and gives None."""
    explained = [result for result in results if isinstance(result, ExplainedResult)]
    return add_up(explained) if explained else None


def _death_folders(options: BenchOptions, players: int) -> list[Path]:
    if options.deaths is None:
        return []
    refuse(
        "cannot go with --deaths, which each worker would save on its own machine",
        scheduler=options.scheduler,
    )
    claim_folder(options.deaths)
    return [options.deaths / name for name in ("", "versus", *(f"versus-{n}" for n in range(2, players)))]


def _choose_players(options: BenchOptions, connection: ConnectionSettings) -> list[Player]:
    first = choose_player(options.agent, options.params, connection, options.measures)
    agents, sources = options.versus or [], options.versus_params or []
    if agents and sources and len(agents) != len(sources):
        raise BadInput(
            "Give one --versus-params for each --versus, in the same order, or only one of the two."
        )
    rivals: Sequence[AgentSource | None] = agents or [owner_of(source, first.agent) for source in sources]
    return [
        first,
        *(
            choose_player(*each, connection, options.measures)
            for each in itertools.zip_longest(rivals, sources)
        ),
    ]


def _play(
    options: BenchOptions, fitness: str
) -> tuple[list[Player], list[list[GameResult]], dict[str, Summary]]:
    """Each player's results on the seeds that all of them got to play, and each rule's worth."""
    refuse_constant_fitness(fitness, options.frames)
    connection, count = choose_workers(choose_connection(options), options.workers, options.scheduler)
    if connection.mode is Mode.SIMULATION:
        refuse("needs a game that has pictures", deaths=options.deaths)
    players = _choose_players(options, connection)
    if len(players) == 1:
        refuse("is for a comparison. Add --versus or --versus-params", sequential=options.sequential)
    lacking = players[0].without_each_rule(connection.edition) if options.worth else {}
    everyone = [*players, *lacking.values()]
    folders = _death_folders(options, len(players))
    arm_stop_key(options, connection)
    for player in players:
        warm_up(player, connection)
    limits = scoring_limits(options.frames, time.time() + (options.seconds or math.inf))
    seeds = range(options.seed or 0, (options.seed or 0) + options.games)
    rounds, tests = [], [SequentialTest() for _ in players[1:]]
    with (
        open_workers(min(count, len(seeds) * len(everyone)), options.scheduler) as workers,
        progress_bar("Playing", not options.json) as bar,
    ):
        for games in Contest(workers, connection, limits, len(players), folders).rounds(everyone, seeds):
            rounds.append(games)
            bar.show(len(rounds) / len(seeds))
            for test, game in zip(tests, games[1:], strict=False):
                test.add(getattr(games[0], fitness) - getattr(game, fitness))
            if options.sequential and all(test.is_sure for test in tests):
                break
    results = [list(games) for games in zip(*rounds, strict=True)]
    scores = [[game.score for game in games] for games in results]
    worth = {rule: summarise_gain(scores[side], scores[0]) for side, rule in enumerate(lacking, len(players))}
    return players, results[: len(players)], worth


def _worth_table(worth: dict[str, Summary], simulated: bool) -> Table:
    table = Table(
        "Rule",
        Column(f"{'Simulated points' if simulated else 'Points'} that it adds", justify="right"),
        "Verdict",
    )
    for rule, gain in sorted(worth.items(), key=lambda each: -each[1].mean):
        unsure = "changed no game" if gain.mean == gain.best == 0 else "not clear from these games"
        verdict = ("helps" if gain.mean > 0 else "harms") if gain.differs_from_0 else unsure
        table.add_row(printable(rule), number(gain.mean) + interval(gain), verdict)
    return table


def run(options: BenchOptions) -> None:
    fitness = options.fitness or ("net" if parse_levels(options.level).are_trials else "score")
    if options.plot:
        from mspacbot.display import bench_plot, plots  # matplotlib is slow to import

        plots.check_name(options.plot)
    players, results, worth = _play(options, fitness)
    line = _figures(players[0], results[0], fitness)
    if worth:
        line["worth"] = {rule: {"mean": gain.mean, "ci95": gain.ci95} for rule, gain in worth.items()}
    if not options.json:
        say(_table(players, results, fitness))
        if totals := [each for games in results if (each := _totals(games))]:
            say(_breakdown_table(players, totals))
            for label, each in zip(_labels(players), totals, strict=True):
                if each.rules:
                    say(_rules_table(label, each))
        if worth:
            say(_worth_table(worth, results[0][0].simulated))
    fitnesses, labels = [[getattr(game, fitness) for game in games] for games in results], _labels(players)
    for side in range(1, len(players)):
        lead = summarise_gain(fitnesses[side], fitnesses[0], options.sequential)
        if options.json:
            versus = _figures(players[side], results[side], fitness)
            print_json(line | {"versus": versus, "difference": lead.mean, "difference_ci95": lead.ci95})
        else:
            other = "second" if len(players) == 2 else labels[side]
            say(f"First less {other}, in {fitness} on the same seeds: {number(lead.mean)}{interval(lead)}")
    if options.json and len(players) == 1:
        print_json(line)
    if options.plot:
        plots.save(bench_plot.scores_and_deaths(dict(zip(labels, results, strict=True))), options.plot)
    for game in (game for games in results for game in games):
        if isinstance(game, ExplainedResult) and game.unsaved:
            raise WriteFailed(f"The figures are whole, but some deaths were not recorded. {game.unsaved}")
