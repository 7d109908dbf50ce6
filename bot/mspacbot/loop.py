"""The one loop: picture, decision, key. Whatever else wants to know of play watches its steps."""

import logging
import math
import random
import time
from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

import msgspec

from mspacbot import stopping
from mspacbot.bot import Bot
from mspacbot.consoles.base import Console, Frame
from mspacbot.editions import find_edition
from mspacbot.health import Health
from mspacbot.model import Decision, Phase, Stick, World

End = Literal["game_over", "time_limit", "stopped", "fault"]

LEVEL_FRAMES = 3600  # the "maxtime" of Gallagher and Ryan's fitness: a minute of play
_GAME_OVER_FRAMES = 8  # for which the black screen must last, so that its score is read cleanly
_GLITCH_FRAMES = 3  # the cartridge itself draws a broken frame as it changes screens
_BLAME_FRAMES = 90  # a life lost this soon after trouble is not the agent's doing
_PAUSED_SECONDS = 1.0
_NO_GAME = (Phase.DEMO, Phase.BOOT, Phase.ATTRACT, Phase.PUSH_START)
_MAY_STAND_STILL = (Phase.UNREADABLE, Phase.TITLE, Phase.GAME_OVER, Phase.INTERMISSION, *_NO_GAME[1:])

log = logging.getLogger(__name__)


class Step(NamedTuple):
    frame: Frame
    stick: Stick
    world: World
    decision: Decision | None
    delay: float | None
    seed: int | None = None
    """On the first step after the bot was reset, its seed."""


class Limits(msgspec.Struct, frozen=True):
    frames: int | None = None
    stall: int | None = None
    """Frames of play without a point, after which a game is cut off."""
    deadline: float = math.inf
    """In seconds since the epoch."""
    whole: bool = False
    """Count only a game that is seen from its start."""
    opening: int = 0
    """Begin each life with a seeded shuffle, left and right, of up to this many frames."""


class GameResult(msgspec.Struct, frozen=True, kw_only=True):
    seed: int
    score: int
    level: int
    frames: int
    end: End
    steps: int
    """Handa's fitness: frames in which she could move, up to the last point that she scored."""
    levels: float
    """Gallagher and Ryan's fitness."""
    step_ms: dict[str, float]
    fps: float | None = None
    """Different pictures seen in a second of play."""
    delay: float | None = None
    disturbed: bool = False
    """A life was lost while the game could not be seen or steered."""
    out_of_time: bool = False
    """The clock cut it short, and not one of the game's own limits."""


class Game:
    """One game on a console. Run `steps` to its end, and then read `result`."""

    def __init__(self, console: Console, bot: Bot, seed: int, limits: Limits) -> None:
        self._console, self._bot, self._seed, self._limits = console, bot, seed, limits
        self._edition = find_edition(console.edition)
        self.started = self._out_of_time = False
        self.end: End | None = None
        self._world = World()
        self._dice = random.Random(seed)
        self._opening: list[Stick] = []
        self._frames = self._playing = self._steps = self._black = self._unreadable = self._pictures = 0
        self._seconds, self._last_time = 0.0, 0.0
        self._since_trouble, self._disturbed, self._trouble = _BLAME_FRAMES, False, ""
        self._levels: dict[int, _Level] = {}
        self._step_times: Counter[int] = Counter()  # in hundredths of a millisecond

    def steps(self) -> Iterator[Step]:
        try:
            yield from self._play()
        finally:
            self._console.release()  # what follows may be slow, and nothing watches the focus then

    def _play(self) -> Iterator[Step]:
        console, bot, health = self._console, self._bot, Health(self._console)
        seed: int | None = self._seed
        bot.reset(self._seed)
        console.prepare(self._seed)
        while self.end is None:
            stopping.check()
            frame = console.grab()
            stick = bot.act(frame.picture, frame.elapsed)
            world = bot.world
            if frame.still > _PAUSED_SECONDS and world.phase not in _MAY_STAND_STILL:
                frame = frame._replace(trouble=frame.trouble or "the game is paused")
            self.started = self.started or self._begins(world)
            # An unwanted game is left to die; the start key does nothing to a live one.
            steering = self.started and not frame.trouble
            held = (self._open(world, frame) or stick) if steering else Stick.NOOP
            console.hold(held)
            step_time = console.now() - frame.time
            self._unreadable = self._unreadable + 1 if world.phase is Phase.UNREADABLE else 0
            if covered := self._unreadable > _GLITCH_FRAMES:
                console.search()
            self._report(frame.trouble or ("the game is covered, or shows a menu" if covered else ""))
            if self.started:
                self._step_times[round(step_time * 1e5)] += 1
                self._count(frame, world)
                self.end = self._ending(frame, world)
                health.see(frame, world, held, bot.measured_delay)
            elif not (bot.in_game or frame.trouble or world.phase is Phase.UNREADABLE):
                console.press_start(insist=bot.in_game is False and world.phase is not Phase.BOOT)
            if self.end is None and time.time() >= self._limits.deadline:
                self.end, self._out_of_time = "time_limit", True
            yield Step(frame, stick, world, bot.decision, bot.measured_delay, seed)
            seed = None

    def _open(self, world: World, frame: Frame) -> Stick | None:
        """The cartridge is deterministic, so with steady timing a window would repeat one game."""
        if world.phase is Phase.READY and self._world.phase is not Phase.READY and self._limits.opening:
            ways = self._dice.sample((Stick.LEFT, Stick.RIGHT), 2)
            self._opening = [
                way for way in ways for _ in range(self._dice.randint(2, self._limits.opening // 2))
            ]
        elif world.phase is Phase.PLAYING:
            del self._opening[: frame.elapsed]
        return self._opening[0] if self._opening else None

    def _begins(self, world: World) -> bool:
        if not self._bot.in_game or world.phase is Phase.UNREADABLE:
            return False
        return not self._limits.whole or (
            world.score == 0 and world.lives >= self._edition.spare_lives and world.phase is Phase.READY
        )

    def _report(self, trouble: str) -> None:
        if trouble != self._trouble:
            log.warning(f"Waiting: {trouble}." if trouble else "Playing again.")
            self._trouble = trouble

    def _count(self, frame: Frame, world: World) -> None:
        before, since_last = self._world, frame.time - self._last_time
        self._last_time = frame.time
        self._since_trouble = 0 if self._trouble else self._since_trouble + frame.elapsed
        if world.phase in (Phase.UNREADABLE, Phase.TITLE, *_NO_GAME[1:]):
            return
        dead = world.phase in (Phase.LIFE_LOST, Phase.GAME_OVER) or world.lives < before.lives
        was_alive = before.phase in (Phase.PLAYING, Phase.GHOST_EATEN)
        self._disturbed |= dead and was_alive and self._since_trouble < _BLAME_FRAMES
        if world.score < before.score and world.score == 0 and world.phase is Phase.READY:
            self.end = "fault"  # somebody restarted the game
            return
        self._world = world
        if world.phase is Phase.GAME_OVER or frame.trouble:
            return
        self._frames += frame.elapsed
        if world.phase is Phase.PLAYING:
            self._playing += frame.elapsed
            if before.phase is Phase.PLAYING:
                self._pictures += frame.fresh
                self._seconds += since_last
        if world.score > before.score:
            self._steps = self._playing
        if world.level not in self._levels:
            self._levels[world.level] = _Level()
        self._levels[world.level].see(world, frame.elapsed)

    def _ending(self, frame: Frame, world: World) -> End | None:
        self._black = self._black + frame.elapsed if world.phase is Phase.GAME_OVER else 0
        if frame.ended or self._black >= _GAME_OVER_FRAMES:
            return "game_over"
        if world.phase in _NO_GAME:
            return "fault"  # it ended unseen, or the emulator was reset
        limits = self._limits
        if self._frames >= (limits.frames or math.inf) or self._playing - self._steps >= (
            limits.stall or math.inf
        ):
            return "time_limit"
        return self.end

    def result(self) -> GameResult:
        return GameResult(
            seed=self._seed,
            score=self._world.score,
            level=self._world.level,
            frames=self._frames,
            end=self.end or "fault",
            steps=self._steps,
            levels=round(sum(level.fitness for level in self._levels.values()), 4),
            step_ms={
                name: _percentile(self._step_times, share) / 100
                for name, share in (("p50", 0.5), ("p99", 0.99))
            },
            fps=round(self._pictures / self._seconds, 1) if self._seconds else None,
            delay=None if self._bot.measured_delay is None else round(self._bot.measured_delay, 1),
            disturbed=self._disturbed,
            out_of_time=self._out_of_time,
        )


class _Level:
    """One term of Gallagher and Ryan's equation 1."""

    def __init__(self) -> None:
        self._most = self._left = self._frames = 0

    def see(self, world: World, elapsed: int) -> None:
        if world.phase is Phase.LEVEL_CHANGE:
            self._left = 0
        elif world.phase is Phase.PLAYING:
            self._left = len(world.dots)
            self._most = max(self._most, self._left)
            self._frames += elapsed

    @property
    def fitness(self) -> float:
        return (self._most - self._left) / max(self._most, 1) + min(self._frames / LEVEL_FRAMES, 1)


def _percentile(counts: Counter[int], share: float) -> int:
    left = share * counts.total()
    for value in sorted(counts):
        left -= counts[value]
        if left <= 0:
            return value
    return 0
