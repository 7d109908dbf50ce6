"""From `evolve`'s options to a run's settings. Those left out are the stored run's, if there is one."""

import itertools
import os
import shlex
from copy import copy
from pathlib import Path
from typing import TypeVar

import msgspec

from mspacbot.agents import resolve_agent, stored_agent
from mspacbot.agents.importing import code_checksum, same_agent
from mspacbot.agents.kinds import AgentKind
from mspacbot.cli.options import Options
from mspacbot.consoles.base import ConsoleSettings
from mspacbot.consoles.choosing import choose_console, choose_workers
from mspacbot.consoles.emulators import Mode
from mspacbot.consoles.opening import open_console
from mspacbot.consoles.options import refuse
from mspacbot.consoles.versions import versions_of
from mspacbot.errors import BadInput
from mspacbot.evolution import pbil, race
from mspacbot.evolution.folder import BEST, RunSettings, course, is_run, read_settings
from mspacbot.games.fitness import refuse_constant_fitness
from mspacbot.games.players import choose_player
from mspacbot_calibration.spelling import suggest

T = TypeVar("T")
_GAMES = {"es": 5, "cma": 5, "pbil": 10, "race": race.GAMES}
_OPTIMISER_OPTIONS = (
    "optimiser",
    "fitness",
    "games",
    "seed",
    "frames",
    "population",
    "learning_rate",
    "anneal",
)


def _or(given: T | None, stored: T) -> T:
    return stored if given is None else given


def with_stored_console(options: Options, stored: ConsoleSettings) -> Options:
    options = copy(options)
    if options.emulator not in (None, stored.emulator) or (options.program and stored.program is None):
        return options
    if stored.program is not None and options.program is None:
        raise BadInput(
            "That run names a program, which is started only if you name it too. "
            f"If you trust it, add --program {shlex.quote(stored.program[:500])}"
        )
    if (
        stored.program is None
        and options.attach is None
        and not (options.region or options.emulator or (options.profile and not stored.emulator))
    ):
        options.emulator, options.region = stored.emulator, stored.region
        options.attach = None if stored.emulator else stored.title or ""
    options.edition, options.delay = options.edition or stored.edition, _or(options.delay, stored.delay)
    options.rom = options.rom or stored.rom
    if stored.mode is Mode.LOCK_STEP:
        options.sticky = _or(options.sticky, stored.sticky)
        options.ghosts = options.ghosts or (
            stored.ghosts if stored.ghosts != ConsoleSettings().ghosts else None
        )
    elif stored.mode is Mode.WINDOW:
        options.speed, options.private = options.speed or stored.speed, options.private or stored.private
        options.profile = options.profile or stored.profile
    options.__post_init__()  # the file's values get the checks that the command line's had
    return options


def with_stored_simulation(console: ConsoleSettings, stored: ConsoleSettings) -> ConsoleSettings:
    """No option names these settings."""
    if console.simulation and stored.simulation:
        return msgspec.structs.replace(console, simulation=stored.simulation)
    return console


def _with_stored(options: Options, stored: RunSettings) -> Options:
    options = with_stored_console(options, stored.console)
    options.optimiser, options.fitness = (
        options.optimiser or stored.optimiser,
        options.fitness or stored.fitness,
    )
    options.games, options.seed = options.games or stored.games, _or(options.seed, stored.seed)
    options.frames, options.tune = _or(options.frames, stored.frames), options.tune or list(stored.tune or ())
    if options.optimiser == stored.optimiser:
        options.population, options.anneal = (
            options.population or stored.population,
            options.anneal or stored.anneal,
        )
        options.learning_rate = options.learning_rate or stored.learning_rate
    return options


def _names_to_tune(given: list[str] | None, agent: AgentKind) -> tuple[str, ...]:
    names = agent.space.names
    if given is None:
        return tuple(each.name for each in agent.space.parameters if not each.held)
    if given == ["all"] and "all" not in names:
        return tuple(names)
    for name in given:
        if name not in names:
            hint = suggest(name, names) or f" It has: {', '.join(names[:30]) or 'none'}."
            raise BadInput(f"--tune: {agent.name} has no parameter {name!r:.60}.{hint}")
    return tuple(name for name in names if name in given)


def _new_run_command(folder: Path, stored: RunSettings, agent: AgentKind) -> str:
    """It starts a run like the stored one, from that run's result."""
    folder = Path(os.path.normpath(folder)) if folder.name.strip(".") else folder.resolve()
    new = next(path for number in itertools.count(2) if not (path := Path(f"{folder}-{number}")).exists())
    console, usual = stored.console, course(msgspec.structs.replace(stored, console=ConsoleSettings()))
    values = {name: value for name, value in course(stored).items() if value != usual[name]}
    values |= {name: usual[name] for name in _OPTIMISER_OPTIONS} | {"rom": console.rom}
    if stored.tune != _names_to_tune(None, agent) and set(stored.tune or ()) <= set(agent.space.names):
        values["tune"] = usual["tune"]
    if console.region:
        values["region"] = ",".join(map(str, console.region))
    elif console.row is None:
        values["attach"] = console.title or ""
    words = ["mspacbot", "evolve", str(new), "--agent", agent.name, "--params", str(folder / BEST)]
    for name, value in values.items():
        if value is not None and name not in ("visible", "simulation"):
            words += [f"--{name.replace('_', '-')}", str(value)]
    return shlex.join(words + ["--private"] * console.private)


def _stored_agent(options: Options, stored: RunSettings) -> AgentKind:
    folder = options.run_dir
    agent = resolve_agent(options.agent) if options.agent else stored_agent(stored.agent, folder)
    if not same_agent(agent.name, stored.agent):
        raise BadInput(
            f"The run in {folder} was started with {stored.agent} for --agent. "
            "Leave that option out to resume it, or choose a new folder."
        )
    if stored.agent_code not in (None, code_checksum(agent.agent)):
        raise BadInput(
            f"The code of {agent.name} has changed since the run in {folder} began, so its games cannot be "
            "compared with new ones. To begin a new run from its result: "
            + _new_run_command(folder, stored, agent)
        )
    return agent


def _with_edition(console: ConsoleSettings) -> ConsoleSettings:
    """A running game is looked at first, since an agent's defaults depend on the edition."""
    if console.edition:
        return console
    with open_console(console) as opened:
        return msgspec.structs.replace(console, edition=opened.edition)


def choose_run(options: Options) -> tuple[RunSettings, AgentKind, int]:
    """Also gives the agent, and the number of workers."""
    stored = read_settings(options.run_dir) if is_run(options.run_dir) else None
    options = _with_stored(options, stored) if stored else options
    console, workers = choose_workers(choose_console(options), options.workers, options.scheduler)
    if stored:
        console = with_stored_simulation(console, stored.console)
        agent = _stored_agent(options, stored)
        player = choose_player(agent, options.params or agent.space.nearest(stored.params), console)
    else:
        player = choose_player(options.agent, options.params, console)
    optimiser = options.optimiser or player.agent.optimiser
    is_pbil = optimiser == "pbil"
    if not is_pbil:
        refuse("is for --optimiser pbil", learning_rate=options.learning_rate, anneal=options.anneal)
    if optimiser in ("es", "race"):
        refuse("is for --optimiser pbil or cma", population=options.population)
    fitness, tune = options.fitness or player.agent.fitness, _names_to_tune(options.tune, player.agent)
    if not stored:
        refuse_constant_fitness(fitness, options.frames)
        console = _with_edition(console)
    settings = RunSettings(
        agent=stored.agent if stored else player.agent.name,
        optimiser=optimiser,
        fitness=fitness,
        games=options.games or _GAMES[optimiser],
        seed=options.seed or 0,
        frames=options.frames,
        population=options.population or (pbil.POPULATION if is_pbil else None),
        learning_rate=options.learning_rate or (pbil.LEARNING_RATE if is_pbil else None),
        anneal=options.anneal or (1.0 if is_pbil else None),
        console=console,
        params=player.params_in(console.edition),
        tune=tune,
        versions=versions_of(console),
        agent_code=code_checksum(player.agent.agent),
    )
    return settings, player.agent, workers
