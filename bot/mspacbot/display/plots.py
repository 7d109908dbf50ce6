"""Pictures of what evolution did."""

import math
from collections.abc import Sequence
from pathlib import Path
from textwrap import fill

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mspacbot.agents.kinds import AgentKind
from mspacbot.agents.parameters import Params
from mspacbot.evaluation.wording import counted
from mspacbot.evolution.comparing import Group
from mspacbot.evolution.report import CurvePoint, Report
from mspacbot.evolution.store import StoredRun
from mspacbot.files.writing import replacing

BEFORE, AFTER, FAINT = "#6b6b6b", "#1f5fbf", "#c4c4c4"
_MOST_PATHS, _MOST_POINTS = 12, 3000
_LABEL_WIDTH = 90  # characters

matplotlib.rcParams["text.parse_math"] = False  # names are the user's own text, dollar signs and all
matplotlib.rcParams["pdf.fonttype"] = 42  # TrueType, as publishers refuse Type 3


def save(figure: Figure, path: Path) -> None:
    with replacing(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower())


def with_margins(size: tuple[float, float], left: float, top: float) -> Figure:
    """Return a figure with margins in inches, because an automatic layout takes seconds over many labels."""
    figure, (width, height) = Figure(size), size
    figure.subplots_adjust(left / width, 0.65 / height, 1 - 0.25 / width, 1 - top / height)
    return figure


def _draw_curve(axes: Axes, curve: Sequence[CurvePoint], colour: str, label: str) -> None:
    games = [point.games for point in curve]
    axes.plot(games, [point.mean for point in curve], "o-", color=colour, markersize=4, label=label)
    if intervals := [point.ci95 for point in curve if point.ci95]:
        lows, highs = zip(*intervals, strict=True)
        axes.fill_between(games, lows, highs, color=colour, alpha=0.15, linewidth=0)


def _curve_figure(height: float, fitness: str) -> tuple[Figure, Axes]:
    """Return an empty plot of fitness against tuning games, whose scale will include 0."""
    figure = Figure((8, height), layout="constrained")
    axes = figure.add_subplot(xlabel="tuning games played", ylabel=f"fitness: mean {fitness}")
    axes.update_datalim([(0, 0)], updatex=False)
    return figure, axes


def learning_curve(run: StoredRun, report: Report | None) -> Figure:
    settings, title = run.settings, "The result has not been checked on held-out seeds."
    figure, axes = _curve_figure(4.8, settings.fitness)
    games, fitnesses = [each.games for each in run.history], [each.fitness or 0 for each in run.history]
    label = f"in tuning{', simulated' * settings.connection.simulated}, on changing seeds"
    axes.plot(games, fitnesses, ".", color=FAINT, label=label)
    if report and report.curve:
        start = "Handa's rules" if report.discovered else "the start"
        notes = ", simulated" * report.simulated + ", with its 95% interval" * (report.games > 1)
        axes.axhline(report.start.mean, color=BEFORE, linestyle="--", label=f"{start}, on the same seeds")
        _draw_curve(axes, report.curve, AFTER, f"the result so far, on held-out seeds{notes}")
        title = report.verdict if report.generation == run.generation else title
    axes.set_title(title, fontsize=10)
    tuned = f"{settings.agent}, tuned by {settings.optimiser}"
    figure.suptitle("Discovered rules" if settings.discover else tuned)
    figure.legend(loc="outside lower center", fontsize=9)
    return figure


def comparison(groups: Sequence[Group], fitness: str, games: int) -> Figure:
    figure, axes = _curve_figure(4.6 + 0.2 * len(groups), fitness)
    for index, group in enumerate(groups):
        for curve in group.curves if len(group.curves) > 1 else ():
            xs, ys = [each.games for each in curve], [each.mean for each in curve]
            axes.plot(xs, ys, color=f"C{index}", linewidth=0.6, alpha=0.6)
        label = fill(f"{group.label} ({counted(len(group.curves), 'run')})", _LABEL_WIDTH)
        _draw_curve(axes, group.mean_curve, f"C{index}", label)
    key = "Thin lines are single runs; bands are 95% intervals over the seeds."
    axes.set_title(f"On the same {counted(games, 'fresh seed')}. {key}", fontsize=9)
    figure.legend(loc="outside lower center", fontsize=9)
    return figure


def parameter_paths(run: StoredRun) -> Figure:
    """Draw each parameter against the games played. If there are many, draw those that moved furthest."""
    steps = dict(zip(run.agent.space.names, run.agent.space.steps, strict=True))
    tuned, history = run.state.space.names, run.history
    furthest = sorted(tuned, key=lambda name: -abs(run.best[name] - run.start[name]) / steps[name])
    names = [name for name in tuned if name in furthest[:_MOST_PATHS]]
    tried = [(each.games, each.params_of(candidate)) for each in history for candidate in each.candidates]
    tried = tried[:: len(tried) // _MOST_POINTS + 1]
    results = [(0, run.start), *((each.games, each.best) for each in history if each.best)]
    columns = min(len(names), 3)
    rows = math.ceil(len(names) / columns)
    figure = with_margins((max(3.6 * columns, 6), 0.9 + 1.9 * rows), left=0.7, top=0.75)
    figure.subplots_adjust(hspace=0.5, wspace=0.25)
    for index, name in enumerate(names):
        axes = figure.add_subplot(rows, columns, index + 1)
        values = [params.get(name, math.nan) for _, params in tried]
        axes.plot([games for games, _ in tried], values, ".", color=FAINT, markersize=3)
        path = [params.get(name, math.nan) for _, params in results]
        axes.step([games for games, _ in results], path, where="post", color=AFTER)
        axes.set_title(name, fontsize=8)
    figure.supxlabel("tuning games played", fontsize=10)
    figure.legend(axes.lines, ("candidates", "the result so far"), loc="upper center", ncols=2)
    return figure


def before_and_after(kind: AgentKind, before: Params, after: Params) -> Figure:
    """Draw each parameter before and after, as a share of its own range, since their units differ."""
    parameters = kind.space.parameters

    def shares(params: Params) -> list[float]:
        return [(params[each.name] - each.least) / (each.most - each.least) for each in parameters]

    left = 1.4 + 0.068 * max(map(len, kind.space.names))
    figure = with_margins((left + 5, 1.3 + 0.2 * len(parameters)), left, top=0.5)
    axes, rows = figure.subplots(), range(len(parameters))
    axes.barh(rows, shares(after), color=AFTER, label="after")
    axes.scatter(shares(before), rows, 90, "black", marker="|", label="before", clip_on=False, zorder=3)
    labels = [f"{name}: {before[name]:.3g} to {after[name]:.3g}" for name in kind.space.names]
    axes.set_yticks(rows, labels, fontsize=8)
    axes.set(xlabel="share of the parameter's range", xlim=(0, 1), ylim=(len(parameters) - 0.4, -0.6))
    figure.legend(loc="upper center", ncols=2)
    return figure
