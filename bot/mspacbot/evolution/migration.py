"""Rebuild the history of a run of version 1 or 2, which stored none."""

import csv
import statistics
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import msgspec

from mspacbot.agents.parameters import Params
from mspacbot.agents.run_result import BEST, PARAMS_VERSION
from mspacbot.errors import BadInput
from mspacbot.evolution.folder import CANDIDATES_TABLE, RunSettings
from mspacbot.evolution.journal import Count, Entry
from mspacbot.evolution.state import Candidate, Generation
from mspacbot.files.jsonfile import read_struct


class _Result(msgspec.Struct, kw_only=True):
    generation: Count | None = None
    fitness: float | None = None
    params: Params


def _candidates_values(folder: Path, names: list[str]) -> dict[tuple[int, int], list[float]]:
    """Read the values by generation and candidate. A run can go on without them, so errors give none."""
    with suppress(OSError, ValueError, KeyError, TypeError, csv.Error):
        rows = csv.DictReader((folder / CANDIDATES_TABLE).read_text("utf-8-sig").splitlines())
        return {
            (int(row["generation"]), int(row["candidate"])): [float(row[name]) for name in names]
            for row in rows
        }
    return {}


def _means(games: list[Entry]) -> tuple[float, float]:
    return statistics.fmean(game.fitness for game in games), statistics.fmean(game.score for game in games)


def rebuild_history(folder: Path, settings: RunSettings, games: list[Entry]) -> list[Generation]:
    """Return the generations, from the games and best.json. The last one holds the run's result."""
    played: dict[int, dict[int, list[Entry]]] = defaultdict(lambda: defaultdict(list))
    for game in games:
        played[game.generation][game.candidate].append(game)
    if not (folder / BEST).exists():
        if len(played) > 1:
            raise BadInput(f"The run in {folder} has lost its result, {BEST}. Put it back, or begin anew.")
        return []
    result = read_struct(folder / BEST, "run's result", PARAMS_VERSION, _Result)
    last = max(played, default=0) if result.generation is None else result.generation
    tuned = list(settings.tune or ())
    values, history, total = _candidates_values(folder, tuned), [], 0
    for number in sorted(each for each in {*played, last} if 0 < each <= last):
        candidates = [
            Candidate(index, len(own), *_means(own), values.get((number, index), []))
            for index, own in sorted(played[number].items())
        ]
        total += sum(each.games for each in candidates)
        fitness = statistics.fmean(each.fitness for each in candidates) if candidates else None
        history.append(
            Generation(
                generation=number,
                games=total,
                fitness=result.fitness if number == last else fitness,
                best=result.params if number == last else {},
                tuned=tuned,
                candidates=candidates,
                versions=settings.versions,
            )
        )
    return history
