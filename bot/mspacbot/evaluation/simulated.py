"""Games without pictures, which a simulator plays whole."""

import time

from mspacbot import stopping
from mspacbot.editions.edition import Edition
from mspacbot.emulators.levels import Levels
from mspacbot.emulators.simplified import DOT_POINTS, equation_1, simulate
from mspacbot.emulators.simplified_settings import FITTED, SimplifiedSettings
from mspacbot.emulators.simulator.drivers import rule_driver, world_driver
from mspacbot.emulators.simulator.game import SimulatedGame
from mspacbot.emulators.simulator.records import CAUGHT, CLEARED, RUNNING, STALLED
from mspacbot.evaluation.fitness import LEVEL_FRAMES, net, pace, per_life
from mspacbot.evaluation.players import Player
from mspacbot.evaluation.results import GameResult
from mspacbot.fuzzy.engine import Engine
from mspacbot.loop import End, Limits

_ENDS: dict[int, End] = {CAUGHT: "game_over", STALLED: "stalled", CLEARED: "cleared"}


def play_simplified(
    player: Player, seed: int, limits: Limits, simulation: SimplifiedSettings | None = None
) -> GameResult:
    """Frames, here, are ticks."""
    simulation = simulation or FITTED
    outcome = simulate(player.params_in(None), seed, simulation, limits.frames, limits.stall)
    score, level, frames = (
        DOT_POINTS * outcome.eaten,
        len(outcome.ticks_by_level),
        sum(outcome.ticks_by_level),
    )
    return GameResult(
        seed=seed,
        score=score,
        level=level,
        frames=frames,
        end="game_over" if outcome.died else "time_limit",
        step_ms={"p50": 0.0, "p99": 0.0},  # there is no picture and no key
        steps=outcome.last_meal,
        levels=round(equation_1(outcome, simulation.level_ticks), 4),
        pace=pace(score, frames, limits),
        per_life=score,
        net=score,
        simulated=True,
    )


def play_simulated(player: Player, edition: Edition, seed: int, limits: Limits, levels: Levels) -> GameResult:
    kind, params = player.fresh_agent().in_edition(edition.name), player.params_in(edition.name)
    if kind.rules and not kind.searches:
        driver = rule_driver(Engine(kind.rules, params), params)
    else:
        driver = world_driver(kind.build(params, seed))
    game, out_of_time = SimulatedGame(edition, seed, limits.frames, limits.stall, levels), False
    if kind.searches:  # it knows when to think again, and must lose by dithering as it does in real play
        game.state["decision_steps"], game.state["calm_decision_steps"] = 1 + seed % 2, 3
    for _ in game.play(driver):
        stopping.check()
        if out_of_time := game.end == RUNNING and time.time() >= limits.deadline:
            break
    end = _ENDS.get(game.end, "time_limit")
    score, frames, played = int(game.state["score"]), int(game.state["frame"]), game.state["played"]
    return GameResult(
        seed=seed,
        score=score,
        level=game.level,
        frames=frames,
        end=end,
        step_ms={"p50": 0.0, "p99": 0.0},
        steps=int(game.state["scored_at"]),
        levels=round(
            float(game.shares_eaten + min(played / LEVEL_FRAMES, game.level - game.first_level + 1)), 4
        ),
        pace=pace(score, frames, limits, game.end == CLEARED),
        per_life=per_life(score, game.deaths, game.end == CAUGHT),
        net=net(score, frames, game.deaths, end, edition),
        out_of_time=out_of_time,
        simulated=True,
    )
