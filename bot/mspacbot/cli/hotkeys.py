"""The keys with which a person stops the bot, and saves a clip."""

import _thread
import logging
import sys
from collections.abc import Callable
from contextlib import closing, suppress

import msgspec

from mspacbot.capture.finding import in_title
from mspacbot.desktop import visible_display
from mspacbot.desktop.system import connect
from mspacbot.desktop.windows import has_display, is_wayland
from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.emulators.table import EMULATORS, Emulator, emulator_titled
from mspacbot.errors import BadInput, Fault
from mspacbot.files.profile import Profile, key_named
from mspacbot.keys.hotkey import listen_for_key
from mspacbot.options.commands import CLIP_KEY, STOP_KEY, STOP_KEY_IN_RETROARCH, GameOptions, PlayOptions

log = logging.getLogger(__name__)


def _may_attach_to_retroarch(connection: ConnectionSettings) -> bool:
    if connection.launched is None and has_display():
        with suppress(Fault), closing(connect()) as windows:  # A fault is reported when the game is opened.
            part = connection.title or (connection.profile and connection.profile.title) or ""
            titles = (each.title for each in windows.listed() if in_title(part, each.title))
            return any(each and each.name == "retroarch" for each in map(emulator_titled, titles))
    return False


def _keys_of_the_bot(connection: ConnectionSettings) -> set[str]:
    emulators: list[Emulator] = [connection.launched] if connection.launched else list(EMULATORS)
    if not (connection.launched or _may_attach_to_retroarch(connection)):
        emulators = [each for each in emulators if each.name != "retroarch"]
    profile = connection.profile or Profile()
    start = profile.start or [key for each in emulators for key in each.start]
    dismiss = [key for each in emulators for key in each.dismiss]
    pressed = (*msgspec.structs.astuple(profile.keys), *start, *profile.menu, *dismiss)
    return {name.removesuffix("_l") for name in pressed}


def _free_key(option: str, given: str, taken: set[str]) -> str:
    try:
        key = key_named(given)
    except ValueError as error:
        raise BadInput(f"{option}: {error}.") from error
    if key.removesuffix("_l") in taken:
        raise BadInput(f"The bot itself presses {key}, or stops at it. Choose another {option}.")
    return key


def _when_keys_can_be_heard(connection: ConnectionSettings, listen: Callable[[], None]) -> None:
    if connection.visible and visible_display.server() == "Xwayland":
        visible_display.when_open.append(listen)
    elif connection.windowed and (connection.visible or not connection.private) and has_display():
        listen()


def _shown(key: str) -> str:
    """Return the key's name for a message. On a Mac, a function key needs Fn."""
    return "Fn-" * (sys.platform == "darwin" and key[1:].isdigit()) + key.upper()


def arm_stop_key(options: GameOptions, connection: ConnectionSettings) -> str:
    """Listen for the stop key, and return it. It is needed because Ctrl-C goes to the focused game."""
    usual = STOP_KEY_IN_RETROARCH if _may_attach_to_retroarch(connection) else STOP_KEY
    given = usual if options.stop_key is None else options.stop_key
    key = _free_key("--stop-key", given, _keys_of_the_bot(connection))

    def listen() -> None:
        if listen_for_key(key, _thread.interrupt_main):
            where = " from the game's window" * (is_wayland() or bool(visible_display.when_open))
            log.info("%s stops the bot%s, as does Ctrl-C in this terminal.", _shown(key), where)
        else:
            log.warning("The stop key cannot be heard on this display. Use Ctrl-C in this terminal.")

    _when_keys_can_be_heard(connection, listen)
    return key


def arm_clip_key(
    options: PlayOptions, connection: ConnectionSettings, stop_key: str, pressed: Callable[[], None]
) -> None:
    """Have `pressed` called at each press. If the default key steers or stops the bot, no key saves clips."""
    taken = _keys_of_the_bot(connection) | {stop_key}
    if options.clip_key is None and CLIP_KEY in taken:
        return
    key = _free_key("--clip-key", CLIP_KEY if options.clip_key is None else options.clip_key, taken)

    def listen() -> None:
        if listen_for_key(key, pressed):
            log.info("%s, in the game's window, saves the last half minute as a video.", _shown(key))

    _when_keys_can_be_heard(connection, listen)
