"""Pictures of a rule base: its terms, its control surface, and its votes over time."""

import math
from collections.abc import Mapping, Sequence
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from mspacbot.display.plots import with_margins
from mspacbot.fuzzy.engine import Engine, Floats, degree_of
from mspacbot.fuzzy.rules import Param, RuleBase, Term
from mspacbot.fuzzy.votes import Membership
from mspacbot.maze.measures import MEASURES

_GRID, _MOST_SURFACES, _MOST_PANELS = 50, 12, 120
_MOST_COLUMNS = 1200  # of the picture of votes


def _unit(rules: RuleBase, variable: str) -> str:
    is_measure = variable in MEASURES and not rules.own_measures
    return "output" if variable in rules.outputs else MEASURES[variable].unit if is_measure else ""


def terms(rules: RuleBase, before: RuleBase | None = None) -> Figure:
    """Draw a panel for each measure and output. The terms of `before` are dashed; formulas are left out."""
    variables = list(dict.fromkeys(term.measure for term in rules.terms.values() if not term.formula))
    columns = min(len(variables), 4) or 1
    rows = math.ceil(min(len(variables), _MOST_PANELS) / columns) or 1
    figure = with_margins((3.4 * columns + 0.6, 2.4 * rows + 0.5), left=0.7, top=0.35)
    figure.subplots_adjust(hspace=0.55, wspace=0.25)
    bases = [(rules, "-"), *([(before, "--")] if before else [])]
    for index, variable in enumerate(variables[:_MOST_PANELS], 1):
        axes = figure.add_subplot(rows, columns, index)
        drawn = [
            (term, base.values, style, f"C{number}")
            for base, style in bases
            for number, term in enumerate(base.terms_of(variable))
            if not term.formula
        ]
        ends = [x for base, _ in bases for x in base.extent(variable, base.values)]
        corners = [x for term, values, *_ in drawn if not term.curve for x in term.points(values)[0]]
        margin = (max(ends) - min(ends)) / 5
        xs = np.union1d(corners, np.linspace(min(ends) - margin, max(ends) + margin, 300))
        for term, values, style, colour in drawn:
            label = (term.spelling or term.name) + ", before" * (style == "--")
            axes.plot(xs, degree_of(term, values, xs), style, color=colour, label=label)
        axes.set(title=rules.shown(variable), xlabel=_unit(rules, variable), ylim=(-0.05, 1.05))
        axes.set_xlim(min(ends) - margin, max(ends) + margin)
        axes.legend(fontsize=8)
    figure.supylabel("degree", fontsize=10)
    return figure


def ramps_as_terms(memberships: Sequence[Membership], params: Mapping[str, float]) -> RuleBase:
    """Return the ramps that a Python agent declares, as terms that `terms` can draw."""
    ends = (Param(name=name, value=params[name]) for each in memberships for name in each.ends)
    ramps = (
        Term(measure=each.measure, name=each.rule, xs=each.ends, degrees=(not each.rising, each.rising))
        for each in memberships
    )
    return RuleBase((*ends, *ramps))


def shown_range(rules: RuleBase, name: str) -> tuple[float, float]:
    """Return the stretch of an input's terms, without values that a built-in measure cannot have."""
    least, most = rules.extent(name, rules.values)
    is_never_negative = not rules.own_measures and MEASURES[name].least == 0 < most
    return max(least, 0) if is_never_negative else least, most


def surface(engine: Engine, row: Floats, inputs: Mapping[str, int], note: str) -> Figure:
    """Draw each output over two inputs, given with their columns. `row` holds the other inputs' values."""
    base = engine.base
    grids = np.meshgrid(*(np.linspace(*shown_range(base, name), _GRID) for name in inputs))
    rows = np.tile(row, (_GRID**2, 1))
    rows[:, list(inputs.values())] = np.column_stack([grid.ravel() for grid in grids])
    outputs = engine.outputs_at(rows)
    varying = [name for name, values in outputs.items() if len(np.unique(values)) > 1] or [*outputs][:1]
    columns = min(len(varying), 3)
    lines = math.ceil(min(len(varying), _MOST_SURFACES) / columns)
    figure = Figure((5.6 * columns, 4.8 * lines + 0.6))
    for index, name in enumerate(varying[:_MOST_SURFACES], 1):
        axes: Any = figure.add_subplot(lines, columns, index, projection="3d")
        if np.isfinite(outputs[name]).any():
            axes.plot_surface(*grids, outputs[name].reshape(_GRID, _GRID), cmap="viridis", linewidth=0)
        across, along = map(base.shown, inputs)
        axes.set(title=name, xlabel=across, ylabel=along)
    figure.supxlabel(fill(note, 80 * columns, max_lines=3), fontsize=8)
    return figure


def votes_over_time(votes: Mapping[str, Mapping[int, float]], frames: range, deaths: Sequence[int]) -> Figure:
    """Draw a row for each rule, from its votes by frame. Each row is scaled to its own strongest vote."""
    width = math.ceil(len(frames) / _MOST_COLUMNS)
    picture, labels = np.zeros((len(votes), math.ceil(len(frames) / width) * width)), []
    for row, (rule, by_frame) in zip(picture, votes.items(), strict=True):
        row[[frame - frames.start for frame in by_frame]] = list(by_frame.values())
        labels.append(f"{rule} (up to {np.abs(row).max():.3g})")
        row /= np.abs(row).max() or 1
    left = 0.4 + 0.07 * max(map(len, labels))
    figure = with_margins((left + 9, 1.6 + 0.22 * len(votes)), left, top=0.6)
    axes, extent = figure.subplots(), (frames.start, frames.start + picture.shape[1], len(votes) - 0.5, -0.5)
    means = picture.reshape(len(votes), -1, width).mean(axis=2)
    axes.imshow(means, "RdBu", vmin=-1, vmax=1, aspect="auto", interpolation="nearest", extent=extent)
    for frame in deaths:
        axes.axvline(frame, color="black", linestyle="--", linewidth=1)
    axes.set_yticks(range(len(votes)), labels, fontsize=8)
    axes.set_xlabel("frame")
    title = "Each rule's strongest vote: blue is for a way, and red against. A dashed line is a death."
    axes.set_title(title, fontsize=10)
    return figure
