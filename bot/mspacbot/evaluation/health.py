"""Notice play that goes on, but badly: keys that do nothing, missed frames, a long delay."""

import logging

from mspacbot.emulators.connection import GameConnection
from mspacbot.loop import Step
from mspacbot.maze import LEFT, NOWHERE
from mspacbot.model import Phase

_IGNORED_FRAMES, _PRESSES = 30, 3  # a key is given up on after this many fresh presses, each this long
_PERIOD_FRAMES, _SHORTEST_PERIOD, _MOST_DELAY = 600, 120, 8
_FROZEN_SECONDS = 0.25  # A picture that stands for longer, as when a ghost is eaten, is a pause of the game.
LEAST_SEEN = 0.45  # It is under half, so that a program which draws every second frame passes.

log = logging.getLogger(__name__)


class FramesSeen:
    """Measures the share of the game's frames that the bot saw, in periods of ten seconds of play."""

    def __init__(self) -> None:
        self._frames = self._pictures = 0

    def see(self, step: Step) -> float | None:
        """Return the share if this step ends a period."""
        if (
            step.world.phase is Phase.PLAYING
            and not step.frame.trouble
            and step.frame.still < _FROZEN_SECONDS
        ):
            self._frames += step.frame.elapsed
            self._pictures += step.frame.fresh
        return self.end_period() if self._frames >= _PERIOD_FRAMES else None

    def end_period(self) -> float | None:
        """End the period, and return its share unless it was too short to tell."""
        frames, pictures, self._frames, self._pictures = self._frames, self._pictures, 0, 0
        return pictures / frames if frames >= _SHORTEST_PERIOD else None


class HealthWatcher:
    def __init__(self, connection: GameConnection) -> None:
        self._connection = connection
        self._place: tuple[float, float] | None = None
        self._ignored = self._presses = self._late_periods = 0
        self._seen = FramesSeen()
        self._obeyed = self._warned = False

    def see(self, step: Step) -> None:
        frame, world, delay = step.frame, step.world, step.delay
        if (seen := self._seen.see(step)) is not None:
            self._judge(seen, None if self._connection.delay is not None else delay)
        if world.phase is not Phase.PLAYING or frame.trouble or not (world.maze and world.pacman):
            self._ignored = self._presses = 0
            return
        her, before, self._place = world.pacman, self._place, world.pacman[:2]
        self._obeyed |= her.heading not in (LEFT, NOWHERE)  # with no keys she only ever goes left
        refuses = before == her[:2] and step.held.direction in world.maze.exits[her.node]
        if not refuses:
            self._ignored = self._presses = 0
        elif frame.fresh:  # a picture that stands still is a pause, and says nothing of the keys
            self._ignored += min(frame.elapsed, 6)
        if self._ignored >= _IGNORED_FRAMES:
            self._ignored, self._presses = 0, self._presses + 1
            if self._presses % _PRESSES == 0:
                self._connection.keys_ignored(always=not self._obeyed)
            self._connection.press_afresh()

    def _judge(self, seen: float, delay: float | None) -> None:
        # A delay that was timed across a disturbance may be wrong for a while.
        self._late_periods = self._late_periods + 1 if (delay or 0) > _MOST_DELAY else 0
        if not self._warned and (seen < LEAST_SEEN or self._late_periods > 2):
            self._warned = True
            log.warning(
                "The bot sees %.0f%% of the frames%s: this game's score will be too low. "
                "Close other programs, or slow the game with --speed.",
                100 * seen,
                f", and its keys are {delay:.0f} frames late" if delay else "",
            )
