import math
import time
from argparse import Namespace

from rich.table import Table

from mspacbot.cli.choices import choose_console, choose_player, choose_workers
from mspacbot.cli.output import interval, number, print_json, terminal
from mspacbot.display.progress import progress_bar
from mspacbot.errors import Fault
from mspacbot.games.jobs import Job, scoring_limits
from mspacbot.games.players import Player, warm_up
from mspacbot.games.statistics import summarise, summarise_gain
from mspacbot.games.workers import open_workers
from mspacbot.loop import GameResult


def _figures(player: Player, results: list[GameResult], fitness: str) -> dict[str, object]:
    scores, fitnesses = [result.score for result in results], [getattr(result, fitness) for result in results]
    summary = summarise(scores)
    return {
        "agent": player.agent,
        "games": len(results),
        "scores": scores,
        "mean": summary.mean,
        "median": summary.median,
        "best": summary.best,
        "ci95": summary.ci95,
        "fitness": summarise(fitnesses).mean,
        "fitnesses": fitnesses,
        "seeds": [result.seed for result in results],
        "cut_short": sum(result.end != "game_over" for result in results),
    }


def _table(players: list[Player], results: list[list[GameResult]], fitness: str) -> Table:
    measures = [] if fitness == "score" else [fitness]
    table = Table(
        "Agent", "Games", "Mean score", "Median", "Best", "Cut short", *(f"Mean {name}" for name in measures)
    )
    for player, games in zip(players, results, strict=True):
        scores = summarise([game.score for game in games])
        table.add_row(
            player.agent,
            str(len(games)),
            number(scores.mean) + interval(scores, len(games)),
            number(scores.median),
            number(scores.best),
            str(sum(game.end != "game_over" for game in games)),
            *(number(summarise([getattr(game, name) for game in games]).mean) for name in measures),
        )
    return table


def _play(options: Namespace) -> tuple[list[Player], list[list[GameResult]]]:
    """Each player's results, on the seeds that all of them got to play."""
    console, count = choose_workers(options, choose_console(options, default="headless"))
    players = [choose_player(options.agent, options.params, console.emulator)]
    if options.versus or options.versus_params:
        players.append(choose_player(options.versus, options.versus_params, console.emulator))
    for player in players:
        warm_up(player, console)
    games = options.games or 30
    limits = scoring_limits(options.frames, time.time() + (options.seconds or math.inf))
    jobs = [Job(console, player, options.seed + game, limits) for game in range(games) for player in players]
    finished: dict[int, GameResult] = {}
    with (
        open_workers(min(count, len(jobs)), options.scheduler) as workers,
        progress_bar("Playing", not options.json) as show,
    ):
        for index, result in workers(jobs):
            finished[index] = result
            show(len(finished) / len(jobs))
    sides = range(len(players))
    whole = [
        first
        for first in range(0, len(jobs), len(players))
        if all(first + side in finished for side in sides)
    ]
    if not whole:
        raise Fault("The time was up before every agent had begun a game. Allow more --seconds.")
    return players, [[finished[first + side] for first in whole] for side in sides]


def run(options: Namespace) -> None:
    players, results = _play(options)
    fitness = options.fitness or "score"
    line = _figures(players[0], results[0], fitness)
    if not options.json:
        terminal.print(_table(players, results, fitness))
    if len(players) == 2:
        first, second = ([getattr(game, fitness) for game in games] for games in results)
        lead = summarise_gain(second, first)
        line |= {
            "versus": _figures(players[1], results[1], fitness),
            "difference": lead.mean,
            "difference_ci95": lead.ci95,
        }
        if not options.json:
            terminal.print(
                f"First less second, in {fitness} on the same seeds: "
                f"{number(lead.mean)}{interval(lead, len(first))}"
            )
    if options.json:
        print_json(line)
