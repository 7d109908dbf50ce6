"""The pictures and the table that a run leaves in its folder."""

import csv
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import msgspec
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mspacbot.agents import AgentKind, find_agent
from mspacbot.agents.fuzzy import Ramp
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
        first, second = f"{shape.prefix}_x1", f"{shape.prefix}_x2"
        xs = np.linspace(0, 1.25 * max(before[second], after[second]), 400)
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


def _bars(before: Params, after: Params) -> Figure:
    """For an agent with probabilities in place of membership functions."""
    names = [name for name in before if name != "p1"]
    figure = Figure((8, 1 + 0.17 * len(names)), layout="constrained")
    axes = figure.subplots()
    axes.barh(names, [after[name] for name in names], color=AFTER, label=f"after (p1 = {after['p1']:.1f})")
    axes.scatter(
        [before[name] for name in names],
        names,
        14,
        "black",
        marker="|",
        label=f"before (p1 = {before['p1']:.1f})",
    )
    axes.set(xlabel="probability", xlim=(0, 1), ylim=(len(names), -1))
    axes.tick_params(axis="y", labelsize=7)
    figure.legend(loc="outside upper center", ncols=2)
    return figure


def write_summaries(folder: Path, settings: RunSettings, history: Sequence[Generation], best: Params) -> None:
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
    kind = find_agent(settings.agent)
    if kind.memberships:
        _memberships(kind, settings.params, best).savefig(folder / "memberships.png")
    else:
        _bars(settings.params, best).savefig(folder / "probabilities.png")
