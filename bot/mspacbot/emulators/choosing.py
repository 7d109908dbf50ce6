"""Turn a user's options into a connection's settings, and refuse combinations that mean nothing."""

import logging
import os
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from mspacbot.desktop import private_display, visible_display
from mspacbot.desktop.windows import has_display, is_wayland
from mspacbot.editions import DEFAULT_EDITION, edition_of_rom, find_edition
from mspacbot.editions.arcade.rom import PARENT, Clone
from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.emulators.levels import Levels, parse_levels
from mspacbot.emulators.mame_roms import clone_by_name, identify
from mspacbot.emulators.program import edition_of_program
from mspacbot.emulators.retroarch_cores import find_core
from mspacbot.emulators.simplified_settings import FITTED
from mspacbot.emulators.table import Mode, emulators_named, find_emulator, ways_to_run
from mspacbot.errors import BadInput, Fault, not_trusted
from mspacbot.files.profile import Profile, read_profile
from mspacbot.keys.controls import with_keys
from mspacbot.options import (
    DEFAULT_LOCK_STEP,
    DEFAULT_WINDOW,
    GHOSTS,
    SPEED,
    STICKY,
    ConnectionOptions,
    refuse,
)

_NOT_FOR_PROGRAMS = "emulator rom core ghosts speed private attach region profile keys start_keys hard"
_FOR_LEVELS = "is for the headless cartridge, the simulator or a --program"

log = logging.getLogger(__name__)


def _choose_edition(options: ConnectionOptions, profile: Profile | None, emulator: str | None) -> str | None:
    edition = find_edition(options.edition).name if options.edition else profile.edition if profile else None
    if profile and profile.edition not in (None, edition):
        raise BadInput(f"{options.profile} is a profile of the {profile.edition} game. Leave out --edition.")
    if emulator is None:
        return edition
    by_rom = edition_of_rom(options.rom and str(options.rom))
    runs_it = any(row.machine == by_rom.rom.machine for row in emulators_named(emulator))
    edition = edition or (by_rom.name if runs_it else DEFAULT_EDITION)
    rom = find_edition(edition).rom
    row = find_emulator(emulator, rom.machine)
    if row.mode is not Mode.SIMULATION and not (options.rom or rom.comes_with_bot):
        raise BadInput(f"No --rom was given for the {edition} edition. {ways_to_run(rom.machine)}")
    if not row.has_speed:
        refuse(f"is not for --emulator {emulator}, which runs at the game's own speed", speed=options.speed)
    if not row.fewer_ghosts:
        refuse(f"is not for --emulator {emulator} with the {edition} edition", ghosts=options.ghosts)
    if not row.any_level:
        refuse(_FOR_LEVELS, level=options.level)
    return edition


def _choose_display(options: ConnectionOptions, emulator: str, watched: bool) -> tuple[str, bool, bool]:
    """Return the emulator, whether it needs a private display, and whether that display is to be shown."""
    wayland = is_wayland()
    if has_display() and not wayland:
        if not options.emulator:
            log.info("Using the %s emulator, in a window.", emulator)
        return emulator, False, False
    cause = "This is Wayland" if wayland else "There is no display"
    if wayland and visible_display.server() and (watched or not private_display.is_available()):
        log.info("%s: running %s on a private display, in a window.", cause, emulator)
        return emulator, True, True
    if options.emulator or private_display.is_available():
        log.info("%s: running %s on a private Xvfb display.", cause, emulator)
        return emulator, True, False
    log.info("%s, and Xvfb is not installed: using the %s emulator.", cause, DEFAULT_LOCK_STEP)
    return DEFAULT_LOCK_STEP, False, False


def needs_live_view(options: ConnectionOptions, settings: ConnectionSettings) -> bool:
    """Whether a person at a desktop has asked for a game in a window, and would otherwise see nothing."""
    return is_wayland() and settings.private and not (options.private or settings.visible)


def _refuse_what_has_no_effect(options: ConnectionOptions, emulator: str | None) -> None:
    mode = emulators_named(emulator)[0].mode if emulator else Mode.WINDOW
    if emulator is None:
        reason = "is for an emulator that the bot launches, not for a running game"
        refuse(reason, private=options.private, rom=options.rom)
        refuse(_FOR_LEVELS, level=options.level)
    else:
        reason = "is for a game that you started, with --attach. A launched emulator has its usual keys"
        refuse(reason, keys=options.keys, start_keys=options.start_keys)
    if emulator != "retroarch":
        refuse("is for --emulator retroarch", core=options.core)
    if emulator != "simulated":
        refuse("is for --emulator simulated", hard=options.hard)
    if mode is not Mode.LOCK_STEP:
        reason = f"is for an emulator in lock step; add --emulator {DEFAULT_LOCK_STEP}"
        refuse(reason, sticky=options.sticky, ghosts=options.ghosts)
    if mode is not Mode.WINDOW:
        reason = f"is for a game in a window, not for the {emulator} emulator"
        refuse(reason, private=options.private, speed=options.speed, profile=options.profile)
    if mode is Mode.SIMULATION:
        refuse(f"is not for the {emulator} game, which has no pictures", rom=options.rom, delay=options.delay)


@cache
def _warn_once(message: str) -> None:
    log.warning("%s", message)


def _choose_clone(rom: str, emulator: str | None) -> Clone | None:
    try:
        found = identify(rom)
    except Fault:  # MAME is not installed, and RetroArch can do without it
        if emulator != "retroarch":
            raise
        return clone_by_name(rom)
    if found.wrong:
        _warn_once(f"{rom}: {found.verdict}")
    return found.clone


def choose_connection(
    options: ConnectionOptions, default: str = DEFAULT_LOCK_STEP, stored_profile: Profile | None = None
) -> ConnectionSettings:
    """Return the settings that the options ask for. `default` is the emulator if they name no game."""
    if not options.private:
        refuse("shows a private display; add --private", visible=options.visible)
    levels = parse_levels(options.level)
    shared = ConnectionSettings(
        sticky=STICKY if options.sticky is None else options.sticky,
        delay=options.delay,
        level=None if levels == Levels() else str(levels),
    )
    if (program := options.program) is not None:
        refuse("cannot go with --program", **{n: getattr(options, n) for n in _NOT_FOR_PROGRAMS.split()})
        named = find_edition(options.edition).name if options.edition else edition_of_program(program)
        return replace(shared, emulator=None, edition=named, program=program)
    profile = read_profile(Path(options.profile)) if options.profile else stored_profile
    running = options.attach is not None or options.region or (profile and not options.emulator)
    emulator = None if running else options.emulator or (DEFAULT_WINDOW if options.private else default)
    private, visible = options.private, options.visible
    if emulator and emulators_named(emulator)[0].mode is Mode.WINDOW and not private:
        emulator, private, visible = _choose_display(options, emulator, watched=default == DEFAULT_WINDOW)
    _refuse_what_has_no_effect(options, emulator)
    edition = _choose_edition(options, profile, emulator)
    game = find_edition(edition or DEFAULT_EDITION).rom
    rom = str(game.find(str(options.rom))) if options.rom else None
    core = find_core(game.machine, options.core and Path(options.core)) if emulator == "retroarch" else None
    return replace(
        shared,
        emulator=emulator,
        edition=edition,
        rom=rom,
        clone=_choose_clone(rom, emulator) if rom and game.machine == PARENT else None,
        core=str(core) if core else None,
        ghosts=options.ghosts or GHOSTS,
        speed=options.speed or SPEED,
        private=private,
        visible=visible,
        title=options.attach or None,
        region=options.region,
        profile=with_keys(profile, options.keys, options.start_keys),
        hard=options.hard,
        simulation=FITTED if emulator == "simplified" else None,
    )


def resume_connection(options: ConnectionOptions, stored: ConnectionSettings) -> ConnectionSettings:
    """Return the connection that the options ask for, with a run's settings for the options left out."""
    if options.emulator not in (None, stored.emulator) or (options.program and stored.program is None):
        return choose_connection(options)
    if stored.program is not None and options.program is None:
        raise not_trusted("That run names a program", "--program", stored.program)
    kept: dict[str, Any] = {"emulator": stored.emulator, "edition": stored.edition, "core": None}
    kept = stored.as_options() | kept
    if options.attach is not None or options.region or (options.profile and not stored.emulator):
        kept |= {"emulator": None, "region": None, "attach": None}
    values = ((each.name, getattr(options, each.name)) for each in fields(ConnectionOptions))
    given = {name: value for name, value in values if value is not None and value is not False}
    connection = choose_connection(ConnectionOptions(**kept | given), stored_profile=stored.profile)
    return replace(connection, simulation=stored.simulation or connection.simulation)


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def choose_workers(
    connection: ConnectionSettings, workers: int | None, scheduler: str | None
) -> tuple[ConnectionSettings, int]:
    """Return the settings and the number of workers. Games in windows each need a private display."""
    if scheduler:
        refuse("cannot go with --scheduler", workers=workers)
    if not connection.windowed:
        return connection, workers or _usable_cores()
    refuse("is for emulators without a window. For windows, use --workers", scheduler=scheduler)
    if workers is None:
        return connection, 1
    if connection.emulator is None and workers > 1:
        raise BadInput(
            "One running game cannot serve several --workers. Let the bot launch them with --emulator."
        )
    private = connection.emulator is not None and (workers > 1 or private_display.is_available())
    return replace(connection, private=connection.private or private), workers
