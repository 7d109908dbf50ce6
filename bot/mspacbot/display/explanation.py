"""Explain one decision, from the measures through the degrees to the votes."""

import math

from rich.table import Column, Table

from mspacbot.maze.measures import FAR
from mspacbot.model import Decision

Ways = dict[str, dict[str, dict[str, float]]]


def ways_of(decision: Decision) -> Ways:
    """Return each open way's `measures`, `degrees`, any `outputs`, and the votes of the `rules`."""
    workings = decision.workings
    return {
        way.name: (workings.explain(way.direction) if workings else {"measures": {}, "degrees": {}})
        | {"rules": {rule: votes[way.direction] for rule, votes in decision.strengths.items()}}
        for way in decision.ways
    }


def _figure(value: float) -> str:
    """Format a number. A measure of something that is absent is shown as "none" or "lowest"."""
    if value == FAR or math.isnan(value):
        return "none"
    return "lowest" if value == -FAR else f"{value:z.4f}".rstrip("0").rstrip(".")


def explanation_table(decision: Decision) -> Table:
    ways, texts = ways_of(decision), decision.workings.texts if decision.workings else {}
    table = Table("", *(Column(name, justify="right") for name in ways))
    for part, names in next(iter(ways.values())).items():
        table.add_row("Votes" if part == "rules" else part.capitalize(), style="bold")
        for name in names:
            label = f"{name}: {texts[name]}" if part == "rules" and name in texts else name
            table.add_row(label, *(_figure(way[part][name]) for way in ways.values()))
        table.add_section()
    table.add_row("Sum", *(_figure(sum(way["rules"].values())) for way in ways.values()), style="bold")
    return table
