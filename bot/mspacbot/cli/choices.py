"""From options to settings, refusing combinations that mean nothing."""

import logging
import os
from argparse import Namespace

import msgspec

from mspacbot.agents import DEFAULT_AGENT, load_params, owner_of
from mspacbot.consoles.base import ConsoleSettings
from mspacbot.consoles.cartridge import find_rom
from mspacbot.consoles.desktop import private_display
from mspacbot.consoles.desktop.windows import has_display
from mspacbot.editions import find_edition
from mspacbot.errors import BadInput
from mspacbot.games.players import Player
from mspacbot_calibration.profile import read_profile

log = logging.getLogger(__name__)


def choose_player(agent: str | None, params: str | None, emulator: str | None = None) -> Player:
    agent = agent or owner_of(params) or ("gallagher" if emulator == "simplified" else DEFAULT_AGENT)
    return Player(agent, load_params(agent, params))


def refuse(options: Namespace, names: str, reason: str) -> None:
    for name in names.split():
        if (value := getattr(options, name, None)) is not None and value is not False:
            raise BadInput(f"--{name.replace('_', '-')} {reason}.")


def choose_console(options: Namespace, default: str) -> ConsoleSettings:
    profile = read_profile(options.profile) if options.profile else None
    running = options.attach is not None or options.region or (profile and not options.emulator)
    emulator = None if running else options.emulator or ("builtin" if options.private else default)
    private = options.private
    if emulator in ("builtin", "stella", "mame") and not private:
        wayland = os.environ.get("XDG_SESSION_TYPE") == "wayland"
        if wayland or not has_display():
            cause = "Wayland lets no program watch another's window" if wayland else "There is no display"
            if options.emulator or private_display.is_available():
                private = True
                log.info("%s: running %s on a private Xvfb display.", cause, emulator)
            else:
                emulator = "headless"
                log.info("%s, and Xvfb is not installed: using the headless emulator.", cause)
        elif not options.emulator:
            log.info("Using the builtin emulator, in a window. Ctrl-C in this terminal stops it.")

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
    return ConsoleSettings(
        emulator=emulator,
        edition=find_edition(options.edition or "atari").name,
        rom=options.rom and str(find_rom(options.rom)),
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
