"""From `evolve`'s options to a run's settings. Those left out are the stored run's, if there is one."""

import shlex
from copy import copy
from typing import TypeVar

import msgspec

from mspacbot.agents import resolve_agent, stored_agent
from mspacbot.agents.importing import same_agent
from mspacbot.agents.kinds import AgentKind
from mspacbot.cli.options import Options
from mspacbot.consoles.base import ConsoleSettings
from mspacbot.consoles.choosing import choose_console, choose_workers
from mspacbot.consoles.emulators import Mode
from mspacbot.consoles.options import refuse
from mspacbot.consoles.versions import versions_of
from mspacbot.errors import BadInput
from mspacbot.evolution import pbil, race
from mspacbot.evolution.folder import VERSION, RunSettings, is_run, read_settings
from mspacbot.games.players import choose_player
from mspacbot_calibration.spelling import suggest

T = TypeVar("T")
_GAMES = {"es": 5, "cma": 5, "pbil": 10, "race": race.GAMES}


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
    options.frames, options.tune = _or(options.frames, stored.frames), options.tune or list(stored.tuned)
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


def choose_run(options: Options) -> tuple[RunSettings, AgentKind, int]:
    """Also gives the agent, and the number of workers."""
    stored = read_settings(options.run_dir) if is_run(options.run_dir) else None
    options = _with_stored(options, stored) if stored else options
    console, workers = choose_workers(choose_console(options), options.workers, options.scheduler)
    if stored:
        console = with_stored_simulation(console, stored.console)
        agent = resolve_agent(options.agent) if options.agent else stored_agent(stored.agent, options.run_dir)
        if not same_agent(agent.name, stored.agent):
            raise BadInput(
                f"The run in {options.run_dir} was started with {stored.agent} for --agent. "
                "Leave that option out to resume it, or choose a new folder."
            )
        player = choose_player(agent, options.params or stored.params, console)
    else:
        player = choose_player(options.agent, options.params, console)
    optimiser = options.optimiser or player.agent.optimiser
    is_pbil = optimiser == "pbil"
    if not is_pbil:
        refuse("is for --optimiser pbil", learning_rate=options.learning_rate, anneal=options.anneal)
    if optimiser in ("es", "race"):
        refuse("is for --optimiser pbil or cma", population=options.population)
    settings = RunSettings(
        version=stored.version if stored else VERSION,
        agent=stored.agent if stored else player.agent.name,
        optimiser=optimiser,
        fitness=options.fitness or player.agent.fitness,
        games=options.games or _GAMES[optimiser],
        seed=options.seed or 0,
        frames=options.frames,
        population=options.population or (pbil.POPULATION if is_pbil else None),
        learning_rate=options.learning_rate or (pbil.LEARNING_RATE if is_pbil else None),
        anneal=options.anneal or (1.0 if is_pbil else None),
        console=console,
        params=player.params,
        tune=_names_to_tune(options.tune, player.agent),
        versions=versions_of(console),
    )
    return settings, player.agent, workers
