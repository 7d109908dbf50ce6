"""Reload a rule file whenever it is saved during play."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from mspacbot.agents import resolve_agent
from mspacbot.errors import BadInput
from mspacbot.evaluation.players import Player
from mspacbot.loop import Step

_LOOK_SECONDS = 0.25

log = logging.getLogger(__name__)


class RuleReloader:
    """Watches the rule file, and gives `take_up` a new player. A file with a mistake is only reported."""

    def __init__(self, player: Player, edition: str, take_up: Callable[[Player], None]) -> None:
        self._player, self._edition, self._take_up = player, edition, take_up
        self._path, self._look_at = Path(player.agent.name).expanduser(), 0.0
        self._last: object = None
        self._tried: object = None
        self._had_mistake = False

    def see(self, _step: Step) -> None:
        if time.monotonic() < self._look_at:
            return
        self._look_at, before = time.monotonic() + _LOOK_SECONDS, self._last
        with suppress(OSError):  # an editor may take the file away as it saves
            status = self._path.stat()
            self._last = status.st_mtime_ns, status.st_size
        # The file looked the same twice, so the editor has finished.
        if self._last == before != self._tried:
            self._tried = self._last
            self._reload()

    def _reload(self) -> None:
        old = self._player
        try:
            agent = resolve_agent(old.agent.name).with_measures(old.agent.measures)
            agent.check_measures()
            assert agent.rules and old.agent.rules
            if agent.rules == old.agent.rules:
                if self._had_mistake:
                    log.info("%s is in order again, and holds the rules that are playing.", self._path)
                self._had_mistake = False
                return
            # A value from --params holds until that number is edited in the file.
            written = agent.rules.values.items() & old.agent.rules.values.items()
            new = Player(agent, {name: old.params[name] for name, _ in written if name in old.params})
            new.params_in(self._edition)
        except BadInput as error:
            log.warning("%s The old rules play on.", error)
            self._had_mistake = True
            return
        self._player, self._had_mistake = new, False
        self._take_up(new)
        log.info("Now playing by the new rules in %s.", self._path)
