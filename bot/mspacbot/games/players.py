"""An agent with its parameters."""

import logging
import math
import time

import msgspec
from numba.core import event

from mspacbot import stopping
from mspacbot.agents.parameters import Params
from mspacbot.bot import Bot
from mspacbot.consoles import recording
from mspacbot.consoles.base import Console, ConsoleSettings
from mspacbot.consoles.headless import HeadlessConsole
from mspacbot.editions.arcade.reader import bare_maze
from mspacbot.errors import BadInput

_NOTICE_SECONDS = 3

log = logging.getLogger(__name__)


class Player(msgspec.Struct, frozen=True):
    agent: str
    params: Params

    def bot(self, console: Console) -> Bot:
        return Bot(self.agent, console.edition, self.params, console.delay, colours=console.colours)

    def header(self, console: Console) -> recording.Header:
        return recording.Header(
            version=recording.VERSION,
            edition=console.edition,
            agent=self.agent,
            params=self.params,
            delay=console.delay,
            colours=console.colours,
        )


class _CompileNotice(event.Listener):
    """Speaks every few seconds while numba is at work."""

    def __init__(self) -> None:
        self._count, self._spoke_at = 0, -math.inf

    def on_start(self, event: object) -> None:
        if time.monotonic() > self._spoke_at + _NOTICE_SECONDS:
            self._spoke_at = time.monotonic()
            if self._count:
                log.info("Compiling: %d functions so far...", self._count)
            else:
                log.info("Compiling vision and search, which takes up to a minute the first time...")
        self._count += 1

    def on_end(self, event: object) -> None:
        pass


def warm_up(player: Player, settings: ConsoleSettings) -> None:
    """Have numba compile before a game's clock is running, by deciding on a few real frames."""
    if settings.emulator == "simplified":
        if player.agent != "gallagher":
            raise BadInput("The simplified game has no pictures, and only --agent gallagher can play it.")
        return
    console = HeadlessConsole(ConsoleSettings())
    console.prepare(0)
    bot = player.bot(console)
    # Deferred, because the compiler's callbacks would swallow a Ctrl-C.
    with event.install_listener("numba:compile", _CompileNotice()), stopping.deferred():
        for _ in range(280):  # until everyone is on the move
            stopping.check()
            console.hold(bot.act(console.grab().picture))
        if settings.edition != "atari":
            Bot("random", "arcade").act(bare_maze())
