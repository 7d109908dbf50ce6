"""The key that stops the bot from any window."""

import logging

import msgspec

from mspacbot.cli.options import Options
from mspacbot.consoles.base import ConsoleSettings
from mspacbot.consoles.desktop.keyboard import listen_for_stop_key
from mspacbot.consoles.desktop.windows import has_display, is_wayland
from mspacbot.consoles.emulators import EMULATORS
from mspacbot.errors import BadInput
from mspacbot_calibration.profile import Profile, key_named

_STOP_KEY = "f8"

log = logging.getLogger(__name__)


def arm_stop_key(options: Options, console: ConsoleSettings) -> None:
    """Where the game has the user's keyboard, Ctrl-C would go to the game."""
    try:
        key = key_named(options.stop_key or _STOP_KEY)
    except ValueError as error:
        raise BadInput(f"--stop-key: {error}.") from error
    profile = console.profile or Profile()
    usual = () if profile.start else [key for emulator in EMULATORS for key in emulator.start]
    pressed = (*msgspec.structs.astuple(profile.keys), *profile.start, *profile.menu, *usual)
    if key.removesuffix("_l") in (name.removesuffix("_l") for name in pressed):
        raise BadInput(f"The bot itself presses {key}. Choose another --stop-key.")
    if console.windowed and not console.private and has_display() and not is_wayland():
        listen_for_stop_key(key)
        log.info("%s stops the bot, as does Ctrl-C in this terminal.", key.upper())
