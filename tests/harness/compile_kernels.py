"""Fill numba's cache for an edition, with the search that plays it.

python -m harness.compile_kernels EDITION
"""

import sys

import gymnasium

from mspacbot import Simulator, Stick, evaluate
from mspacbot.editions import DEFAULT_EDITION
from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.evaluation.players import choose_player
from mspacbot.evaluation.warm_up import warm_up

if __name__ == "__main__":
    edition = sys.argv[1]
    warm_up(choose_player("lookahead", None), ConnectionSettings(edition=edition))
    if edition == DEFAULT_EDITION:
        for each in ("handa", "random"):
            evaluate(each, seeds=[0], frames=300, emulator="simulated")
        Simulator().step(Stick.LEFT)
        gymnasium.make("mspacbot.gym:MsPacBot-v0", emulator="simulated").reset()
