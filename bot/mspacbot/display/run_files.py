"""The tables and pictures that a run leaves in its folder."""

from collections.abc import Iterator
from contextlib import suppress

import msgspec

from mspacbot.display import plots
from mspacbot.display.tables import write_table
from mspacbot.errors import BadInput
from mspacbot.evolution.folder import CANDIDATES_TABLE, GAMES_TABLE, REPORT, VERSION
from mspacbot.evolution.journal import Entry
from mspacbot.evolution.report import Report
from mspacbot.evolution.store import StoredRun
from mspacbot.files.jsonfile import read_struct


def _candidates(run: StoredRun) -> Iterator[list[object]]:
    for generation in run.history:
        for each in generation.candidates:
            params = run.start | dict.fromkeys(generation.tuned) | generation.params_of(each)
            values = (params[name] for name in run.start)
            yield [generation.generation, each.candidate, each.games, each.fitness, *values, each.score]


def write_run_files(run: StoredRun) -> None:
    if not run.generation:
        return
    folder, agent, report = run.folder, run.agent, None
    games = sorted(msgspec.structs.astuple(entry)[:-1] for entry in run.games.lines)
    write_table(folder / GAMES_TABLE, Entry.__struct_fields__[:-1], games)
    write_table(
        folder / CANDIDATES_TABLE,
        ["generation", "candidate", "games", "fitness", *run.start, "mean_score"],
        _candidates(run),
    )
    with suppress(BadInput):  # there may be none yet
        report = read_struct(folder / REPORT, "report", VERSION, Report)
    plots.save(plots.learning_curve(run, report), folder / "learning-curve.png")
    plots.save(plots.parameter_paths(run), folder / "parameter-paths.png")
    if agent.rules:
        figure = plots.terms(agent.rules.with_values(run.best), agent.rules.with_values(run.start))
        plots.save(figure, folder / "memberships.png")
    elif agent.memberships:
        plots.save(plots.memberships(agent, run.start, run.best), folder / "memberships.png")
    name = "probabilities.png" if agent.space.groups else "parameters.png"
    plots.save(plots.before_and_after(agent, run.start, run.best), folder / name)
