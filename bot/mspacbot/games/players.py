"""An agent with its parameters."""

import logging

import msgspec
from numba.core import event

from mspacbot import stopping
from mspacbot.agents.parameters import Params
from mspacbot.bot import Bot
from mspacbot.consoles import recording
from mspacbot.consoles.base import Console, ConsoleSettings
from mspacbot.consoles.headless import HeadlessConsole
from mspacbot.errors import BadInput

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
    given = False

    def on_start(self, event: object) -> None:
        if not self.given:
            self.given = True
            log.info("Compiling vision and search; this is needed only once...")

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
