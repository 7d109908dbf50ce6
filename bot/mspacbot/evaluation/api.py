"""Play games from Python, as `bench` does."""

import threading
from collections.abc import Iterable
from contextlib import nullcontext
from typing import Any

from mspacbot.agents import AgentSource
from mspacbot.agents.own_measures import MeasuresSource
from mspacbot.agents.parameter_files import ParamsSource
from mspacbot.emulators.choosing import choose_connection, choose_workers
from mspacbot.evaluation.contest import Contest
from mspacbot.evaluation.jobs import scoring_limits
from mspacbot.evaluation.players import choose_player
from mspacbot.evaluation.results import GameResult
from mspacbot.evaluation.warm_up import warm_up
from mspacbot.evaluation.workers import open_workers
from mspacbot.options import ConnectionOptions, check_ranges

_one_window = threading.Lock()  # Threads share the keyboard, and DISPLAY, which a private display replaces.


def evaluate(
    agent: AgentSource,
    params: ParamsSource = None,
    seeds: Iterable[int] = range(5),
    frames: int | None = None,
    workers: int | None = None,
    *,
    scheduler: str | None = None,
    measures: MeasuresSource = None,
    **connection: Any,
) -> list[GameResult]:
    """Play a game for each seed, and return the results in the order of the seeds.

    `connection` takes the options with which `bench` chooses a game, such as `emulator` and `delay`.
    """
    seeds = list(seeds)
    check_ranges(frames=frames, workers=workers)
    for seed in seeds:
        check_ranges(seed=seed)
    with _one_window:  # Without the lock, another thread's private display would pass for the user's.
        settings = choose_connection(ConnectionOptions(**connection))
        settings, count = choose_workers(settings, workers, scheduler)
    player = choose_player(agent, params, settings, measures)
    warm_up(player, settings)
    lock = _one_window if settings.windowed else nullcontext()
    with lock, open_workers(min(count, len(seeds)), scheduler) as pool:
        return Contest(pool, settings, scoring_limits(frames)).play([player], [*map(int, seeds)])[0]
