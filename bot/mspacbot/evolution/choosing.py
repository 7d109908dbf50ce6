"""Turn `evolve`'s options into a run's settings. An option that is left out keeps its stored value."""

import dataclasses

from msgspec.structs import replace

from mspacbot.agents import stored_agent
from mspacbot.agents.importing import same_agent
from mspacbot.agents.kinds import AgentKind
from mspacbot.agents.own_measures import refuse_unnamed
from mspacbot.editions import DEFAULT_EDITION, find_edition
from mspacbot.emulators.choosing import choose_connection, choose_workers, resume_connection
from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.emulators.opening import open_connection
from mspacbot.emulators.versions import versions_of
from mspacbot.errors import BadInput
from mspacbot.evaluation.fitness import refuse_constant_fitness
from mspacbot.evaluation.players import Player, choose_player
from mspacbot.evolution.commands import new_run_command
from mspacbot.evolution.discovery.starting import from_rules
from mspacbot.evolution.folder import (
    GOAL,
    METHOD_SETTINGS,
    Goal,
    RunSettings,
    is_run,
    read_goal,
    read_settings,
)
from mspacbot.files.jsonfile import write_json
from mspacbot.fuzzy.parser import parse_rules
from mspacbot.options import refuse
from mspacbot.options.commands import CHECKPOINTS, FINAL_TRIALS, METHODS, EvolveOptions
from mspacbot.spelling import suggest

_REAL_POPULATION_SHARE = 1 / 6  # --discover has a smaller population outside the simulator.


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
    agent = stored_agent(stored.agent, folder, stored.rules, options.agent).with_measures(options.measures)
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


def _suits_trials(options: EvolveOptions) -> bool:
    """Whether to tune on trials, which are games of one level in the simulator.

    They suit an agent that searches, whose whole game takes a minute and gives one noisy number. An option
    that asks for another game or method rules them out.
    """
    others = options.program, options.rom, options.frames, options.delay, options.sticky, options.ghosts
    return (
        all(each is None for each in others)
        and options.optimiser in (None, "spsa")
        and options.fitness in (None, "net")
        and choose_player(options.agent, options.params).agent.searches
    )


def _choose_games(
    options: EvolveOptions, stored: RunSettings | None
) -> tuple[ConnectionSettings, ConnectionSettings | None, int]:
    """Return the game to tune in, the game to check the result in if it is another, and the workers."""
    if stored:
        named, in_simulator = resume_connection(options, stored.final_game), bool(stored.report_connection)
    else:
        by_trials = not options.discover and _suits_trials(options)
        names_a_game = options.attach is not None or options.emulator or options.region or options.profile
        in_simulator = (options.discover or by_trials) and not names_a_game
        edition = find_edition(options.edition or DEFAULT_EDITION)
        if in_simulator and not (options.rom or options.program or edition.rom.comes_with_bot):
            options = dataclasses.replace(options, emulator="simulated")
        named = choose_connection(options)
        if by_trials and (in_simulator or named.emulator == "simulated") and options.level is None:
            named = replace(named, level=named.game.trial_levels)
    named, workers = choose_workers(named, options.workers, options.scheduler)
    if named.simulated or not in_simulator:
        return named, None, workers
    return ConnectionSettings(emulator="simulated", edition=named.edition, level=named.level), named, workers


def _default_settings(options: EvolveOptions, agent: AgentKind, game: ConnectionSettings) -> RunSettings:
    """Return a new run's settings before its options are written over them, and refuse those that clash."""
    on_trials = game.levels.are_trials
    optimiser = options.optimiser or ("spsa" if on_trials and not options.discover else agent.optimiser)
    if optimiser != "pbil":
        refuse("is for --optimiser pbil", learning_rate=options.learning_rate, anneal=options.anneal)
    if optimiser in ("es", "race") and not options.discover:
        refuse("is for --optimiser spsa, pbil or cma", population=options.population)
    if optimiser == "spsa" and (options.population or 0) % 2:
        raise BadInput("spsa plays its candidates in pairs. Make --population even.")
    fitness = options.fitness or ("net" if on_trials else agent.fitness)
    refuse_constant_fitness(fitness, options.frames)
    usual = METHODS["--discover" if options.discover else optimiser]
    share = _REAL_POPULATION_SHARE if options.discover and not game.simulated else 1
    return RunSettings(
        agent=agent.name,
        optimiser=optimiser,
        fitness=fitness,
        games=usual.games,
        seed=0,
        population=usual.population and round(usual.population * share),
        learning_rate=usual.learning_rate,
        anneal=usual.anneal,
        connection=game,
        params={},
        discover=options.discover,
    )


def _discovery_start(options: EvolveOptions, run: RunSettings, agent: AgentKind, is_new: bool) -> RunSettings:
    """Return the settings with the rules from which --discover starts, if the options name any."""
    if options.agent or options.params:
        start = choose_player(options.agent, options.params).rules_in(run.connection.edition)
        if start is None or start.searches:
            raise BadInput("--discover starts from rules over the plain measures, such as --agent handa's.")
        from_rules(start)  # This refuses rules that the genetic algorithm cannot vary.
        if not (is_new or (run.rules and start.says_the_same(parse_rules(run.rules)))):
            raise BadInput(f"{options.run_dir} began from other rules. Leave out --agent and --params.")
        run = replace(run, rules=run.rules or str(start))
    if not run.rules:
        return run
    first = stored_agent(options.agent or str(options.run_dir), options.run_dir, run.rules)
    (first := first.with_measures(agent.measures)).check_measures()
    return replace(run, agent_code=first.checksum, measures=first.measures_file)


def _tuning_start(options: EvolveOptions, run: RunSettings, player: Player, is_new: bool) -> RunSettings:
    """Return the settings with the parameters from which tuning starts, and the names of those that vary."""
    own = player.agent.in_edition(run.connection.edition)
    return replace(
        run,
        params=player.params_in(run.connection.edition),
        tune=_names_to_tune(options.tune, own) if is_new or options.tune else run.tune,
        agent_code=player.agent.checksum,
        measures=player.agent.measures_file,
        rules=str(own.rules) if own.rules and own.name not in ("handa", "lookahead") else None,
    )


def choose_run(options: EvolveOptions) -> tuple[RunSettings, AgentKind, int]:
    """Return the run's settings, its agent, and the number of workers.

    The options are written over a stored run's settings, and `claim_run` refuses any change that matters.
    """
    stored = read_settings(options.run_dir) if is_run(options.run_dir) else None
    if discover := stored.discover if stored else options.discover:
        unused = {name: getattr(options, name) for name in ("optimiser", "learning_rate", "anneal", "tune")}
        refuse("is for tuning parameters, not for --discover", **unused)
    else:
        refuse("cannot resume a run that tunes parameters. Choose a new folder", discover=options.discover)
    refuse_unnamed(stored.measures if stored else None, options.measures, options.run_dir)
    game, final_game, workers = _choose_games(options, stored)
    if discover:
        player = choose_player("handa", None, game, options.measures)
    elif stored:
        agent = _stored_agent(options, stored)
        params = options.params or agent.in_edition(game.edition).space.nearest(stored.params)
        player = choose_player(agent, params, game)
    else:
        player = choose_player(options.agent, options.params, game, options.measures)
    run = stored or _default_settings(options, player.agent, game)
    if not game.edition:  # An agent's defaults depend on the edition, so a running game is looked at first.
        with open_connection(game) as opened:
            game = replace(game, edition=opened.edition)
    given = {name: value for name in METHOD_SETTINGS if (value := getattr(options, name)) is not None}
    run = replace(run, **given, connection=game, report_connection=final_game)
    run = replace(run, versions=versions_of(run.final_game))
    if discover:
        return _discovery_start(options, run, player.agent, not stored), player.agent, workers
    return _tuning_start(options, run, player, not stored), player.agent, workers


def choose_goal(options: EvolveOptions, run: RunSettings) -> Goal:
    """Return how far the run is to go, by the options or else its last goal, and store that in its folder."""
    stored, usual = read_goal(options.run_dir), METHODS["--discover" if run.discover else run.optimiser]
    length = options if options.generations or options.budget else stored
    final_games = FINAL_TRIALS if run.connection.levels.are_trials and not run.discover else usual.final_games
    checkpoints = 0 if run.discover or run.report_connection else CHECKPOINTS
    goal = Goal(
        generations=length.generations or (None if length.budget else usual.generations),
        budget=length.budget,
        final_games=next(n for n in (options.final_games, stored.final_games, final_games) if n is not None),
        checkpoints=next(n for n in (options.checkpoints, stored.checkpoints, checkpoints) if n is not None),
    )
    if goal != stored:
        write_json(options.run_dir / GOAL, goal)
    return goal
