"""The environment variables for SDL in a program that opens a window."""

import sys

from mspacbot.desktop.windows import is_wayland


def sdl_settings() -> dict[str, str]:
    settings = {
        "PYGAME_HIDE_SUPPORT_PROMPT": "1",
        "SDL_AUDIODRIVER": "dummy",
        # On a scaled display, Windows would stretch the picture and place it in other pixels than the bot's.
        "SDL_WINDOWS_DPI_AWARENESS": "permonitorv2",
    }
    # OpenGL only costs time here, but on Wayland and macOS SDL has no other way to draw.
    if not (is_wayland() or sys.platform == "darwin"):
        settings["SDL_FRAMEBUFFER_ACCELERATION"] = "0"
    return settings
