"""The pictures and the table that a run leaves in its folder."""

import csv
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import matplotlib
import msgspec
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mspacbot.agents.fuzzy import Ramp
from mspacbot.agents.kinds import AgentKind
from mspacbot.agents.parameters import Params
from mspacbot.evolution.journal import GAMES, Entry, Journal, RunSettings
from mspacbot.evolution.run import Generation

BEFORE, AFTER = "#8a8a8a", "#1f5fbf"


def draw_learning_curve(axes: Axes, history: Sequence[Generation], settings: RunSettings) -> None:
    numbers = [generation.generation for generation in history]
    size = 12 if len(history) < 100 else 4
    axes.scatter(
        numbers, [each.most for each in history], size, "#d9822b", marker=".", label="best candidate"
    )
    axes.scatter(
        numbers,
        [each.least for each in history],
        size,
        BEFORE,
        marker="x",
        linewidths=0.5,
        label="worst candidate",
    )
    line = "survivor" if settings.optimiser == "es" else "population's mean"
    axes.plot(numbers, [each.fitness for each in history], color=AFTER, linewidth=1.2, label=line)
    axes.set(
        xlabel="generation",
        ylabel=f"fitness: {settings.fitness}, mean of {settings.games} games",
        ylim=(0, None),
    )
    axes.locator_params(axis="x", integer=True)
    axes.legend(loc="best")


def _memberships(kind: AgentKind, before: Params, after: Params) -> Figure:
    figure = Figure((4 * len(kind.memberships), 3.2), layout="constrained")
    for axes, shape in zip(
        figure.subplots(1, len(kind.memberships), squeeze=False)[0], kind.memberships, strict=True
    ):
        first, second = shape.ends
        xs = np.linspace(min(0, before[first], after[first]), 1.25 * max(before[second], after[second]), 400)
        for label, params, colour, style in (("before", before, BEFORE, "--"), ("after", after, AFTER, "-")):
            ramp = Ramp(params[first], params[second])
            grade = ramp.rising if shape.rising else ramp.falling
            axes.plot(
                xs,
                [grade(x) for x in xs],
                style,
                color=colour,
                label=f"{label}: {ramp.x1:.1f}, {ramp.x2:.1f}",
            )
        axes.set(title=shape.rule, xlabel=shape.measure, ylabel="membership")
        axes.legend()
    return figure


def _bars(kind: AgentKind, before: Params, after: Params) -> Figure:
    """Each parameter within its own range, since their units differ."""
    parameters = kind.space.parameters

    def shares(params: Params) -> list[float]:
        return [(params[each.name] - each.least) / (each.most - each.least) for each in parameters]

    figure = Figure((9, 1.3 + 0.2 * len(parameters)), layout="constrained")
    axes, rows = figure.subplots(), range(len(parameters))
    axes.barh(rows, shares(after), color=AFTER, label="after")
    axes.scatter(shares(before), rows, 90, "black", marker="|", label="before", clip_on=False, zorder=3)
    axes.set_yticks(
        rows, [f"{name}: {before[name]:.3g} to {after[name]:.3g}" for name in kind.space.names], fontsize=8
    )
    axes.set(xlabel="share of the parameter's range", xlim=(0, 1), ylim=(len(parameters) - 0.4, -0.6))
    figure.legend(loc="outside upper center", ncols=2)
    return figure


@matplotlib.rc_context({"text.parse_math": False})  # names are the user's own text
def write_summaries(
    folder: Path, settings: RunSettings, kind: AgentKind, history: Sequence[Generation], best: Params
) -> None:
    with (folder / "games.csv").open("w", newline="") as file, closing(Journal(folder / GAMES)) as games:
        table = csv.writer(file)
        table.writerow(Entry.__struct_fields__)
        table.writerows(sorted(map(msgspec.structs.astuple, games.entries())))
    if not history:
        return
    figure = Figure((8, 4.5), layout="constrained")
    draw_learning_curve(figure.subplots(), history, settings)
    figure.suptitle(f"{settings.agent}, tuned by {settings.optimiser}")
    figure.savefig(folder / "learning-curve.png")
    if kind.memberships:
        _memberships(kind, settings.params, best).savefig(folder / "memberships.png")
    _bars(kind, settings.params, best).savefig(
        folder / ("probabilities.png" if kind.space.groups else "parameters.png")
    )
