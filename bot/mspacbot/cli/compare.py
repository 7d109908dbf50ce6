"""`mspacbot compare`."""

from mspacbot.agents import resolve_agent
from mspacbot.agents.importing import same_agent
from mspacbot.cli.hotkeys import arm_stop_key
from mspacbot.display import plots
from mspacbot.display.comparison_output import print_comparison
from mspacbot.display.progress import progress_bar
from mspacbot.emulators.choosing import choose_workers
from mspacbot.errors import BadInput
from mspacbot.evaluation.contest import Contest
from mspacbot.evaluation.fitness import refuse_constant_fitness
from mspacbot.evaluation.jobs import scoring_limits
from mspacbot.evaluation.warm_up import warm_up
from mspacbot.evaluation.workers import open_workers
from mspacbot.evolution.comparing import (
    checkpoints_for,
    common_game,
    group_repeats,
    measure,
    read_run,
)
from mspacbot.evolution.run import COMPARING_SEEDS, draw_seeds
from mspacbot.options import refuse
from mspacbot.options.commands import CompareOptions


def run(options: CompareOptions) -> None:
    refuse("is not for compare, which plays each run's own result", params=options.params)
    agents = [*map(resolve_agent, options.agent or ())]
    runs = [read_run(folder, agents, options.measures) for folder in options.run_dirs]
    for agent in agents:
        if not any(same_agent(agent.name, each.settings.agent) for each in runs):
            raise BadInput(f"None of these runs was started with --agent {agent.name}. Leave it out.")
    connection, count = choose_workers(common_game(options, runs), options.workers, options.scheduler)
    fitness = options.fitness or runs[0].settings.fitness
    frames = runs[0].settings.frames if options.frames is None else options.frames
    if options.fitness or options.frames:
        refuse_constant_fitness(fitness, frames)
    checkpoints = [checkpoints_for(each, options, connection) for each in runs]
    arm_stop_key(options, connection)
    for own in checkpoints:
        warm_up(own[-1].player, connection)
    limits = scoring_limits(frames, options.deadline())
    seeds = draw_seeds([options.seed or 0], options.games, COMPARING_SEEDS)
    with open_workers(count, options.scheduler) as workers, progress_bar("Playing", not options.json) as bar:
        curves = measure(checkpoints, Contest(workers, connection, limits), seeds, fitness, bar.show)
    simulated = connection.simulated
    print_comparison(runs, [curve[-1] for curve in curves], fitness, simulated, options)
    if options.plot:
        name, games = "simulated " * simulated + fitness, len(curves[0][0].fitnesses)
        plots.save(plots.comparison(group_repeats(runs, curves), name, games), options.plot)
