"""One game as a job that any process, here or on a cluster, can be given."""

import gc
import logging
import shutil
import threading
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from pkgutil import resolve_name

import msgspec

from mspacbot import stopping
from mspacbot.consoles.base import Console, ConsoleSettings
from mspacbot.consoles.emulators import Mode
from mspacbot.consoles.opening import open_console
from mspacbot.consoles.options import RANGES
from mspacbot.editions import find_edition
from mspacbot.errors import Fault, GameLost
from mspacbot.games.breakdown import Bookkeeper, ExplainedResult
from mspacbot.games.deaths import save_steps
from mspacbot.games.faults import keeping_faults
from mspacbot.games.health import LEAST_SEEN, FramesSeen
from mspacbot.games.players import Player
from mspacbot.games.results import GameResult, Scorecard
from mspacbot.games.warm_up import warm_up
from mspacbot.loop import Game, Limits, Step
from mspacbot_calibration import BadFile, WriteFailed

MOST_FRAMES = 108_000  # half an hour, as in the published results
STALL_FRAMES = 3600
OPENING_FRAMES = 40
_WINDOW_ATTEMPTS = 20  # a person at the computer may spoil many games in a row
_HURRIED_ATTEMPTS = 3  # at a speed that cannot be lowered
_GAMES_BEFORE_SPEEDING_UP = 10  # the computer may have been busy only for a while
_LEAST_SPEED = RANGES["speed"][1]

log = logging.getLogger(__name__)


class Job(msgspec.Struct, frozen=True):
    console: ConsoleSettings
    player: Player
    seed: int
    limits: Limits
    explain: bool = False
    """Give an ExplainedResult."""
    deaths: Path | None = None
    """Where the last seconds before each death are saved."""


def scoring_limits(frames: int | None, deadline: float) -> Limits:
    """The limits of games that are compared with each other. With 0 frames there is no cut."""
    return Limits(
        MOST_FRAMES if frames is None else frames or None, STALL_FRAMES, deadline, require_start=True
    )


class _TooFewFrames(Exception):
    """The game ran too fast for the bot, so its score says nothing of the agent."""


def _demand_frames(seen: float | None) -> None:
    if seen is not None and seen < LEAST_SEEN:
        raise _TooFewFrames(f"The bot saw only {seen:.0%} of the frames")


class _KeptWindow(threading.local):
    """A thread keeps its emulator's window from one game to the next."""

    def __init__(self) -> None:
        self._stack = ExitStack()
        self._open: tuple[ConsoleSettings, Console] | None = None
        self._leave_focus = self.has_worked = False
        self.slowdown, self.games_at_this_speed = 1, 0

    def slowed(self, console: ConsoleSettings) -> ConsoleSettings:
        """These settings, at a speed with which the bot has kept up."""
        if self.slowdown > 1 and self.games_at_this_speed >= _GAMES_BEFORE_SPEEDING_UP:
            self.slowdown, self.games_at_this_speed = self.slowdown // 2, 0
        speed = max(console.speed / self.slowdown, _LEAST_SPEED)
        return msgspec.structs.replace(console, speed=speed) if console.emulator else console

    def get(self, job: Job) -> Console:
        if self._open is None or self._open[0] != job.console:
            self.close()
            gc.collect()  # Xlib's closed connections are cycles, and hold the last game's pictures
            warm_up(job.player, job.console)
            self._open = job.console, self._stack.enter_context(open_console(job.console, self._leave_focus))
            self.has_worked = True
        return self._open[1]

    def close(self) -> None:
        if self._open:
            self._leave_focus = self._open[1].focus_elsewhere
        self._open = None
        self._stack.close()


kept_window = _KeptWindow()


def _play_on(console: Console, job: Job) -> GameResult | None:
    game = Game(console, job.player.bot(console), job.seed, job.limits)
    failures: list[str] = []

    def keep_death(steps: Sequence[Step], frame: int, cause: str) -> str | None:
        if job.deaths is None:
            return None
        folder = job.deaths / f"seed-{job.seed}-frame-{frame}-{cause.replace(' ', '-')}"
        shutil.rmtree(folder, ignore_errors=True)  # left by an attempt at this game that a fault ended
        try:
            save_steps(folder, job.player.header(console), steps)
        except (BadFile, WriteFailed) as error:  # the games are worth more than their clips
            shutil.rmtree(folder, ignore_errors=True)
            failures.append(str(error))
            return None
        return str(folder)

    scorecard, books = Scorecard(game), Bookkeeper(find_edition(console.edition), console.delay, keep_death)
    frames_seen = FramesSeen()
    with stopping.deferred(), keeping_faults(game, job.player) as remember, closing(game.steps()) as steps:
        for step in steps:
            remember(step)
            if game.started:
                _demand_frames(frames_seen.see(step))
            scorecard.see(step)
            if job.explain and game.started:
                books.see(step)
    if not game.started:
        return None
    _demand_frames(frames_seen.end_spell())
    result = scorecard.result()
    if not result.score_seen and result.frames > STALL_FRAMES // 10:
        raise Fault("The game's score cannot be read, so its games cannot be compared. `play` needs none.")
    return (
        ExplainedResult(
            **msgspec.structs.asdict(result), breakdown=books.breakdown, unsaved="".join(failures[:1])
        )
        if job.explain
        else result
    )


def _play_in_window(job: Job) -> GameResult | None:
    job = msgspec.structs.replace(job, limits=msgspec.structs.replace(job.limits, opening=OPENING_FRAMES))
    asked_for, hurried = job.console, 0
    for _ in range(_WINDOW_ATTEMPTS):
        job = msgspec.structs.replace(job, console=kept_window.slowed(asked_for))
        try:
            result = _play_on(kept_window.get(job), job)
        except _TooFewFrames as cause:
            if job.console.emulator and job.console.speed > _LEAST_SPEED:
                kept_window.slowdown, kept_window.games_at_this_speed = 2 * kept_window.slowdown, 0
            elif (hurried := hurried + 1) == _HURRIED_ATTEMPTS:
                raise Fault(
                    f"{cause}, and too few in {hurried} games in a row, so no game can count. Close other "
                    "programs, or slow the game yourself and give its --speed."
                ) from None
            speed = kept_window.slowed(asked_for).speed
            log.warning("%s, so that game does not count. Playing it again at speed %g.", cause, speed)
            continue
        except GameLost:
            kept_window.close()
            if job.console.emulator is None or not kept_window.has_worked:
                raise
            log.warning("The emulator has gone. Launching it again.")
            continue
        if result and result.end in ("time_limit", "stalled") and job.console.private:
            kept_window.close()  # quicker than waiting for her to die, where no user sees it
        if result is None or not (result.disturbed or result.end == "fault"):
            kept_window.games_at_this_speed += 1
            return result
        log.warning("That game was disturbed, and does not count. Playing it again.")
    raise Fault(
        f"{_WINDOW_ATTEMPTS} games in a row were lost to faults. "
        "Use --private, or leave the game's window alone."
    )


def play_job(job: Job) -> GameResult | None:
    """None if the time was up before the game began. A game lost to a fault is played again."""
    if time.time() >= job.limits.deadline:
        return None
    emulator = job.console.row
    if emulator is None or emulator.mode is Mode.WINDOW:
        return _play_in_window(job)
    if emulator.mode is Mode.SIMULATION:
        with stopping.deferred():
            result: GameResult = resolve_name(emulator.code)(
                job.player, job.seed, job.limits, job.console.simulation
            )
        return result
    with open_console(job.console) as console:
        return _play_on(console, job)
