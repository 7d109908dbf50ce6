"""Fill numba's cache. The two parts begin with different kernels, so that they can run side by side.

python -m harness.compile_kernels game|vision
"""

import gc
import sys

import gymnasium

from mspacbot import Simulator, Stick, evaluate
from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.evaluation.players import choose_player
from mspacbot.evaluation.warm_up import warm_up
from mspacbot.vision.editions import VISION


def compile_game() -> None:
    """Compile the game's model, and the arcade's search, which steps it."""
    Simulator().step(Stick.LEFT)
    evaluate("lookahead", seeds=[0], frames=300, workers=1, emulator="simulated", edition="arcade")
    warm_up(choose_player("lookahead", None), ConnectionSettings(edition="arcade"))


def compile_vision() -> None:
    """Compile both readers, and then all else that play needs, of which the other part has cached some."""
    for vision in VISION.values():
        reader = vision.new_reader({})
        for picture in vision.warm_up_pictures():
            reader.read(picture)
    warm_up(choose_player("lookahead", None), ConnectionSettings(edition="atari"))
    for agent in ("handa", "random"):
        evaluate(agent, seeds=[0], frames=300, workers=1, emulator="simulated")
    gymnasium.make("mspacbot.gym:MsPacBot-v0", emulator="simulated").reset()


if __name__ == "__main__":
    gc.disable()
    {"game": compile_game, "vision": compile_vision}[sys.argv[1]]()
