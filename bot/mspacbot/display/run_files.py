"""The tables and pictures that a run leaves in its folder."""

from collections.abc import Iterator
from contextlib import suppress

import msgspec

from mspacbot.display import plots, rule_plots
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


def write_run_files(run: StoredRun, suffix: str = "png") -> None:
    if not run.generation:
        return
    folder, agent, report = run.folder, run.agent, None
    games = sorted(msgspec.structs.astuple(entry)[:-1] for entry in run.games.lines)
    if games:
        write_table(folder / GAMES_TABLE, Entry.__struct_fields__[:-1], games)
    header = ["generation", "candidate", "games", "fitness", *run.start, "mean_score"]
    write_table(folder / CANDIDATES_TABLE, header, _candidates(run))
    with suppress(BadInput):  # there may be none yet
        report = read_struct(folder / REPORT, "report", VERSION, Report)
    figures = {"learning-curve": plots.learning_curve(run, report)}
    if rules := run.player(run.state.last).rules_in(run.settings.connection.edition):
        before = None if run.settings.discover else rules.with_values(run.start)
        figures["memberships"] = rule_plots.terms(rules, before)
    elif agent.memberships:
        after, start = (rule_plots.ramps_as_terms(agent.memberships, each) for each in (run.best, run.start))
        figures["memberships"] = rule_plots.terms(after, start)
    if not run.settings.discover:
        figures["parameter-paths"] = plots.parameter_paths(run)
        name = "probabilities" if agent.space.groups else "parameters"
        figures[name] = plots.before_and_after(agent, run.start, run.best)
    for name, figure in figures.items():
        plots.save(figure, folder / f"{name}.{suffix}")
