"""Run the Atari cartridge in ale-py."""

import random
from collections.abc import Iterator
from pathlib import Path

from ale_py import Action, ALEInterface, LoggerMode

from mspacbot.editions.atari import EDITION, facts

_MEALS, _FRUIT_AND_LIVES = 119, 123  # addresses in the cartridge's RAM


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
    """End each level before `level` as soon as it begins, and yield after each frame."""
    for skipped in range(1, level):
        ale.setRAM(_MEALS, len(EDITION.board(facts.maze_of(skipped)).food))
        while ale.getRAM()[_MEALS]:
            ale.act(Action.NOOP)
            yield
    if level > facts.LAST_FIXED_LEVEL:  # Without play before it, every seed would draw the same fruit.
        fruit = random.Random(seed).choice(EDITION.schedule.late_prizes)
        ale.setRAM(_FRUIT_AND_LIVES, fruit << 4 | int(ale.getRAM()[_FRUIT_AND_LIVES]) & 0x0F)
