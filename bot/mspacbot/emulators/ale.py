"""ale-py running the cartridge."""

import random
from collections.abc import Iterator
from pathlib import Path

from ale_py import Action, ALEInterface, LoggerMode

from mspacbot.editions.atari import facts
from mspacbot.editions.atari.mazes import board

_MEALS, _SCORE = 119, range(120, 123)  # addresses in the cartridge's RAM
_READY_FRAMES, _MOST_SHUFFLE_FRAMES = 120, 64


def power_on(rom: Path, seed: int = 0, sticky: float = 0.0, ghosts: int = 4) -> ALEInterface:
    ALEInterface.setLoggerMode(LoggerMode.Error)
    ale = ALEInterface()
    ale.setInt("random_seed", seed % 2**31)
    ale.setFloat("repeat_action_probability", sticky)
    ale.loadROM(str(rom))
    if ghosts != 4:
        ale.setMode(ghosts)
        ale.reset_game()
    return ale


def skip_to(level: int, ale: ALEInterface, seed: int) -> Iterator[None]:
    """End each level before that one as soon as it begins, with no score. Yields after each frame."""
    for skipped in range(1, level):
        # The next fruit is drawn from the cartridge's state, which a moment of play makes vary with the seed.
        playing = _READY_FRAMES + random.Random(seed).randrange(_MOST_SHUFFLE_FRAMES)
        wait = playing if skipped == level - 1 >= facts.LAST_FIXED_LEVEL else 0
        while wait >= 0 or ale.getRAM()[_MEALS]:
            if (wait := wait - 1) < 0:
                ale.setRAM(_MEALS, len(board(facts.maze_of(skipped)).food))
            ale.act(Action.NOOP)
            for address in _SCORE:
                ale.setRAM(address, 0)
            yield
