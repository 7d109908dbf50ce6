"""Compare several runs, by playing their results on the same fresh seeds."""

import itertools
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import msgspec

from mspacbot.agents import stored_agent
from mspacbot.agents.importing import same_agent
from mspacbot.agents.kinds import AgentKind
from mspacbot.agents.own_measures import refuse_unnamed
from mspacbot.agents.run_result import BEST
from mspacbot.emulators.choosing import resume_connection
from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.errors import BadInput
from mspacbot.evaluation.contest import Contest
from mspacbot.evaluation.players import choose_player
from mspacbot.evolution.folder import SETTINGS, defining_settings, is_run, read_settings
from mspacbot.evolution.report import Checkpoint, CurvePoint, checkpoints_of, curve_point
from mspacbot.evolution.run import Progress
from mspacbot.evolution.store import StoredRun
from mspacbot.options.commands import CHECKPOINTS, CompareOptions


class Measured(NamedTuple):
    """The games that a checkpoint has played, in the order of their seeds."""

    tuning_games: int
    fitnesses: list[float]
    scores: list[int]


class Group(NamedTuple):
    """The curves of runs that differ only in their seed."""

    label: str
    curves: list[list[CurvePoint]]
    mean_curve: list[CurvePoint]


def read_run(folder: Path, agents: list[AgentKind], measures: str | None) -> StoredRun:
    """Open a run for reading. It may need one of `agents`, the Python agents that the user has named."""
    if not is_run(folder):
        raise BadInput(f"{folder} is not a run: it has no {SETTINGS}. Give folders that `evolve` made.")
    settings = read_settings(folder)
    named = [each for each in agents if same_agent(each.name, settings.agent)]
    # Two agents in different folders may have one name.
    named.sort(key=lambda each: (each.checksum != settings.agent_code, each.name != settings.agent))
    refuse_unnamed(settings.measures, measures, folder)
    agent = named[0] if named else stored_agent(settings.agent, folder, settings.rules)
    return StoredRun(folder, agent.with_measures(measures))


def checkpoints_for(run: StoredRun, options: CompareOptions, game: ConnectionSettings) -> list[Checkpoint]:
    """The last checkpoint is the result as `--params RUN` plays it, with whatever its user has edited."""
    *earlier, last = checkpoints_of(run, CHECKPOINTS if options.checkpoints is None else options.checkpoints)
    if run.generation and (run.folder / BEST).exists():
        agent, folder = None if run.agent.rules else run.agent, str(run.folder.absolute())
        last = last._replace(player=choose_player(agent, folder, game, run.agent.measures))
    return [*earlier, last] if options.plot else [last]


def common_game(options: CompareOptions, runs: list[StoredRun]) -> ConnectionSettings:
    """Return the game to compare the runs in. Their settings must agree wherever the options say nothing."""
    names_a_game = options.emulator or options.program
    names = ["fitness", "frames", *(() if names_a_game else ("emulator", "program", "edition", "rom"))]
    first, stored = defining_settings(runs[0].settings), runs[0].settings.final_game
    for run, name in itertools.product(runs, [*names, "sticky", "delay", "ghosts", "level", "speed"]):
        if getattr(options, name) is None and defining_settings(run.settings)[name] != first[name]:
            raise BadInput(f"{runs[0].folder} and {run.folder} differ in --{name}. Give that option.")
    if len({run.settings.connection.simulation for run in runs}) > 1:
        if not names_a_game:
            raise BadInput(
                "These runs were tuned under different settings of the simulation. "
                f"Give --emulator {stored.emulator} to compare them under the present ones."
            )
        stored = msgspec.structs.replace(stored, simulation=None)
    return resume_connection(options, stored)


def measure(
    runs: Sequence[list[Checkpoint]], contest: Contest, seeds: list[int], fitness: str, progress: Progress
) -> list[list[Measured]]:
    """Play each run's checkpoints on the seeds. A player that several checkpoints share plays once."""
    every = [each.player for checkpoints in runs for each in checkpoints]
    players = [each for index, each in enumerate(every) if every.index(each) == index]
    results = contest.play(players, seeds, progress)

    def measured(point: Checkpoint) -> Measured:
        games = results[players.index(point.player)]
        return Measured(point.games, [getattr(g, fitness) for g in games], [g.score for g in games])

    return [[*map(measured, checkpoints)] for checkpoints in runs]


def _mean_point(repeats: Sequence[Measured]) -> CurvePoint:
    by_seed = zip(*(each.fitnesses for each in repeats), strict=True)
    return curve_point(round(fmean(each.tuning_games for each in repeats)), [*map(fmean, by_seed)])


def _label(settings: dict[str, Any], differing: list[str], run: StoredRun) -> str:
    words = [run.settings.method]
    for name in differing:
        is_long = name in ("params", "tune")
        words.append(f"{name} as in {run.folder.resolve().name}" if is_long else f"{name} {settings[name]}")
    return ", ".join(words)


def group_repeats(runs: Sequence[StoredRun], curves: Sequence[list[Measured]]) -> list[Group]:
    """Group the runs that differ only in their seed. A label names what sets its group apart."""
    members: dict[str, list[int]] = {}
    settings = [defining_settings(run.settings) | {"seed": None} for run in runs]
    for index, each in enumerate(settings):
        members.setdefault(repr(each), []).append(index)
    groups = []
    for indices in members.values():
        own = settings[indices[0]]
        rivals = [each for each in settings if each["optimiser"] == own["optimiser"]]
        others = {name: settings if name == "agent" else rivals for name in own}
        differing = [name for name in own if any(each[name] != own[name] for each in others[name])]
        repeats = [curves[index] for index in indices]
        singles = [[_mean_point([each]) for each in curve] for curve in repeats]
        mean_curve = [_mean_point(each) for each in zip(*repeats, strict=True)]
        groups.append(Group(_label(own, differing, runs[indices[0]]), singles, mean_curve))
    return groups
