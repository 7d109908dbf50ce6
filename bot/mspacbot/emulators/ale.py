"""ale-py running the cartridge."""

from pathlib import Path

from ale_py import ALEInterface, LoggerMode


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
