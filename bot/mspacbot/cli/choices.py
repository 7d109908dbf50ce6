"""From options to settings, refusing combinations that mean nothing."""

import logging
import os
from argparse import Namespace
from pathlib import Path

import msgspec

from mspacbot.agents import DEFAULT_AGENT, load_params, owner_of
from mspacbot.consoles.base import ConsoleSettings
from mspacbot.consoles.cartridge import find_rom
from mspacbot.consoles.desktop import private_display
from mspacbot.consoles.desktop.keyboard import listen_for_stop_key
from mspacbot.consoles.desktop.windows import has_display, is_wayland
from mspacbot.editions import find_edition
from mspacbot.errors import BadInput
from mspacbot.games.players import Player
from mspacbot_calibration.profile import Profile, key_named, read_profile

_STOP_KEY = "f8"
_WATCH = " `play --show` lets you watch."

log = logging.getLogger(__name__)


def choose_player(agent: str | None, params: str | None, emulator: str | None = None) -> Player:
    agent = agent or owner_of(params) or ("gallagher" if emulator == "simplified" else DEFAULT_AGENT)
    return Player(agent, load_params(agent, params))


def refuse(options: Namespace, names: str, reason: str) -> None:
    for name in names.split():
        if (value := getattr(options, name, None)) is not None and value is not False:
            raise BadInput(f"--{name.replace('_', '-')} {reason}.")


def _choose_edition(options: Namespace, profile: Profile | None, emulator: str | None) -> str | None:
    edition = find_edition(options.edition).name if options.edition else profile.edition if profile else None
    if profile and profile.edition not in (None, edition):
        raise BadInput(f"{options.profile} is a profile of the {profile.edition} game. Leave out --edition.")
    if emulator is None:
        return edition
    is_arcade_set = emulator == "mame" and Path(options.rom or "").name.lower().startswith("mspacman.")
    edition = edition or (
        "arcade" if is_arcade_set and not options.rom.lower().endswith((".bin", ".a26")) else "atari"
    )
    if edition == "arcade" and emulator != "mame":
        raise BadInput(
            "The arcade game needs your own copy of it. Give --emulator mame --rom mspacman.zip, "
            "or start it yourself and give --attach."
        )
    return edition


def arm_stop_key(options: Namespace, console: ConsoleSettings) -> None:
    """Where the game has the user's keyboard, Ctrl-C would go to the game."""
    try:
        key = key_named(options.stop_key or _STOP_KEY)
    except ValueError as error:
        raise BadInput(f"--stop-key: {error}.") from error
    profile = console.profile or Profile()
    usual = () if profile.start else ("space", "ctrl", "5", "1")
    pressed = (*msgspec.structs.astuple(profile.keys), *profile.start, *profile.menu, *usual)
    if key.removesuffix("_l") in (name.removesuffix("_l") for name in pressed):
        raise BadInput(f"The bot itself presses {key}. Choose another --stop-key.")
    if console.windowed and not console.private and has_display() and not is_wayland():
        listen_for_stop_key(key)
        log.info("%s stops the bot, as does Ctrl-C in this terminal.", key.upper())


def choose_console(options: Namespace, default: str) -> ConsoleSettings:
    profile = read_profile(options.profile) if options.profile else None
    running = options.attach is not None or options.region or (profile and not options.emulator)
    emulator = None if running else options.emulator or ("builtin" if options.private else default)
    private = options.private
    if emulator in ("builtin", "stella", "mame") and not private:
        wayland = is_wayland()
        if wayland or not has_display():
            cause = "Wayland lets no program watch another's window" if wayland else "There is no display"
            if options.emulator or private_display.is_available():
                private = True
                log.info("%s: running %s on a private Xvfb display.%s", cause, emulator, _WATCH * wayland)
            else:
                emulator = "headless"
                log.info("%s, and Xvfb is not installed: using the headless emulator.", cause)
        elif not options.emulator:
            log.info("Using the builtin emulator, in a window.")

    if emulator is None:
        refuse(options, "private rom", "is for an emulator that the bot launches, not for a running game")
    if emulator != "headless":
        refuse(options, "sticky ghosts", "is for the headless emulator; add --emulator headless")
    if emulator in ("headless", "simplified"):
        refuse(
            options, "private speed profile", f"is for a game in a window, not for the {emulator} emulator"
        )
    if emulator == "simplified":
        refuse(
            options, "rom delay record show deaths", "is not for the simplified game, which has no pictures"
        )
    edition = _choose_edition(options, profile, emulator)
    rom = options.rom
    return ConsoleSettings(
        emulator=emulator,
        edition=edition,
        rom=rom and str(find_rom(rom) if edition == "atari" else Path(rom).absolute()),
        sticky=0.25 if options.sticky is None else options.sticky,
        delay=options.delay,
        ghosts=options.ghosts or 4,
        speed=options.speed or 1.0,
        private=private,
        title=options.attach or None,
        region=options.region,
        profile=profile,
    )


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def choose_workers(options: Namespace, console: ConsoleSettings) -> tuple[ConsoleSettings, int]:
    """Windows can be played in parallel only on displays of their own."""
    if not console.windowed:
        return console, options.workers or _usable_cores()
    if options.scheduler:
        raise BadInput(
            "--scheduler is for the headless and simplified emulators. For windows, use --workers."
        )
    if options.workers is None:
        return console, 1
    if console.emulator is None and options.workers > 1:
        raise BadInput(
            "One running game cannot serve several --workers. Let the bot launch them with --emulator."
        )
    private = console.emulator is not None and (options.workers > 1 or private_display.is_available())
    return msgspec.structs.replace(console, private=console.private or private), options.workers
