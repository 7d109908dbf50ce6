"""The builtin emulator: ale-py in a pygame window, as a program of its own.

python -m mspacbot.emulators.builtin [--rom FILE] [--speed X]

Arrows steer, Space starts the next game and Esc quits.
"""

import argparse
import os
import time
from pathlib import Path

from ale_py import Action, roms

from mspacbot.emulators.ale import power_on

TITLE = "Ms. Pac-Man (mspacbot builtin)"
WINDOW_SIZE = (640, 420)
_SCORE_TOP = 186


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rom", type=Path)
    parser.add_argument("--speed", type=float, default=1.0)
    options = parser.parse_args()
    ale = power_on(options.rom or Path(str(roms.get_rom_path("ms_pacman"))))

    os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
    import pygame

    pygame.display.init()
    pygame.display.set_caption(TITLE)
    window = pygame.display.set_mode(WINDOW_SIZE, pygame.RESIZABLE)
    due = time.perf_counter()
    while not any(event.type == pygame.QUIT for event in pygame.event.get()):
        keys = pygame.key.get_pressed()
        if keys[pygame.K_ESCAPE]:
            break
        if ale.game_over() and keys[pygame.K_SPACE]:
            ale.reset_game()
        if not ale.game_over():
            vertical = "UP" if keys[pygame.K_UP] else "DOWN" if keys[pygame.K_DOWN] else ""
            horizontal = "LEFT" if keys[pygame.K_LEFT] else "RIGHT" if keys[pygame.K_RIGHT] else ""
            ale.act(getattr(Action, vertical + horizontal or "NOOP"))
        picture = ale.getScreenRGB()
        if ale.game_over():
            picture[:_SCORE_TOP] = 0  # ALE freezes on the maze, where the cartridge goes black
        native = pygame.image.frombuffer(picture.tobytes(), picture.shape[1::-1], "RGB").convert()
        pygame.transform.scale(native, window.get_size(), window)
        pygame.display.flip()
        due = max(due + 1 / (60 * options.speed), time.perf_counter() - 0.05)
        time.sleep(max(due - time.perf_counter(), 0))


if __name__ == "__main__":
    main()
