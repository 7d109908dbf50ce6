"""What a run has gained, on held-out seeds: those that tuning never saw."""

from typing import NamedTuple

import msgspec

from mspacbot.agents.parameters import Params
from mspacbot.evolution.folder import FINAL_GAMES, REPORT, VERSION
from mspacbot.evolution.journal import Journal
from mspacbot.evolution.run import FINAL_SEEDS, Progress, Run
from mspacbot.games.statistics import Summary, summarise, summarise_gain
from mspacbot.games.wording import counted, interval, number
from mspacbot_calibration.jsonfile import write_json

CHECKPOINTS = 3


class Checkpoint(NamedTuple):
    """The result so far, after this many tuning games."""

    games: int
    params: Params


class CurvePoint(msgspec.Struct, frozen=True):
    games: int
    mean: float
    ci95: tuple[float, float] | None


class Report(msgspec.Struct, frozen=True, kw_only=True):
    version: int = VERSION
    generation: int
    fitness: str
    games: int
    start: Summary
    best: Summary
    gain: Summary
    gain_shown: bool = False
    verdict: str = ""
    curve: list[CurvePoint] = []


def checkpoints_of(run: Run, between: int) -> list[Checkpoint]:
    """The start, the result, and the results so far at even shares of the games."""
    known = [Checkpoint(0, run.start), *(Checkpoint(each.games, each.best) for each in run.history)]
    marks = (run.games_played * share / (between + 1) for share in range(between + 2))
    return [next(each for each in reversed(known) if each.games <= mark) for mark in marks]


def verdict_on(gain: Summary) -> tuple[bool, str]:
    if gain.ci95 is None:
        return False, "No gain was shown: one game gives no interval. Give more --final-games."
    if gain.ci95[0] > 0:
        return True, "A gain was shown: the interval lies above 0."
    if gain.ci95[1] < 0:
        return False, "No gain was shown: the result is worse than the start."
    return False, "No gain was shown: the interval includes 0. A longer run or more --final-games may tell."


def make_report(run: Run, games: int, between: int, progress: Progress = lambda share: None) -> Report | None:
    """None if time ran out."""
    checkpoints, distinct = checkpoints_of(run, between), [run.start, run.best]
    for checkpoint in checkpoints:
        distinct += [] if checkpoint.params in distinct else [checkpoint.params]
    journal, total = Journal(run.folder / FINAL_GAMES), games * len(distinct)
    journal.repair()
    measured = run.measure(
        journal,
        len(run.history),
        distinct,
        [games] * len(distinct),
        FINAL_SEEDS,
        lambda done: progress(done / total),
    )
    if measured is None:
        return None
    summaries, gain = [summarise(each) for each in measured], summarise_gain(measured[0], measured[1])
    gain_shown, verdict = verdict_on(gain)
    if run.best == run.start:  # in a window, two sets of games differ by chance all the same
        gain_shown, verdict = False, "No gain was shown: the parameters are still those of the start."
    along = {each.games: summaries[distinct.index(each.params)] for each in checkpoints}
    report = Report(
        generation=len(run.history),
        fitness=run.settings.fitness,
        games=games,
        start=summaries[0],
        best=summaries[1],
        gain=gain,
        gain_shown=gain_shown,
        verdict=verdict,
        curve=[CurvePoint(played, summary.mean, summary.ci95) for played, summary in along.items()],
    )
    write_json(run.folder / REPORT, report)
    return report


def describe(report: Report) -> str:
    return (
        f"On {counted(report.games, 'fresh seed')}, mean {report.fitness}: "
        f"{number(report.start.mean)} at the start, "
        f"{number(report.best.mean)} now. "
        f"Gain {number(report.gain.mean)}{interval(report.gain)}. {report.verdict}"
    )
