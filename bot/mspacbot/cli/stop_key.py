"""The key that stops the bot from any window."""

import logging
import sys
from functools import partial

import msgspec

from mspacbot.cli.options import GameOptions
from mspacbot.desktop import visible_display
from mspacbot.desktop.windows import has_display, is_wayland
from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.emulators.table import EMULATORS
from mspacbot.errors import BadInput
from mspacbot.files.profile import Profile, key_named
from mspacbot.keys.stop_key import listen_for_stop_key

log = logging.getLogger(__name__)


def _listen(key: str) -> None:
    if not listen_for_stop_key(key):
        log.warning(
            "The stop key cannot be heard on this display. Stop the bot with Ctrl-C in this terminal."
        )
        return
    # On a Mac's keyboard the top row controls the music, unless Fn is held.
    name = "Fn-" * (sys.platform == "darwin" and key[1:].isdigit()) + key.upper()
    where = " from the game's window" * (is_wayland() or bool(visible_display.when_open))
    log.info("%s stops the bot%s, as does Ctrl-C in this terminal.", name, where)


def arm_stop_key(options: GameOptions, connection: ConnectionSettings) -> None:
    """Where the game has the user's keyboard, Ctrl-C would go to the game."""
    try:
        key = key_named(options.stop_key)
    except ValueError as error:
        raise BadInput(f"--stop-key: {error}.") from error
    profile = connection.profile or Profile()
    usual = () if profile.start else [key for emulator in EMULATORS for key in emulator.start]
    pressed = (*msgspec.structs.astuple(profile.keys), *profile.start, *profile.menu, *usual)
    if key.removesuffix("_l") in (name.removesuffix("_l") for name in pressed):
        raise BadInput(f"The bot itself presses {key}. Choose another --stop-key.")
    if connection.visible and visible_display.server() == "Xwayland":
        visible_display.when_open.append(partial(_listen, key))
    elif connection.windowed and (connection.visible or not connection.private) and has_display():
        _listen(key)
