"""Advice that several error messages share."""

import sys

WITHOUT_A_WINDOW = "`play --emulator headless`"
WITHOUT_THE_DESKTOP = "`play --private` or " * (sys.platform == "linux") + WITHOUT_A_WINDOW
XWAYLAND_HINT = (
    "On Wayland, only a game under XWayland can be seen. Start it as `SDL_VIDEODRIVER=x11 stella` or "
    '`SDL_VIDEODRIVER=x11 mame`, or set video_context_driver = "x" in retroarch.cfg. '
    "Or let the bot launch it with `play --emulator NAME`."
)
WINDOWS_KEYS_HINT = "Run the emulator without administrator rights, and MAME with -keyboardprovider win32."
