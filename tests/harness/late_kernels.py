"""Print the kernels that play needs and `warm_up` left out. Only a fresh process can tell.

python -m harness.late_kernels AGENT [LATER_AGENT]

The later agent stands for a rule file's next version, saved during play.
"""

import gc
import sys

from numba.core.dispatcher import Dispatcher

from harness.drawn_arcade import draw
from harness.support import CLIPS
from mspacbot import Bot
from mspacbot.capture.recording import Recording
from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.evaluation.players import choose_player
from mspacbot.evaluation.warm_up import warm_up


def loaded():
    kernels = (each for each in gc.get_objects() if isinstance(each, Dispatcher))
    return {(kernel.__name__, signature) for kernel in kernels for signature in kernel.signatures}


def atari_pictures():
    return (picture for clip in ("pill_and_ghosts", "death") for picture, _ in Recording(CLIPS / clip))


def arcade_pictures():
    return (draw(ghosts=[(look, (x, 115))]) for look in ("red", "edible") for x in range(111, 75, -2))


if __name__ == "__main__":
    first, last = sys.argv[1], sys.argv[-1]
    for edition, pictures in (("atari", atari_pictures()), ("arcade", arcade_pictures())):
        settings = ConnectionSettings(emulator="mame", edition=edition)
        warm_up(choose_player(first, None), settings, any_rules=first != last)
        before, bot = loaded(), Bot(last, edition)
        for picture in pictures:
            bot.act(picture)
        for name, _ in loaded() - before:
            print(edition, name)
