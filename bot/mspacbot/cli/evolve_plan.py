"""What `evolve` says before it begins: who plays where, how many games, and about how long."""

import time
from typing import NamedTuple

from mspacbot.editions import DEFAULT_EDITION, find_edition
from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.emulators.table import Mode
from mspacbot.evaluation.jobs import MOST_FRAMES, Job, play_job, scoring_limits
from mspacbot.evaluation.players import Player
from mspacbot.evaluation.wording import counted, duration
from mspacbot.evolution.folder import Goal
from mspacbot.evolution.report import CHECKPOINT_GAMES
from mspacbot.evolution.store import StoredRun

_USUAL_FRAMES, _DISCOVERED_FRAMES = 22_000, 45_000  # of a game by an agent that does not search
_TRIAL_FRAMES, _PROBE_FRAMES = 4500, 500
_RACED_SHARE = 0.4  # of the most games that a generation may take
_PRUNING_VARIANTS = 50


class Plan(NamedTuple):
    text: str
    tuning_seconds: float
    report_seconds: float


def _place(connection: ConnectionSettings) -> str:
    if connection.mode is Mode.SIMULATION:
        return "the simulator"
    return f"the {connection.emulator} emulator" if connection.emulator else "your game"


def _game_seconds(run: StoredRun, player: Player, connection: ConnectionSettings) -> float:
    """A short game is timed, unless it is in a window, which keeps its own time."""
    searches = player.agent.searches
    usual = _DISCOVERED_FRAMES if run.settings.discover else MOST_FRAMES if searches else _USUAL_FRAMES
    usual = _TRIAL_FRAMES if connection.levels.are_trials else usual
    frames = min(run.settings.frames or usual, usual)
    if connection.windowed:
        return frames / find_edition(connection.edition or DEFAULT_EDITION).frame_rate / connection.speed
    longest = _TRIAL_FRAMES if searches else frames
    probe = min(frames, longest if connection.mode is Mode.SIMULATION else _PROBE_FRAMES)
    job = Job(connection, player, 0, scoring_limits(probe, float("inf")))
    if connection.mode is Mode.SIMULATION:
        play_job(job)  # it may have to be compiled
    began, result = time.perf_counter(), play_job(job)
    assert result is not None
    seconds = time.perf_counter() - began
    return seconds if connection.simulation else seconds * frames / max(result.frames, 1)


def make_plan(run: StoredRun, goal: Goal, pruning_games: int, workers: int) -> Plan:
    settings, player = run.settings, run.player(run.state.last)
    checked_in = settings.report_connection or settings.connection
    candidates = settings.population or (8 if settings.method == "cma" else 2)
    each = candidates * settings.games * (_RACED_SHARE if settings.method in ("race", "discover") else 1)
    games = (
        goal.budget - run.games_played if goal.budget else ((goal.generations or 0) - run.generation) * each
    )
    games, final = max(round(games), 0), goal.final_games or 0
    fresh = 2 * final + (goal.checkpoints or 0) * min(final, CHECKPOINT_GAMES)
    seconds = _game_seconds(run, player, settings.connection) / workers
    checking = fresh * (
        _game_seconds(run, player, checked_in) / workers if settings.report_connection else seconds
    )
    pruning = _PRUNING_VARIANTS * pruning_games * seconds * (settings.discover and not run.state.pruned)
    what = "discover rules" if settings.discover else f"tune {settings.agent} by {settings.optimiser}"
    text = (
        f"Plan: {what} for {settings.fitness} in {_place(settings.connection)}, "
        f"in about {counted(games, 'game')}. "
        + f"Then check the result in {_place(checked_in)}, in {counted(fresh, 'fresh game')}. "
        * bool(fresh)
        + f"That takes about {duration(games * seconds + pruning + checking)} "
        f"on {counted(workers, 'worker')}."
    )
    return Plan(text, games * seconds, checking)
