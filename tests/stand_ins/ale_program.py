"""The cartridge as a program for `mspacbot play --program "python ale_program.py"`."""

import sys

from ale_py import Action, ALEInterface, LoggerMode, roms

ALEInterface.setLoggerMode(LoggerMode.Error)
ale = ALEInterface()
ale.setFloat("repeat_action_probability", 0)  # the bot makes actions sticky itself
ale.loadROM(str(roms.get_rom_path("ms_pacman")))

while True:
    picture = ale.getScreenRGB()
    if ale.game_over():
        picture[:186] = 0  # ALE freezes on the maze, where the cartridge goes black
    sys.stdout.buffer.write(b"160 210 rgb\n" + picture.tobytes())
    sys.stdout.buffer.flush()
    stick = input()
    ale.act(Action.NOOP if stick == "START" else getattr(Action, stick))
