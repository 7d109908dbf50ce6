"""From `evolve`'s options to a run's settings. Those left out are the stored run's, if there is one."""

import shlex
from copy import copy
from dataclasses import replace
from typing import TypeVar

import msgspec

from mspacbot.agents import AGENTS, resolve_agent, stored_agent
from mspacbot.agents.importing import same_agent
from mspacbot.agents.kinds import AgentKind
from mspacbot.agents.own_measures import refuse_unnamed
from mspacbot.cli.options import (
    DISCOVERY_GAMES,
    DISCOVERY_POPULATION,
    PBIL_LEARNING_RATE,
    POPULATIONS,
    TUNING_GAMES,
    EvolveOptions,
)
from mspacbot.cli.run_commands import new_run_command
from mspacbot.editions import DEFAULT_EDITION, find_edition
from mspacbot.emulators.choosing import choose_connection, choose_workers
from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.emulators.opening import open_connection
from mspacbot.emulators.table import Mode
from mspacbot.emulators.versions import versions_of
from mspacbot.errors import BadInput
from mspacbot.evaluation.fitness import refuse_constant_fitness
from mspacbot.evaluation.players import choose_player
from mspacbot.evolution.discovery.starting import from_rules
from mspacbot.evolution.folder import METHOD_SETTINGS, RunSettings, is_run, read_settings
from mspacbot.fuzzy.parser import parse_rules
from mspacbot.fuzzy.rules import RuleBase
from mspacbot.options import GHOSTS, SPEED, ConnectionOptions, check_ranges, refuse
from mspacbot.spelling import suggest

T = TypeVar("T")


def _or(given: T | None, stored: T) -> T:
    return stored if given is None else given


def resume_connection(options: ConnectionOptions, stored: ConnectionSettings) -> ConnectionSettings:
    """The connection that the options ask for, with a run's own settings wherever they say nothing."""
    options = copy(options)
    if options.emulator not in (None, stored.emulator) or (options.program and stored.program is None):
        return choose_connection(options)
    if stored.program is not None and options.program is None:
        raise BadInput(
            "That run names a program, which is started only if you name it too. "
            f"If you trust it, add --program {shlex.quote(stored.program[:500])}"
        )
    names_a_game = options.region or options.emulator or (options.profile and not stored.emulator)
    if stored.program is None and options.attach is None and not names_a_game:
        options.emulator, options.region = stored.emulator, stored.region
        options.attach = None if stored.emulator else stored.title or ""
    options.edition, options.delay = options.edition or stored.edition, _or(options.delay, stored.delay)
    options.rom, options.level = options.rom or stored.rom, options.level or stored.level
    if stored.mode is Mode.LOCK_STEP:
        options.sticky = _or(options.sticky, stored.sticky)
        options.ghosts = options.ghosts or (stored.ghosts if stored.ghosts != GHOSTS else None)
    elif stored.mode is Mode.SIMULATION:
        options.hard = options.hard or stored.hard
    elif stored.mode is Mode.WINDOW:
        options.speed = options.speed or (stored.speed if stored.speed != SPEED else None)
        options.private = options.private or stored.private
    check_ranges(**vars(options))  # the file's values get the checks that the command line's had
    connection = choose_connection(options, stored_profile=stored.profile)
    return msgspec.structs.replace(connection, simulation=stored.simulation or connection.simulation)


def _names_to_tune(text: str | None, agent: AgentKind) -> tuple[str, ...]:
    names = agent.space.names
    if text is None:
        return agent.space.unheld
    given = text.replace(",", " ").split()
    if given == ["all"] and "all" not in names:
        return tuple(names)
    for name in given:
        if name not in names:
            hint = suggest(name, names) or f" It has: {', '.join(names[:30]) or 'none'}."
            raise BadInput(f"--tune: {agent.name} has no parameter {name!r:.60}.{hint}")
    return tuple(name for name in names if name in given)


def _stored_agent(options: EvolveOptions, stored: RunSettings) -> AgentKind:
    folder = options.run_dir
    agent = (
        resolve_agent(options.agent) if options.agent else stored_agent(stored.agent, folder, stored.rules)
    ).with_measures(options.measures)
    if not (same_agent(agent.name, stored.agent) or (stored.rules and agent.rules)):
        raise BadInput(
            f"The run in {folder} was started with {stored.agent} for --agent. "
            "Leave that option out to resume it, or choose a new folder."
        )
    rules = agent.in_edition(stored.connection.edition).rules
    rules_differ = stored.rules and rules and not rules.says_the_same(parse_rules(stored.rules))
    if rules_differ or stored.agent_code not in (None, agent.checksum):
        raise BadInput(
            f"The agent {agent.name} has changed since the run in {folder} began, so its games cannot be "
            "compared with new ones. To begin a new run, from its result where that still fits: "
            + new_run_command(folder, stored, agent)
        )
    return agent


def _with_edition(connection: ConnectionSettings) -> ConnectionSettings:
    """A running game is looked at first, since an agent's defaults depend on the edition."""
    if connection.edition:
        return connection
    with open_connection(connection) as opened:
        return msgspec.structs.replace(connection, edition=opened.edition)


def _choose_games(
    options: EvolveOptions, named: ConnectionSettings, in_simulator: bool
) -> tuple[ConnectionSettings, ConnectionSettings | None, int]:
    """Where a run searches, where it reports if that is elsewhere, and the number of workers."""
    named, workers = choose_workers(named, options.workers, options.scheduler)
    if not in_simulator or named.mode is Mode.SIMULATION:
        return named, None, workers
    return ConnectionSettings(emulator="simulated", edition=named.edition, level=named.level), named, workers


def _choose_new_games(
    options: EvolveOptions, simulate: bool
) -> tuple[ConnectionSettings, ConnectionSettings | None, int]:
    """With `simulate`, the run searches in the simulator unless --emulator or a running game is named."""
    simulate &= options.attach is None and not (options.emulator or options.region or options.profile)
    comes_with_bot = find_edition(options.edition or DEFAULT_EDITION).rom.comes_with_bot
    if simulate and not (options.rom or options.program or comes_with_bot):
        options = replace(options, emulator="simulated")
    return _choose_games(options, choose_connection(options), simulate)


def _suits_trials(options: EvolveOptions) -> bool:
    """A whole game of an agent that searches takes a minute, and is one noisy number.

    So it is tuned on trials in the simulator, unless an option asks for another game or method.
    """
    others = options.program, options.rom, options.frames, options.delay, options.sticky, options.ghosts
    return (
        all(each is None for each in others)
        and options.optimiser in (None, "spsa")
        and options.fitness in (None, "net")
        and choose_player(options.agent, options.params).agent.searches
    )


def _on_trials(connection: ConnectionSettings) -> ConnectionSettings:
    return msgspec.structs.replace(
        connection, level=find_edition(connection.edition or DEFAULT_EDITION).trial_levels
    )


def _starting_rules(options: EvolveOptions, edition: str | None) -> RuleBase | None:
    """The rules from which the options ask --discover to start."""
    if not (options.agent or options.params):
        return None
    rules = choose_player(options.agent, options.params).rules_in(edition)
    if rules is None or rules.searches:
        raise BadInput(
            "--discover starts from rules over the plain measures, such as those of --agent handa."
        )
    from_rules(rules)  # refuses what the search cannot vary
    return rules


def _new_discovery(options: EvolveOptions) -> tuple[RunSettings, AgentKind, int]:
    connection, reporting, workers = _choose_new_games(options, simulate=True)
    fitness = options.fitness or ("net" if connection.levels.are_trials else "score")
    refuse_constant_fitness(fitness, options.frames)
    connection = _with_edition(connection)
    start, agent = (
        _starting_rules(options, connection.edition),
        AGENTS["handa"].with_measures(options.measures),
    )
    first = (
        AgentKind.of_rules(start, options.agent or "The start", measures=agent.measures) if start else agent
    )
    first.check_measures()
    choose_player(agent, None, connection)  # Gallagher and Ryan's game takes no rule base
    population = DISCOVERY_POPULATION if connection.mode is Mode.SIMULATION else DISCOVERY_POPULATION // 6
    settings = RunSettings(
        agent=agent.name,
        optimiser="es",
        fitness=fitness,
        games=options.games or DISCOVERY_GAMES,
        seed=options.seed or 0,
        frames=options.frames,
        population=options.population or population,
        connection=connection,
        params={},
        versions=versions_of(reporting or connection),
        rules=str(start) if start else None,
        agent_code=first.checksum,
        measures=first.measures_file,
        discover=True,
        report_connection=reporting,
    )
    return settings, agent, workers


def _new_tuning(options: EvolveOptions) -> tuple[RunSettings, AgentKind, int]:
    by_trials = _suits_trials(options)
    connection, reporting, workers = _choose_new_games(options, simulate=by_trials)
    if by_trials and connection.emulator == "simulated" and options.level is None:
        connection, reporting = _on_trials(connection), reporting and _on_trials(reporting)
    player = choose_player(options.agent, options.params, connection, options.measures)
    on_trials = connection.levels.are_trials
    optimiser = options.optimiser or ("spsa" if on_trials else player.agent.optimiser)
    is_pbil = optimiser == "pbil"
    if not is_pbil:
        refuse("is for --optimiser pbil", learning_rate=options.learning_rate, anneal=options.anneal)
    if optimiser in ("es", "race"):
        refuse("is for --optimiser spsa, pbil or cma", population=options.population)
    if optimiser == "spsa" and (options.population or 0) % 2:
        raise BadInput("spsa plays its candidates in pairs. Make --population even.")
    fitness = options.fitness or ("net" if on_trials else player.agent.fitness)
    refuse_constant_fitness(fitness, options.frames)
    connection = _with_edition(connection)
    own = player.agent.in_edition(connection.edition)
    settings = RunSettings(
        agent=player.agent.name,
        optimiser=optimiser,
        fitness=fitness,
        games=options.games or TUNING_GAMES[optimiser],
        seed=options.seed or 0,
        frames=options.frames,
        population=options.population or POPULATIONS.get(optimiser),
        learning_rate=options.learning_rate or (PBIL_LEARNING_RATE if is_pbil else None),
        anneal=options.anneal or (1.0 if is_pbil else None),
        connection=connection,
        params=player.params_in(connection.edition),
        tune=_names_to_tune(options.tune, own),
        versions=versions_of(reporting or connection),
        agent_code=player.agent.checksum,
        measures=player.agent.measures_file,
        rules=str(own.rules) if own.rules and own.name not in ("handa", "lookahead") else None,
        report_connection=reporting,
    )
    return settings, player.agent, workers


def _resumed(options: EvolveOptions, stored: RunSettings) -> tuple[RunSettings, AgentKind, int]:
    """The stored record with each option that was given written over it. `claim_run` compares the two."""
    refuse_unnamed(stored.measures, options.measures, options.run_dir)
    named = resume_connection(options, stored.report_connection or stored.connection)
    connection, reporting, workers = _choose_games(options, named, stored.report_connection is not None)
    given = {name: value for name in METHOD_SETTINGS if (value := getattr(options, name)) is not None}
    given |= {"connection": connection, "report_connection": reporting}
    given["versions"] = versions_of(reporting or connection)
    if stored.discover:
        agent, start = (
            AGENTS["handa"].with_measures(options.measures),
            _starting_rules(options, connection.edition),
        )
        if stored.rules:  # Other measures count as other code, and the run goes on from its result.
            first = stored_agent(str(options.run_dir), options.run_dir, stored.rules).with_measures(
                agent.measures
            )
            first.check_measures()
            given["agent_code"] = first.checksum
        if start and not (stored.rules and start.says_the_same(parse_rules(stored.rules))):
            raise BadInput(
                f"The run in {options.run_dir} began from other rules. Leave out --agent and --params."
            )
    else:
        refuse("cannot turn a run of parameters into another. Choose a new folder", discover=options.discover)
        agent = _stored_agent(options, stored)
        own = agent.in_edition(connection.edition)
        player = choose_player(agent, options.params or own.space.nearest(stored.params), connection)
        given |= {"params": player.params_in(connection.edition), "agent_code": agent.checksum}
        given["tune"] = _names_to_tune(options.tune, own) if options.tune else stored.tune
    return msgspec.structs.replace(stored, **given), agent, workers


def choose_run(options: EvolveOptions) -> tuple[RunSettings, AgentKind, int]:
    """The run's settings, its agent, and the number of workers."""
    stored = read_settings(options.run_dir) if is_run(options.run_dir) else None
    if stored.discover if stored else options.discover:
        unused = {name: getattr(options, name) for name in ("optimiser", "learning_rate", "anneal", "tune")}
        refuse("is for tuning parameters, not for --discover", **unused)
    if stored:
        return _resumed(options, stored)
    return _new_discovery(options) if options.discover else _new_tuning(options)
