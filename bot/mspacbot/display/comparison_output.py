"""What `compare` prints and writes: a row for each run."""

from typing import Any

from rich.table import Table

from mspacbot.display.output import print_json, printable, say
from mspacbot.display.tables import write_table
from mspacbot.evaluation.statistics import summarise, summarise_gain
from mspacbot.evaluation.wording import with_interval
from mspacbot.evolution.comparing import (
    Measured,
)
from mspacbot.evolution.store import StoredRun
from mspacbot.options.commands import CompareOptions


def print_comparison(
    runs: list[StoredRun], results: list[Measured], fitness: str, simulated: bool, options: CompareOptions
) -> None:
    lines = []
    means = [f"Mean {'simulated ' * simulated}{name}" for name in dict.fromkeys([fitness, "score"])]
    table = Table("Run", "Optimiser", "Tuning games", "Fresh games", *means, "Less the first")
    for run, result in zip(runs, results, strict=True):
        summary, score, games = summarise(result.fitnesses), summarise(result.scores), len(result.fitnesses)
        lead = summarise_gain(results[0].fitnesses, result.fitnesses)
        shown = [*{fitness: summary, "score": score}.values(), *[lead] * (result is not results[0])]
        name, method, tuning = printable(str(run.folder)), run.settings.method, result.tuning_games
        table.add_row(name, method, f"{tuning:,}", f"{games:,}", *map(with_interval, shown))
        line: dict[str, Any] = {"run": name, "optimiser": method, "tuning_games": tuning, "games": games}
        line |= {"fitness": summary.mean, "ci95": summary.ci95, "score": score.mean, "score_ci95": score.ci95}
        lines.append(line | {"difference": lead.mean, "difference_ci95": lead.ci95, "simulated": simulated})
        if options.json:
            print_json(lines[-1] | {"fitnesses": result.fitnesses})
    if not options.json:
        say(table)
    if options.table:
        rows = [dict(pair for item in line.items() for pair in _columns(*item)) for line in lines]
        write_table(options.table, [*rows[0]], ([*row.values()] for row in rows))


def _columns(name: str, value: Any) -> list[tuple[str, object]]:
    """Return the CSV columns of a value. An interval has two."""
    if not name.endswith("ci95"):
        return [(name, value)]
    return list(zip((f"{name}_low", f"{name}_high"), value or (None, None), strict=True))
