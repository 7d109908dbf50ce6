"""What `evolve` says before it begins: who plays where, how many games, and about how long."""

import math
import time
from typing import NamedTuple

from mspacbot.agents import AGENTS
from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.evaluation.jobs import MOST_FRAMES, Job, play_job, scoring_limits
from mspacbot.evaluation.players import Player
from mspacbot.evaluation.wording import counted, duration
from mspacbot.evolution.folder import Goal
from mspacbot.evolution.report import CHECKPOINT_GAMES
from mspacbot.evolution.run import Evolution
from mspacbot.evolution.store import StoredRun

# These are the lengths of games by agents that do not search.
_USUAL_FRAMES, _DISCOVERED_FRAMES = 22_000, 45_000
_TRIAL_FRAMES = 4500
_PROBE_SECONDS, _PROBE_SHARE = 2, 0.02  # Timing ends after this long, or this share of the games.
_PROBE_STRIDE = 11  # Seeds this far apart give trials on levels that are far apart.


class Plan(NamedTuple):
    text: str
    tuning_seconds: float
    report_seconds: float


def _place(connection: ConnectionSettings) -> str:
    if connection.simulated:
        return "the simulator"
    return f"the {connection.emulator} emulator" if connection.emulator else "your game"


def _game_seconds(run: StoredRun, player: Player, connection: ConnectionSettings, games: int) -> float:
    """Return the seconds that one game takes, found by timing a few.

    A game that outlasts the timing, or that plays in a window, is taken to be of the usual length.
    """
    settings = run.settings
    usual = MOST_FRAMES if player.agent.searches else _USUAL_FRAMES
    usual = _DISCOVERED_FRAMES if settings.discover else usual
    frames = min(settings.frames or math.inf, _TRIAL_FRAMES if connection.levels.are_trials else usual)
    if connection.windowed or not games:
        return frames / connection.game.frame_rate / connection.speed
    play_job(Job(connection, player, 0, scoring_limits(1)))  # It may have to be compiled.
    began, played = time.time(), 0.0
    limits = scoring_limits(settings.frames, began + _PROBE_SECONDS)
    for game in range(math.ceil(_PROBE_SHARE * games)):
        if not (result := play_job(Job(connection, player, _PROBE_STRIDE * game, limits))):
            break
        played += min(max(result.frames, 1) / frames, 1) if result.out_of_time else 1
    return (time.time() - began) / (played or 1)


def make_plan(evolution: Evolution, goal: Goal, workers: int) -> Plan:
    run, settings = evolution.run, evolution.run.settings
    games, pruning = evolution.games_ahead(goal.generations or math.inf, goal.budget or math.inf)
    final, checked_in = goal.final_games or 0, settings.final_game
    fresh = 2 * final + (goal.checkpoints or 0) * min(final, CHECKPOINT_GAMES)
    # Rules that are yet to be discovered will live about as long as those that have been.
    is_new = settings.discover and not run.generation
    player = Player(AGENTS["discovered"], {}) if is_new else run.player(run.state.last)
    seconds = report_seconds = _game_seconds(run, player, settings.connection, games + pruning + fresh)
    if settings.report_connection:
        report_seconds = _game_seconds(run, player, checked_in, fresh)
    tuning = games * seconds / min(workers, evolution.generation_games)
    checking = math.ceil(fresh / workers) * report_seconds
    what = "discover rules" if settings.discover else f"tune {settings.agent} by {settings.optimiser}"
    text = (
        f"Plan: {what} for {settings.fitness} in {_place(settings.connection)}, "
        f"in {'about ' * (settings.method == 'race')}{counted(games, 'game')}. "
        + f"Then prune the rules, in up to {counted(pruning, 'game')}. " * bool(pruning)
        + f"Then check the result in {_place(checked_in)}, in up to {counted(fresh, 'fresh game')}. "
        * bool(fresh)
        + f"That takes about {duration(tuning + pruning * seconds / workers + checking)} "
        f"on {counted(workers, 'worker')}, and longer if she learns to survive longer."
    )
    return Plan(text, tuning, checking)
