"""The loop that plays a game: picture, decision, key. Recorders, views and fitnesses watch its steps."""

import logging
import math
import random
import time
from collections.abc import Generator
from typing import Literal, NamedTuple

import msgspec

from mspacbot import stopping
from mspacbot.bot import Bot
from mspacbot.editions import find_edition
from mspacbot.emulators.connection import Frame, GameConnection
from mspacbot.errors import Fault
from mspacbot.model import Decision, Phase, Planner, Stick, World

End = Literal["game_over", "time_limit", "stalled", "stopped", "fault", "cleared", "last_level"]

_GAME_OVER_FRAMES = 8  # The black screen must last this long, so that its score is read cleanly.
_GLITCH_FRAMES = 3  # the cartridge itself draws a broken frame as it changes screens
_PAUSED_SECONDS = 1.0
_IDLE_SCREENS = (Phase.BOOT, Phase.ATTRACT, Phase.PUSH_START)
_NO_GAME = (Phase.DEMO, *_IDLE_SCREENS)
_TELLS_NOTHING = (Phase.UNREADABLE, Phase.TITLE, *_IDLE_SCREENS)
_MAY_STAND_STILL = (Phase.GAME_OVER, Phase.INTERMISSION, *_TELLS_NOTHING)

log = logging.getLogger(__name__)


class Step(NamedTuple):
    frame: Frame
    stick: Stick
    """The bot's choice."""
    world: World
    decision: Decision | None
    delay: float | None
    seed: int | None = None
    """On the first step after the bot was reset, its seed."""
    held: Stick = Stick.NOOP
    """The stick that was really held, which is not the bot's while it waits or is overruled."""
    latency: float = 0.0
    """Seconds from picture in hand to key sent."""
    waiting: bool = False
    """The game could not be seen or steered."""
    before: World | None = None
    """The World of the step before in this game, or None if this step shows no game."""
    planner: Planner | None = None

    @classmethod
    def of(cls, bot: Bot, frame: Frame, stick: Stick) -> "Step":
        """Return the step in which the bot has just seen this frame and chosen this stick."""
        return cls(frame, stick, bot.world, bot.decision, bot.measured_delay, planner=bot.planner)


class Limits(msgspec.Struct, frozen=True):
    frames: int | None = None
    stall: int | None = None
    """Frames of play without a point, after which a game ends as stalled."""
    deadline: float = math.inf
    """The time at which play ends, in seconds since the epoch."""
    require_start: bool = False
    """A game counts only if the bot sees it from its start."""
    opening: int = 0
    """Each life begins with seeded moves to the left and right, for up to this many frames."""
    ends_at_last_level: bool = False
    """The game ends after the edition's `last_level`, beyond which the real game may break."""


class _Opening:
    """Makes random first moves, or the deterministic cartridge would repeat one game in a window."""

    def __init__(self, most_frames: int, seed: int) -> None:
        self._most_frames, self._rng = most_frames, random.Random(seed)
        self._sticks: list[Stick] = []

    def stick(self, world: World, before: World, elapsed: int) -> Stick | None:
        if not self._most_frames:
            return None
        if world.phase is Phase.READY and before.phase is not Phase.READY:
            ways = self._rng.sample((Stick.LEFT, Stick.RIGHT), 2)
            self._sticks = [way for way in ways for _ in range(self._rng.randint(2, self._most_frames // 2))]
        elif world.phase is Phase.PLAYING:
            del self._sticks[:elapsed]
        return self._sticks[0] if self._sticks else None


class Game:
    """One game on a connection, from asking for it to its end."""

    def __init__(self, connection: GameConnection, bot: Bot, seed: int, limits: Limits) -> None:
        self.connection, self._bot, self.seed, self.limits = connection, bot, seed, limits
        self.started = self.out_of_time = False
        self.end: End | None = None
        self.world = World()
        """The last World that showed this game."""
        self.frames, self._first_level = 0, connection.levels.of(seed)
        self._opening = _Opening(limits.opening, seed)
        self._frames_without_points = self._game_over_frames = self._unreadable_frames = 0
        self._trouble = ""
        self._manual_stick: Stick | None = None

    def steps(self) -> Generator[Step, None, None]:
        try:
            self._bot.reset(self.seed)
            self.connection.prepare(self.seed)
            yield self._step()._replace(seed=self.seed)
            while self.end is None:
                yield self._step()
        finally:
            # The caller's next work may be slow, and nothing watches the focus then.
            self.connection.release()

    def take_over(self, stick: Stick) -> None:
        """Hold this stick from now on, whatever the bot decides."""
        self._manual_stick = stick
        if self.started and not self._trouble:
            self.connection.hold(stick)

    def _step(self) -> Step:
        connection, bot = self.connection, self._bot
        stopping.check()
        frame = connection.grab()
        stick = bot.act_in(frame.game, frame.elapsed) if frame.game else bot.act(frame.picture, frame.elapsed)
        world = bot.world
        if frame.still > _PAUSED_SECONDS and world.phase not in _MAY_STAND_STILL:
            frame = frame._replace(trouble=frame.trouble or "the game is paused")
        self.started = self.started or self._begins(world)
        held = Stick.NOOP  # A game that does not count is left to die, as the start key cannot end it.
        if self.started and not frame.trouble:
            held = self._manual_stick or self._opening.stick(world, self.world, frame.elapsed) or stick
        connection.hold(held)
        latency = connection.now() - frame.time
        self._report_trouble(frame, world)
        before = None
        if self.started:
            before = self._follow(frame, world)
            self.end = self._ending(frame, world) or self.end
        elif not (bot.in_game or frame.trouble or world.phase is Phase.UNREADABLE):
            connection.press_start(insist=bot.in_game is False and world.phase is not Phase.BOOT)
        if self.end is None and time.time() >= self.limits.deadline:
            self.end, self.out_of_time = "time_limit", True
        step = Step.of(bot, frame, stick)
        return step._replace(held=held, latency=latency, waiting=bool(self._trouble), before=before)

    def _begins(self, world: World) -> bool:
        if not self._bot.in_game or world.phase is Phase.UNREADABLE:
            return False
        if world.level < self._first_level:
            if world.phase is Phase.LIFE_LOST:
                raise Fault(f"The game did not skip to level {self._first_level}. See docs/formats.md.")
            return False
        all_lives = world.lives >= find_edition(self.connection.edition).spare_lives
        is_start = world.score == 0 and all_lives and world.phase is Phase.READY
        return is_start or not self.limits.require_start

    def _report_trouble(self, frame: Frame, world: World) -> None:
        self._unreadable_frames = self._unreadable_frames + 1 if world.phase is Phase.UNREADABLE else 0
        if covered := self._unreadable_frames > _GLITCH_FRAMES:
            self.connection.search()
        trouble = frame.trouble or ("the game is covered, or shows a menu" if covered else "")
        if trouble != self._trouble:
            if not self.connection.lock_step:  # in lock step, no user can mend it
                log.warning(f"Waiting: {trouble}." if trouble else "Playing again.")
            self._trouble = trouble

    def _follow(self, frame: Frame, world: World) -> World | None:
        """Take in this World, and return the one before it if both are of the same game."""
        before = self.world
        if world.phase in _TELLS_NOTHING:
            return None
        if world.score < before.score and world.score == 0 and world.phase is Phase.READY:
            log.warning("The game was restarted before it was over.")
            self.end = "fault"
            return None
        self.world = world
        if world.phase is not Phase.GAME_OVER and not frame.trouble:
            self.frames += frame.elapsed
            if world.score > before.score:
                self._frames_without_points = 0
            elif world.phase is Phase.PLAYING:
                self._frames_without_points += frame.elapsed
        return before

    def _ending(self, frame: Frame, world: World) -> End | None:
        is_over = world.phase is Phase.GAME_OVER
        self._game_over_frames = self._game_over_frames + frame.elapsed if is_over else 0
        if frame.ended or self._game_over_frames >= _GAME_OVER_FRAMES:
            return "game_over"
        if world.phase in _NO_GAME:
            log.warning("The game ended unseen or was reset: the screen now reads as %s.", world.phase.value)
            return "fault"
        if self.connection.levels.are_trials and world.level > self._first_level:
            return "cleared"
        if self.limits.ends_at_last_level and world.level > find_edition(self.connection.edition).last_level:
            return "last_level"
        if self._frames_without_points >= (self.limits.stall or math.inf):
            return "stalled"
        return "time_limit" if self.frames >= (self.limits.frames or math.inf) else None
