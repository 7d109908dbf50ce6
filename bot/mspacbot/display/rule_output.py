"""What `rules` prints and draws: the measures, and a rule base at given inputs."""

import inspect
import math
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from rich.table import Column, Table

from mspacbot.agents.own_measures import load_measures
from mspacbot.display.output import print_json, printable, say
from mspacbot.errors import BadInput
from mspacbot.fuzzy.engine import Engine, Floats
from mspacbot.maze.measures import (
    BY_COLOUR,
    BY_WAY,
    EACH_GHOST,
    FAR,
    FOR_ALL_WAYS,
    MEASURES,
    OF_THE_SEARCH,
    PLAIN,
    SETTINGS,
)
from mspacbot.options import refuse
from mspacbot.options.commands import RulesOptions
from mspacbot.spelling import suggest

_ABOUT_MEASURES = (
    "A way is a direction that is open to her. A step is 1 or 2 pixels, and she makes about 0.7 a frame. "
    "A distance is that of a walk which sets out that way and never turns back, "
    "or 30,000 if there is no such thing. Prey is an edible ghost, and a pill is a power pellet."
)


def list_measures(options: RulesOptions) -> None:
    own = load_measures(options.measures or None)
    meanings = {
        name: (inspect.getdoc(function) or "").partition("\n")[0]
        for name, function in (own.functions if own else {}).items()
        if function.__module__.partition(".")[0] not in ("mspacbot", *sys.stdlib_module_names)
    }
    if options.json:
        for each in (*PLAIN, EACH_GHOST, *OF_THE_SEARCH):
            print_json(each._asdict())
        for name, meaning in meanings.items():
            print_json({"name": name, "meaning": meaning})
        return
    say(_ABOUT_MEASURES)
    for title, measures in (
        ("Measure of one way", (*BY_WAY, *BY_COLOUR, EACH_GHOST)),
        ("Measure for all ways", FOR_ALL_WAYS),
        ("Measure of the search", OF_THE_SEARCH),
    ):
        rows = ((each.name, each.unit, f"{each.least} to {each.most}", each.meaning) for each in measures)
        _say_table((title, "Unit", "Range", "Meaning"), rows)
    settings = ((s.name, str(s.default), f"{s.least} to {s.most}", s.meaning) for s in SETTINGS.values())
    _say_table(("Setting, for PARAM", "Default", "Range", "Meaning"), settings)
    if own:
        _say_table(("Measure of your own", "Meaning"), meanings.items())


def _say_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(*header)
    for row in rows:
        table.add_row(*map(printable, row))
    say(table)


def _input_columns(engine: Engine) -> dict[str, int | None]:
    """Return each input's column, by its name. One that no rule reads has none."""
    base = engine.base
    columns: dict[str, int | None] = dict.fromkeys([*base.inputs, *(measure for measure, _ in base.terms)])
    for name in base.measures:
        columns |= {engine.columns[column]: column for column in base.columns_of(name)}
        columns[name] = base.columns_of(name)[0]
    return {name: column for name, column in columns.items() if name not in base.outputs}


def _column(engine: Engine, name: str, option: str) -> int | None:
    columns, name = _input_columns(engine), name.strip()
    if name.lower() not in columns and name.lower() not in MEASURES:
        read = ", ".join(map(engine.base.shown, engine.base.measures))
        hint = suggest(name, columns) or f" They read: {read}."
        raise BadInput(f"{option}: the rules have no input {name!r:.60}.{hint}")
    return columns.get(name.lower())


def _row_at(engine: Engine, settings: list[str]) -> Floats:
    """Return a row of measures from --at, in which those that were not given are not numbers."""
    row = np.full(len(engine.columns), math.nan)
    for setting in (each for given in settings for each in re.split(r",\s*(?=[^,=]+=)", given)):
        name, _, text = setting.partition("=")
        try:
            value = float(text.lower().replace("none", str(FAR)))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise BadInput(f"--at takes NAME=VALUE with a number, as in ghost=12.5, and not {setting!r:.60}.")
        if (column := _column(engine, name, "--at")) is not None:
            if not math.isnan(row[column]):
                raise BadInput(f"--at gives {name:.60} twice. Leave one out.")
            row[column] = value
    ghosts = engine.base.columns_of(EACH_GHOST.name)
    row[ghosts[1:]] = np.nan_to_num(row[ghosts[1:]], nan=FAR)  # Ghosts that are not named are absent.
    return row


def _not_given(engine: Engine, row: Floats) -> list[str]:
    return [name for name in engine.base.measures if math.isnan(row[engine.base.columns_of(name)[0]])]


def print_evaluation(engine: Engine, settings: list[str], as_json: bool) -> None:
    row = _row_at(engine, settings)
    if missing := _not_given(engine, row):
        more = " ".join(f"{engine.base.shown(name)}=0" for name in missing)
        raise BadInput(f"--at needs a value for each input. Add yours for these: {more}")
    outputs = {name: float(values[0]) for name, values in engine.outputs_at(row[np.newaxis]).items()}
    strengths = engine.strengths_at(row)
    if as_json:
        print_json({"outputs": outputs, "rules": strengths})
        return
    table = Table("Rule", Column("Strength", justify="right"))
    for name, strength in strengths.items():
        table.add_row(f"{name}: {engine.texts[name]}", f"{strength:.4g}")
    say(table)
    for name, value in outputs.items():
        silent = f"{name} has no value, because no rule that sets it has fired."
        say(silent if math.isnan(value) else f"{name} = {value:z.6g}")


def plot_rules(engine: Engine, options: RulesOptions, path: Path) -> None:
    from mspacbot.display import plots, rule_plots  # matplotlib is slow to import

    if options.surface is None:
        refuse("goes with --plot only for a --surface", at=options.at)
        plots.save(rule_plots.terms(engine.base), path)
        return
    base, row, inputs = engine.base, _row_at(engine, options.at or []), {}
    for name in options.surface.split(","):
        if _column(engine, name, "--surface") is None or name.strip().lower() not in base.measures:
            names = ", ".join(map(base.shown, base.measures))
            raise BadInput(f"--surface: no rule reads {name:.60}. They read: {names}.")
        inputs[name.strip().lower()] = base.columns_of(name.strip().lower())[0]
    if len(inputs) != 2:
        raise BadInput("--surface takes two different inputs, as in: --surface ghost,food")
    for name in _not_given(engine, row):
        row[base.columns_of(name)[0]] = sum(rule_plots.shown_range(base, name)) / 2
    held = (name for name in base.measures if name not in inputs)
    others = [f"{base.shown(name)} = {row[base.columns_of(name)[0]]:g}" for name in held]
    plots.save(rule_plots.surface(engine, row, inputs, f"With {', '.join(others)}" * bool(others)), path)
