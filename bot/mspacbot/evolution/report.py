"""Report what a run has gained on held-out seeds, which are those that tuning never saw."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from mspacbot.evaluation.players import Player
from mspacbot.evaluation.statistics import Summary, summarise, summarise_gain
from mspacbot.evaluation.wording import counted, number, with_interval
from mspacbot.evolution.folder import FINAL_GAMES, REPORT, VERSION
from mspacbot.evolution.run import FINAL_SEEDS, Batch, Evolution, Progress
from mspacbot.evolution.state import Generation
from mspacbot.evolution.store import StoredRun
from mspacbot.files.jsonfile import write_json

CHECKPOINT_GAMES = 15


class Checkpoint(NamedTuple):
    """The result so far, after this many tuning games."""

    games: int
    player: Player


class CurvePoint(msgspec.Struct, frozen=True):
    games: int
    mean: float
    ci95: tuple[float, float] | None


def curve_point(games: int, fitnesses: Sequence[float]) -> CurvePoint:
    summary = summarise(fitnesses)
    return CurvePoint(games, summary.mean, summary.ci95)


class Change(msgspec.Struct, frozen=True, kw_only=True):
    start: Summary
    best: Summary
    gain: Summary


def _change(start: Sequence[float], best: Sequence[float]) -> Change:
    return Change(start=summarise(start), best=summarise(best), gain=summarise_gain(start, best))


class Report(Change, frozen=True, kw_only=True):
    version: int = VERSION
    generation: int
    fitness: str
    games: int
    score: Change | None = None
    """The change in score in the same games, whatever the fitness."""
    simulated: bool = False
    discovered: bool = False
    """The run discovered its rules, so `start` stands for Handa's agent."""
    gain_shown: bool = False
    verdict: str = ""
    curve: list[CurvePoint] = []


def checkpoints_of(run: StoredRun, between: int) -> list[Checkpoint]:
    """Return the start, the results so far at `between` even shares of the games, and the result."""
    known = [Generation(), *(each for each in run.history if each.best or each.rules)]
    marks = (run.games_played * share / (between + 1) for share in range(1, between + 1))
    along = [next(each for each in reversed(known) if each.games <= mark) for mark in marks]
    return [Checkpoint(each.games, run.player(each)) for each in (known[0], *along, run.state.last)]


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
    """Play the start, the checkpoints and the result on held-out seeds. Return None if time runs out."""
    run = evolution.run
    checkpoints = checkpoints_of(run, between)
    distinct = [checkpoints[0].player, checkpoints[-1].player]
    for checkpoint in checkpoints:
        distinct += [] if checkpoint.player in distinct else [checkpoint.player]
    wanted = [games, games] + [min(games, CHECKPOINT_GAMES)] * (len(distinct) - 2)
    batch = Batch(run.generation, FINAL_SEEDS, run.settings.final_game, run.open_journal(FINAL_GAMES))
    measured = evolution.measure(distinct, wanted, batch, lambda done: progress(done / sum(wanted)))
    if measured is None:
        return None
    fitnesses = [[game.fitness for game in each] for each in measured]
    change = _change(*fitnesses[:2])
    gain_shown, verdict = verdict_on(change.gain)
    if distinct[0] == distinct[1]:  # In a window, even equal players' games differ by chance.
        gain_shown, verdict = False, "No gain was shown: the parameters are still those of the start."
    along = {each.games: fitnesses[distinct.index(each.player)] for each in checkpoints}
    report = Report(
        generation=run.generation,
        fitness=run.settings.fitness,
        games=games,
        **msgspec.structs.asdict(change),
        score=_change(*([game.score for game in each] for each in measured[:2])),
        simulated=batch.connection.simulated,
        discovered=run.settings.discover,
        gain_shown=gain_shown,
        verdict=verdict,
        curve=[curve_point(*each) for each in along.items()],
    )
    write_json(run.folder / REPORT, report)
    return report


def describe(report: Report) -> str:
    before, after = ("for Handa's rules", "for these") if report.discovered else ("at the start", "now")

    def change(figures: Change) -> str:
        return (
            f"{number(figures.start.mean)} {before}, {number(figures.best.mean)} {after}. "
            f"Gain {with_interval(figures.gain)}."
        )

    score = f" Mean score: {change(report.score)}" if report.score and report.fitness != "score" else ""
    seeds = counted(report.games, "fresh seed") + ", simulated" * report.simulated
    return f"On {seeds}, mean {report.fitness}: {change(report)} {report.verdict}{score}"


def describe_generation(run: StoredRun, generation: Generation) -> str:
    means = {run.settings.fitness: generation.fitness, "score": generation.score}
    kind, games = "simulated " * run.settings.connection.simulated, counted(generation.games, "game")
    figures = ", ".join(f"{kind}{name} {number(mean or 0)}" for name, mean in means.items())
    return f"Generation {generation.generation}, after {games}: {run.state.optimiser.line_start} {figures}"
