"""What `bench` prints: tables for people, or a line of JSON for each comparison."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any

import msgspec
from rich.table import Column, Table

from mspacbot.display.output import printable
from mspacbot.evaluation.breakdown import ExplainedResult, Totals, add_up
from mspacbot.evaluation.deaths import CAUSES
from mspacbot.evaluation.players import Player
from mspacbot.evaluation.points import SOURCES
from mspacbot.evaluation.results import GameResult
from mspacbot.evaluation.statistics import Summary, summarise
from mspacbot.evaluation.wording import number, with_interval


def labels_of(players: Sequence[Player]) -> list[str]:
    agents = [printable(player.agent.name) for player in players]
    return [f"{name}, player {at}" if agents.count(name) > 1 else name for at, name in enumerate(agents, 1)]


def _totals(games: Sequence[GameResult]) -> Totals | None:
    """Add up the games that were watched, if there are any."""
    explained = [game for game in games if isinstance(game, ExplainedResult)]
    return add_up(explained) if explained else None


def figures_of(player: Player, games: Sequence[GameResult], fitness: str) -> dict[str, Any]:
    scores, fitnesses = [game.score for game in games], [getattr(game, fitness) for game in games]
    return {
        "agent": player.agent.name,
        "games": len(games),
        "scores": scores,
        **msgspec.structs.asdict(summarise(scores)),
        "fitness": summarise(fitnesses).mean,
        "fitnesses": fitnesses,
        "seeds": [game.seed for game in games],
        "cut_short": sum(game.cut_short for game in games),
        "stalled": sum(game.end == "stalled" for game in games),
        "simulated": games[0].simulated,
        "breakdown": _totals(games),
    }


def _table(first: str, *figures: str) -> Table:
    return Table(first, *(Column(name, justify="right") for name in figures))


def _breakdown_table(by_label: Mapping[str, Totals]) -> Table:
    table, totals = _table("Breakdown", *by_label), by_label.values()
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


def player_tables(figures: Mapping[str, dict[str, Any]], fitness: str) -> Iterator[Table]:
    """Yield the scores, their breakdown and the use of each rule, from each player's figures by its label."""
    mean = "Mean simulated score" if any(each["simulated"] for each in figures.values()) else "Mean score"
    shown = {"Median": "median", "Best": "best", "Cut short": "cut_short", "Stalled": "stalled"}
    shown |= {} if fitness == "score" else {f"Mean {fitness}": "fitness"}
    table = Table("Agent", "Games", mean, *shown)
    for label, each in figures.items():
        others = (number(each[key]) for key in shown.values())
        table.add_row(label, str(each["games"]), with_interval(summarise(each["scores"])), *others)
    yield table
    if totals := {label: each["breakdown"] for label, each in figures.items() if each["breakdown"]}:
        yield _breakdown_table(totals)
    for label in (label for label in totals if totals[label].rules):
        table = _table(f"Rule of {label}", "Fired", "Changed the decision")
        for rule, share in totals[label].rules.items():
            table.add_row(printable(rule), f"{share['fired']:.1%}", f"{share['decisive']:.1%}")
        yield table


def worth_table(worth: Mapping[str, Summary], simulated: bool) -> Table:
    table = _table("Rule", f"{'Simulated points' if simulated else 'Points'} that it adds")
    table.add_column("Verdict")
    for rule, gain in sorted(worth.items(), key=lambda each: -each[1].mean):
        unsure = "changed no game" if gain.mean == gain.best == 0 else "not clear from these games"
        verdict = ("helps" if gain.mean > 0 else "harms") if gain.differs_from_0 else unsure
        table.add_row(printable(rule), with_interval(gain), verdict)
    return table
