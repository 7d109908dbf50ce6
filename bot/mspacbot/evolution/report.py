"""What a run has gained, on held-out seeds: those that tuning never saw."""

from typing import NamedTuple

import msgspec

from mspacbot.agents.parameters import Params
from mspacbot.evaluation.statistics import Summary, summarise, summarise_gain
from mspacbot.evaluation.wording import counted, interval, number
from mspacbot.evolution.folder import FINAL_GAMES, REPORT, VERSION
from mspacbot.evolution.journal import Entry, Journal
from mspacbot.evolution.run import FINAL_SEEDS, Evolution, Progress
from mspacbot.evolution.store import StoredRun
from mspacbot.files.jsonfile import write_json


class Checkpoint(NamedTuple):
    """The result so far, after this many tuning games."""

    games: int
    params: Params


class CurvePoint(msgspec.Struct, frozen=True):
    games: int
    mean: float
    ci95: tuple[float, float] | None


class Scores(msgspec.Struct, frozen=True, kw_only=True):
    start: Summary
    best: Summary
    gain: Summary


class Report(msgspec.Struct, frozen=True, kw_only=True):
    version: int = VERSION
    generation: int
    fitness: str
    games: int
    start: Summary
    best: Summary
    gain: Summary
    score: Scores | None = None
    """Of the same games, whatever the fitness."""
    gain_shown: bool = False
    verdict: str = ""
    curve: list[CurvePoint] = []


def checkpoints_of(run: StoredRun, between: int) -> list[Checkpoint]:
    """The start, the results so far at even shares of the games, and the result."""
    known = [Checkpoint(0, run.start)]
    known += [Checkpoint(each.games, run.agent.space.nearest(each.best)) for each in run.history if each.best]
    marks = (run.games_played * share / (between + 1) for share in range(1, between + 1))
    along = [next(each for each in reversed(known) if each.games <= mark) for mark in marks]
    return [known[0], *along, Checkpoint(run.games_played, run.agent.space.nearest(run.best))]


def verdict_on(gain: Summary) -> tuple[bool, str]:
    if gain.ci95 is None:
        return False, "No gain was shown: one game gives no interval. Give more --final-games."
    if gain.ci95[0] > 0:
        return True, "A gain was shown: the interval lies above 0."
    if gain.ci95[1] < 0:
        return False, "No gain was shown: the result is worse than the start."
    return False, "No gain was shown: the interval includes 0. A longer run or more --final-games may tell."


def make_report(
    evolution: Evolution, games: int, between: int, progress: Progress = lambda share: None
) -> Report | None:
    """Play the start, the checkpoints and the result on held-out seeds. None if time ran out."""
    run = evolution.run
    checkpoints, distinct = checkpoints_of(run, between), [run.start, run.best]
    for checkpoint in checkpoints:
        distinct += [] if checkpoint.params in distinct else [checkpoint.params]
    journal, total = Journal(run.folder / FINAL_GAMES, Entry), games * len(distinct)
    journal.repair()
    measured = evolution.measure(
        journal,
        run.generation,
        distinct,
        [games] * len(distinct),
        FINAL_SEEDS,
        lambda done: progress(done / total),
    )
    if measured is None:
        return None
    fitnesses = [[game.fitness for game in each] for each in measured]
    before, after = ([game.score for game in each] for each in measured[:2])
    summaries, gain = [summarise(each) for each in fitnesses], summarise_gain(*fitnesses[:2])
    gain_shown, verdict = verdict_on(gain)
    if run.best == run.start:  # in a window, two sets of games differ by chance all the same
        gain_shown, verdict = False, "No gain was shown: the parameters are still those of the start."
    along = {each.games: summaries[distinct.index(each.params)] for each in checkpoints}
    report = Report(
        generation=run.generation,
        fitness=run.settings.fitness,
        games=games,
        start=summaries[0],
        best=summaries[1],
        gain=gain,
        score=Scores(start=summarise(before), best=summarise(after), gain=summarise_gain(before, after)),
        gain_shown=gain_shown,
        verdict=verdict,
        curve=[CurvePoint(played, summary.mean, summary.ci95) for played, summary in along.items()],
    )
    write_json(run.folder / REPORT, report)
    return report


def describe(report: Report) -> str:
    def change(figures: Report | Scores) -> str:
        return (
            f"{number(figures.start.mean)} at the start, {number(figures.best.mean)} now. "
            f"Gain {number(figures.gain.mean)}{interval(figures.gain)}."
        )

    score = f" Mean score: {change(report.score)}" if report.score and report.fitness != "score" else ""
    seeds = counted(report.games, "fresh seed")
    return f"On {seeds}, mean {report.fitness}: {change(report)} {report.verdict}{score}"
