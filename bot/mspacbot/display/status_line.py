"""Show how the game stands, on standard error, while it is played."""

import logging
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.live import Live
from rich.text import Text

from mspacbot.evaluation.timing import PictureRate
from mspacbot.evaluation.wording import counted, speed_and_delay, standing
from mspacbot.loop import Game, Step

_REDRAWS_A_SECOND = 4
_FIRST_LOGGED, _LOGGED_EVERY = 5, 60  # seconds

log = logging.getLogger(__name__)


class StatusLine:
    def __init__(self, agent: str, game: Game, logged: bool) -> None:
        self._agent, self._game, self._rate = agent, game, PictureRate()
        self._delay: float | None = None
        self._log_at = time.monotonic() + _FIRST_LOGGED if logged else math.inf

    def see(self, step: Step) -> None:
        self._rate.see(step)
        self._delay = step.delay if self._game.connection.delay is None else self._game.connection.delay
        if time.monotonic() > self._log_at:
            self._log_at = time.monotonic() + _LOGGED_EVERY
            log.info("%s", self)

    def __str__(self) -> str:
        world = self._game.world
        if not self._game.started:
            return f"{self._agent}: waiting for a game to start"
        lives = counted(world.lives, "spare life", "spare lives")
        return f"{self._agent}: {standing(world)}, {lives}, {speed_and_delay(self._rate.latest, self._delay)}"

    def __rich__(self) -> Text:
        return Text(str(self))


@contextmanager
def status_line(agent: str, game: Game, for_people: bool) -> Iterator[StatusLine]:
    """Yield a line that is redrawn in a terminal. Elsewhere, `for_people` has it logged now and then."""
    console = Console(stderr=True, markup=False, highlight=False, emoji=False)
    line = StatusLine(agent, game, logged=for_people and not console.is_interactive)
    if not console.is_interactive:
        yield line
        return
    with Live(
        line, console=console, transient=True, refresh_per_second=_REDRAWS_A_SECOND, redirect_stdout=False
    ):
        yield line
