"""The cartridge's RAM, as ground truth for scripts and tests. The bot itself never sees it."""

from dataclasses import dataclass

import numpy as np
from ale_py import Action, ALEInterface, LoggerMode, roms
from numpy.typing import NDArray

GHOST_NAMES = ("orange", "cyan", "pink", "red")  # in the order of their bytes
MAZE, GHOST_STATE, GHOST_X, HER_X, FRUIT_X, GHOST_Y, HER_Y, FRUIT_Y = 0, 1, 6, 10, 11, 12, 16, 17
EDIBLE_TIMER, DOTS_EATEN, SCORE, FRUIT_AND_LIVES = 116, 119, 120, 123
EDIBLE_BIT, EATEN_BIT = 0x80, 0x40
FOOD_IN_MAZE = (154, 150, 158, 154)


@dataclass(frozen=True)
class Truth:
    """One snapshot of RAM. Sprites are drawn where it had them a frame earlier."""

    ram: list[int]

    def centre(self, x_address: int, y_address: int) -> tuple[float, float]:
        return (self.ram[x_address] - 8.5) % 160, self.ram[y_address] + 5.5

    @property
    def pacman(self) -> tuple[float, float]:
        return self.centre(HER_X, HER_Y)

    def ghost(self, index: int) -> tuple[float, float]:
        return self.centre(GHOST_X + index, GHOST_Y + index)

    def edible(self, index: int) -> bool:
        return bool(self.ram[GHOST_STATE + index] & EDIBLE_BIT)

    @property
    def score(self) -> int:
        # The units digit notes the bonus life, and is always drawn as 0.
        return int(bytes(reversed(self.ram[SCORE : SCORE + 3])).hex()) // 10 * 10

    @property
    def lives(self) -> int:
        return self.ram[FRUIT_AND_LIVES] & 0x0F

    @property
    def maze(self) -> int:
        return self.ram[MAZE]

    @property
    def food_left(self) -> int:
        return FOOD_IN_MAZE[self.maze] - self.ram[DOTS_EATEN]


class OpenCartridge:
    """The emulator with its RAM open for reading and writing."""

    def __init__(self, seed: int = 0, sticky: float = 0.0) -> None:
        ALEInterface.setLoggerMode(LoggerMode.Error)
        self.ale = ALEInterface()
        self.ale.setInt("random_seed", seed)
        self.ale.setFloat("repeat_action_probability", sticky)
        self.ale.loadROM(str(roms.get_rom_path("ms_pacman")))

    def step(self, action: str = "NOOP", frames: int = 1) -> NDArray[np.uint8]:
        for _ in range(frames):
            self.ale.act(getattr(Action, action))
        return self.ale.getScreenRGB()

    def truth(self) -> Truth:
        return Truth(self.ale.getRAM().tolist())

    def poke(self, address: int, value: int) -> None:
        self.ale.setRAM(address, value)

    def set_lives(self, spare: int) -> None:
        self.poke(FRUIT_AND_LIVES, self.truth().ram[FRUIT_AND_LIVES] & 0xF0 | spare)

    def set_score(self, score: int) -> None:
        for offset, value in enumerate(reversed(bytes.fromhex(f"{score:06d}"))):
            self.poke(SCORE + offset, value)

    def end_level_at_next_dot(self) -> None:
        self.poke(DOTS_EATEN, FOOD_IN_MAZE[self.truth().maze] - 1)


def gap(a: tuple[float, float], b: tuple[float, float]) -> float:
    """Pixels between two places on a screen whose sides join."""
    across = abs(a[0] - b[0])
    return float(np.hypot(min(across, 160 - across), a[1] - b[1]))
