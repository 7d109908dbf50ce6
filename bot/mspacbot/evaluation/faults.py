"""Keep the last seconds before a fault, so that its cause can be looked into."""

import logging
import shutil
import tempfile
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import closing

from platformdirs import user_state_path

from mspacbot import stopping
from mspacbot.errors import BadInput, Fault, WriteFailed
from mspacbot.evaluation.deaths import LAST_FRAMES, save_steps
from mspacbot.evaluation.players import Player
from mspacbot.loop import Game, Step

KEPT_FAULTS = 20

log = logging.getLogger(__name__)


def _keep(steps: Sequence[Step], game: Game, player: Player) -> None:
    folder = user_state_path("mspacbot", appauthor=False) / "faults"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for old in sorted(folder.glob("fault-*"))[: 1 - KEPT_FAULTS]:
            shutil.rmtree(old, ignore_errors=True)
        clip = folder / tempfile.mkdtemp(prefix=time.strftime("fault-%Y%m%d-%H%M%S-"), dir=folder)
        save_steps(clip, player.header(game.connection), steps)
    except (OSError, BadInput, WriteFailed) as error:  # the fault itself must still be reported
        log.warning("The last seconds before the fault could not be kept: %s", error)
    else:
        log.warning("The last seconds before the fault are in %s. Watch them with `replay --show`.", clip)


def play_to_end(game: Game, player: Player, watchers: Sequence[Callable[[Step], None]]) -> None:
    """Play the game, and show each step to the watchers. If a fault ends it, record its last seconds."""
    last: deque[Step] = deque(maxlen=LAST_FRAMES)
    try:
        with closing(game.steps()) as steps:
            for step in steps:
                last.append(step)
                for watcher in watchers:
                    watcher(step)
    except (Fault, stopping.Stopped) as error:
        game.end = "fault" if isinstance(error, Fault) else "stopped"
        raise
    finally:
        if game.end == "fault" and last:
            _keep(last, game, player)
