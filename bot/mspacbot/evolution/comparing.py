"""Several runs, played on the same fresh seeds."""

import statistics
from collections.abc import Sequence
from typing import Any, NamedTuple

from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.errors import Fault
from mspacbot.evaluation.jobs import Job
from mspacbot.evaluation.statistics import summarise
from mspacbot.evaluation.workers import Workers
from mspacbot.evolution.folder import defining_settings
from mspacbot.evolution.report import Checkpoint, CurvePoint
from mspacbot.evolution.run import Progress
from mspacbot.evolution.store import StoredRun
from mspacbot.loop import Limits


class Trial(NamedTuple):
    """What all the runs are put to."""

    connection: ConnectionSettings
    limits: Limits
    fitness: str
    seeds: list[int]


class Measured(NamedTuple):
    games: int
    """Of tuning, up to this checkpoint."""
    fitnesses: list[float]
    """By seed."""
    scores: Sequence[int] = ()

    @property
    def point(self) -> CurvePoint:
        summary = summarise(self.fitnesses)
        return CurvePoint(self.games, summary.mean, summary.ci95)


class Group(NamedTuple):
    """Repeats: runs that differ only in their seed."""

    label: str
    curves: list[list[CurvePoint]]
    mean_curve: list[CurvePoint]


def measure(
    runs: Sequence[tuple[StoredRun, list[Checkpoint]]], trial: Trial, workers: Workers, progress: Progress
) -> list[list[Measured]]:
    """Parameters that several checkpoints share play once."""

    def key(run: StoredRun, checkpoint: Checkpoint) -> tuple[object, ...]:
        return run.agent.name, checkpoint.player.agent.rules, *checkpoint.player.params.values()

    players = {key(run, each): each.player for run, checkpoints in runs for each in checkpoints}
    jobs = (
        ((name, seed), Job(trial.connection, player, seed, trial.limits))
        for seed in trial.seeds
        for name, player in players.items()
    )
    results = {}
    for game, result in workers(jobs):
        if not result.out_of_time:
            results[game] = result
            progress(len(results) / (len(players) * len(trial.seeds)))
    if not (seeds := [seed for seed in trial.seeds if all((name, seed) in results for name in players)]):
        raise Fault("The time was up before every run had finished a game. Allow more --seconds.")

    def measured(run: StoredRun, checkpoint: Checkpoint) -> Measured:
        games = [results[key(run, checkpoint), seed] for seed in seeds]
        fitnesses = [getattr(game, trial.fitness) for game in games]
        return Measured(checkpoint.games, fitnesses, [game.score for game in games])

    return [[measured(run, each) for each in checkpoints] for run, checkpoints in runs]


def _label(settings: dict[str, Any], differing: list[str], run: StoredRun) -> str:
    words = [run.settings.method]
    for name in differing:
        is_long = name in ("params", "tune")
        words.append(f"{name} as in {run.folder.resolve().name}" if is_long else f"{name} {settings[name]}")
    return ", ".join(words)


def group_repeats(runs: Sequence[StoredRun], curves: Sequence[list[Measured]]) -> list[Group]:
    """A group's label has its optimiser, and whatever else it takes to tell it from the others."""
    members: dict[str, list[int]] = {}
    settings = [defining_settings(run.settings) | {"seed": None} for run in runs]
    for index, each in enumerate(settings):
        members.setdefault(repr(each), []).append(index)
    groups = []
    for indices in members.values():
        own = settings[indices[0]]
        rivals = [each for each in settings if each["optimiser"] == own["optimiser"]]
        differing = [
            name
            for name in own
            if any(each[name] != own[name] for each in (settings if name == "agent" else rivals))
        ]
        mean_curve = [
            Measured(
                round(statistics.fmean(each.games for each in together)),
                [
                    statistics.fmean(by_run)
                    for by_run in zip(*(each.fitnesses for each in together), strict=True)
                ],
            ).point
            for together in zip(*(curves[index] for index in indices), strict=True)
        ]
        groups.append(
            Group(
                _label(own, differing, runs[indices[0]]),
                [[each.point for each in curves[index]] for index in indices],
                mean_curve,
            )
        )
    return groups
