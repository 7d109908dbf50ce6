"""Keep the last seconds before a fault, so that its cause can be looked into."""

import logging
import shutil
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from platformdirs import user_state_path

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


@contextmanager
def keeping_faults(game: Game, player: Player) -> Iterator[Callable[[Step], None]]:
    """Gives a watcher for the game's steps. The last are saved if it ends as a fault, or raises one."""
    last: deque[Step] = deque(maxlen=LAST_FRAMES)
    try:
        yield last.append
    except Fault:
        game.end = "fault"
        raise
    finally:
        if game.end == "fault" and last:
            _keep(last, game, player)
