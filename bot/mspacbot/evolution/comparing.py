"""Several runs, played on the same fresh seeds."""

import statistics
from collections.abc import Sequence
from typing import Any, NamedTuple

from mspacbot.evaluation.contest import Contest
from mspacbot.evaluation.statistics import summarise
from mspacbot.evolution.folder import defining_settings
from mspacbot.evolution.report import Checkpoint, CurvePoint
from mspacbot.evolution.run import Progress
from mspacbot.evolution.store import StoredRun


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
    runs: Sequence[list[Checkpoint]], contest: Contest, seeds: list[int], fitness: str, progress: Progress
) -> list[list[Measured]]:
    """A player that several checkpoints share plays once."""
    every = [each.player for checkpoints in runs for each in checkpoints]
    players, rounds = [each for index, each in enumerate(every) if every.index(each) == index], []
    for games in contest.rounds(players, seeds):
        rounds.append(games)
        progress(len(rounds) / len(seeds))

    def measured(checkpoint: Checkpoint) -> Measured:
        side = players.index(checkpoint.player)
        fitnesses = [getattr(games[side], fitness) for games in rounds]
        return Measured(checkpoint.games, fitnesses, [games[side].score for games in rounds])

    return [[*map(measured, checkpoints)] for checkpoints in runs]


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
