"""`mspacbot bench`."""

import itertools
from collections.abc import Sequence
from pathlib import Path

from mspacbot.agents import AgentSource
from mspacbot.agents.parameter_files import owner_of
from mspacbot.capture.recording import claim_folder
from mspacbot.cli.hotkeys import arm_stop_key
from mspacbot.display.bench_tables import figures_of, labels_of, player_tables, worth_table
from mspacbot.display.output import print_json, say
from mspacbot.display.progress import progress_bar
from mspacbot.emulators.choosing import choose_connection, choose_workers
from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.emulators.levels import parse_levels
from mspacbot.errors import BadInput, WriteFailed
from mspacbot.evaluation.breakdown import ExplainedResult
from mspacbot.evaluation.contest import Contest
from mspacbot.evaluation.fitness import refuse_constant_fitness
from mspacbot.evaluation.jobs import scoring_limits
from mspacbot.evaluation.players import Player, choose_player
from mspacbot.evaluation.results import GameResult
from mspacbot.evaluation.statistics import SequentialTest, Summary, summarise_gain
from mspacbot.evaluation.warm_up import warm_up
from mspacbot.evaluation.wording import with_interval
from mspacbot.evaluation.workers import open_workers
from mspacbot.options import refuse
from mspacbot.options.commands import BenchOptions


def _death_folders(options: BenchOptions, players: int) -> list[Path]:
    if options.deaths is None:
        return []
    refuse("cannot go with --deaths, as the files would stay on the workers", scheduler=options.scheduler)
    claim_folder(options.deaths)
    return [options.deaths / name for name in ("", "versus", *(f"versus-{n}" for n in range(2, players)))]


def _choose_players(options: BenchOptions, connection: ConnectionSettings) -> list[Player]:
    first = choose_player(options.agent, options.params, connection, options.measures)
    agents, sources = options.versus or [], options.versus_params or []
    if agents and sources and len(agents) != len(sources):
        raise BadInput("Give one --versus-params for each --versus, in the same order, or none.")
    rivals: Sequence[AgentSource | None] = agents or [owner_of(source, first.agent) for source in sources]
    pairs = itertools.zip_longest(rivals, sources)
    return [first, *(choose_player(*each, connection, options.measures) for each in pairs)]


def _play(
    options: BenchOptions, fitness: str
) -> tuple[list[Player], list[list[GameResult]], dict[str, Summary]]:
    """Return the players, their games on the seeds that all finished, and what each rule is worth."""
    refuse_constant_fitness(fitness, options.frames)
    connection, count = choose_workers(choose_connection(options), options.workers, options.scheduler)
    if connection.simulated:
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
    limits = scoring_limits(options.frames, options.deadline())
    seeds = range(options.seed or 0, (options.seed or 0) + options.games)
    tests = [SequentialTest() for _ in players[1:]]

    def is_clear(games: list[GameResult]) -> bool:
        for test, game in zip(tests, games[1:], strict=False):
            test.add(getattr(games[0], fitness) - getattr(game, fitness))
        return options.sequential and all(test.is_sure for test in tests)

    count = min(count, len(seeds) * len(everyone))
    with open_workers(count, options.scheduler) as workers, progress_bar("Playing", not options.json) as bar:
        contest = Contest(workers, connection, limits, len(players), folders)
        results = contest.play(everyone, seeds, bar.show, is_clear)
    scores = [[game.score for game in games] for games in results]
    worth = {rule: summarise_gain(scores[side], scores[0]) for side, rule in enumerate(lacking, len(players))}
    return players, results[: len(players)], worth


def run(options: BenchOptions) -> None:
    fitness = options.fitness or ("net" if parse_levels(options.level).are_trials else "score")
    players, results, worth = _play(options, fitness)
    labels = labels_of(players)
    figures = [figures_of(*each, fitness) for each in zip(players, results, strict=True)]
    first = figures[0]
    if worth:
        first["worth"] = {rule: {"mean": gain.mean, "ci95": gain.ci95} for rule, gain in worth.items()}
    if not options.json:
        for table in player_tables(dict(zip(labels, figures, strict=True)), fitness):
            say(table)
        if worth:
            say(worth_table(worth, first["simulated"]))
    elif len(players) == 1:
        print_json(first)
    for label, versus in zip(labels[1:], figures[1:], strict=True):
        lead = summarise_gain(versus["fitnesses"], first["fitnesses"], options.sequential)
        if options.json:
            print_json(first | {"versus": versus, "difference": lead.mean, "difference_ci95": lead.ci95})
        else:
            other = "second" if len(players) == 2 else label
            say(f"First less {other}, in {fitness} on the same seeds: {with_interval(lead)}")
    if options.plot:
        from mspacbot.display import bench_plot, plots  # matplotlib is slow to import

        plots.save(bench_plot.scores_and_deaths(dict(zip(labels, results, strict=True))), options.plot)
    for game in (game for games in results for game in games):
        if isinstance(game, ExplainedResult) and game.unsaved:
            raise WriteFailed(f"The figures are whole, but some deaths were not recorded. {game.unsaved}")
