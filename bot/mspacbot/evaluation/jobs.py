"""One game as a job that any process, here or on a cluster, can be given."""

import gc
import logging
import math
import os
import shutil
import threading
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

import msgspec
from msgspec.structs import asdict, replace

from mspacbot import stopping
from mspacbot.editions import find_edition
from mspacbot.emulators.connection import ConnectionSettings, GameConnection
from mspacbot.emulators.opening import open_connection
from mspacbot.emulators.simulated import SimulatedConnection
from mspacbot.errors import BadInput, Fault, GameLost, WriteFailed
from mspacbot.evaluation.breakdown import BreakdownWatcher, ExplainedResult
from mspacbot.evaluation.deaths import save_steps
from mspacbot.evaluation.faults import play_to_end
from mspacbot.evaluation.health import LEAST_SEEN, FramesSeen
from mspacbot.evaluation.players import Player
from mspacbot.evaluation.results import GameResult, ResultWatcher
from mspacbot.evaluation.simulated import is_played_whole, play_whole
from mspacbot.evaluation.warm_up import warm_up
from mspacbot.evaluation.wording import standing
from mspacbot.loop import Game, Limits, Step
from mspacbot.options import RANGES

MOST_FRAMES = 108_000  # half an hour, as in the published results
STALL_FRAMES = 3600
OPENING_FRAMES = 40
_WINDOW_ATTEMPTS = 20  # A person at the computer may spoil many games in a row.
_TOO_FAST_ATTEMPTS = 3  # So many games may be too fast for the bot, if the speed cannot be lowered.
_GAMES_BEFORE_SPEEDING_UP = 10  # the computer may have been busy only for a while
_STATUS_SECONDS = 1
_LEAST_SPEED = RANGES["speed"][1]

log = logging.getLogger(__name__)


class Job(msgspec.Struct, frozen=True):
    connection: ConnectionSettings
    player: Player
    seed: int
    limits: Limits
    explain: bool = False
    """Whether the result is to be an `ExplainedResult`, with a breakdown."""
    deaths: Path | None = None
    """Where the last seconds before each death are saved."""
    status_folder: Path | None = None
    """A folder in which the worker keeps a line on how its game stands, for the progress bar."""


def scoring_limits(frames: int | None, deadline: float = math.inf) -> Limits:
    """Return the limits of games that are compared with each other. With 0 frames there is no frame limit."""
    frames = MOST_FRAMES if frames is None else frames or None
    return Limits(frames, STALL_FRAMES, deadline, require_start=True, ends_at_last_level=True)


class _TooFewFrames(Exception):
    """The game ran too fast for the bot, so its score says nothing of the agent."""


def _demand_frames(seen: float | None) -> None:
    if seen is not None and seen < LEAST_SEEN:
        raise _TooFewFrames(f"The bot saw only {seen:.0%} of the frames")


class _ReusedWindow(threading.local):
    """A thread keeps its emulator's window from one game to the next."""

    def __init__(self) -> None:
        self._stack = ExitStack()
        self._open: tuple[ConnectionSettings, GameConnection] | None = None
        self._leave_focus = self.has_worked = False
        self.slowdown, self.games_at_this_speed = 1, 0

    def slowed(self, connection: ConnectionSettings) -> ConnectionSettings:
        """Return these settings at a speed with which the bot has kept up."""
        if self.slowdown > 1 and self.games_at_this_speed >= _GAMES_BEFORE_SPEEDING_UP:
            self.slowdown, self.games_at_this_speed = self.slowdown // 2, 0
        speed = max(connection.speed / self.slowdown, _LEAST_SPEED)
        return replace(connection, speed=speed) if connection.can_be_slowed else connection

    def get(self, job: Job) -> GameConnection:
        if self._open is None or self._open[0] != job.connection:
            self.close()
            gc.collect()  # Xlib's closed connections are cycles, and hold the last game's pictures
            warm_up(job.player, job.connection)
            connection = self._stack.enter_context(open_connection(job.connection, self._leave_focus))
            self._open = job.connection, connection
            self.has_worked = True
        return self._open[1]

    def close(self) -> None:
        if self._open:
            self._leave_focus = self._open[1].focus_elsewhere
        self._open = None
        self._stack.close()


reused_window = _ReusedWindow()


def _play_on(connection: GameConnection, job: Job) -> GameResult | None:
    game = Game(connection, job.player.bot(connection), job.seed, job.limits)
    failures: list[str] = []

    def keep_death(steps: Sequence[Step], frame: int, cause: str) -> str | None:
        if job.deaths is None:
            return None
        folder = job.deaths / f"seed-{job.seed}-frame-{frame}-{cause.replace(' ', '-')}"
        # An attempt at this game that a fault ended may have left it.
        shutil.rmtree(folder, ignore_errors=True)
        try:
            save_steps(folder, job.player.header(connection), steps)
        except (BadInput, WriteFailed) as error:  # A recording that fails must not cost the game's result.
            shutil.rmtree(folder, ignore_errors=True)
            failures.append(str(error))
            return None
        return str(folder)

    result_watcher, frames_seen, report_at = ResultWatcher(game), FramesSeen(), 0.0
    breakdown = BreakdownWatcher(find_edition(connection.edition), connection.delay, keep_death)

    def see(step: Step) -> None:
        nonlocal report_at
        if job.status_folder and time.monotonic() > report_at:
            report_at = time.monotonic() + _STATUS_SECONDS
            with suppress(OSError):  # A cluster's worker has no such folder.
                (job.status_folder / str(os.getpid())).write_text(standing(game.world))
        if game.started and not connection.lock_step:
            _demand_frames(frames_seen.see(step))
        if job.explain and game.started:
            breakdown.see(step)

    with stopping.deferred():
        play_to_end(game, job.player, [see, result_watcher.see])
    if not game.started:
        return None
    _demand_frames(frames_seen.end_period())
    result = result_watcher.result()
    if not result.score_seen and result.frames > STALL_FRAMES // 10:
        raise Fault("The game's score cannot be read, so its games cannot be compared. `play` needs none.")
    if not job.explain:
        return result
    return ExplainedResult(**asdict(result), breakdown=breakdown.breakdown, unsaved="".join(failures[:1]))


def _play_in_window(job: Job) -> GameResult | None:
    job = replace(job, limits=replace(job.limits, opening=OPENING_FRAMES))
    asked_for, too_fast = job.connection, 0
    for _ in range(_WINDOW_ATTEMPTS):
        job = replace(job, connection=reused_window.slowed(asked_for))
        try:
            result = _play_on(reused_window.get(job), job)
        except _TooFewFrames as cause:
            if job.connection.can_be_slowed and job.connection.speed > _LEAST_SPEED:
                reused_window.slowdown, reused_window.games_at_this_speed = 2 * reused_window.slowdown, 0
            elif (too_fast := too_fast + 1) == _TOO_FAST_ATTEMPTS:
                raise Fault(
                    f"{cause}, and too few in {too_fast} games in a row, so no game can count. Close other "
                    "programs, or slow the game yourself and give its --speed."
                ) from None
            speed = reused_window.slowed(asked_for).speed
            log.warning("%s, so that game does not count. Playing it again at speed %g.", cause, speed)
            continue
        except GameLost:
            reused_window.close()
            if job.connection.emulator is None or not reused_window.has_worked:
                raise
            log.warning("The emulator has gone. Launching it again.")
            continue
        if result and result.end in ("time_limit", "stalled", "last_level") and job.connection.private:
            reused_window.close()  # Launching it again is quicker than waiting for her to die.
        if result is None or not (result.disturbed or result.end == "fault"):
            reused_window.games_at_this_speed += 1
            return result
        log.warning("That game was disturbed, and does not count. Playing it again.")
    raise Fault(
        f"{_WINDOW_ATTEMPTS} games in a row were lost to faults. "
        "Leave the game's window alone, or use --private."
    )


def play_job(job: Job) -> GameResult | None:
    """Play the game, again if a fault spoils it. Return None if the time was up before it began."""
    if time.time() >= job.limits.deadline:
        return None
    settings = job.connection
    if settings.windowed:
        return _play_in_window(job)
    kind = job.player.agent.in_edition(settings.edition)
    if not (settings.simulated and is_played_whole(kind, settings)):
        with open_connection(settings, searches=kind.searches) as connection:
            return _play_on(connection, job)
    with stopping.deferred():
        result = play_whole(job.player, settings, job.seed, job.limits)
    if job.explain and kind.rules:  # The loop plays the same game again, so that it can be watched.
        explained = _play_on(SimulatedConnection(settings, searches=False), job)
        return replace(explained, **asdict(result)) if explained else result
    return result
