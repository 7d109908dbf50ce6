"""The games that numba plays whole: Gallagher and Ryan's, and simulated ones by plain rules."""

import time

from mspacbot import stopping
from mspacbot.agents.compiled_play import PlayLimits, play_level
from mspacbot.editions import DEFAULT_EDITION, find_edition
from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.emulators.simplified import DOT_POINTS, equation_1, simulate
from mspacbot.emulators.simplified_settings import FITTED, SimplifiedSettings
from mspacbot.emulators.simulated import new_game
from mspacbot.evaluation.fitness import LEVEL_FRAMES, net, pace, per_life
from mspacbot.evaluation.players import Player
from mspacbot.evaluation.results import GameResult
from mspacbot.fuzzy.engine import Engine
from mspacbot.game.asking import asking_of
from mspacbot.loop import End, Limits

_NEVER = 2**31 - 1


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


def play_plain_rules(player: Player, settings: ConnectionSettings, seed: int, limits: Limits) -> GameResult:
    """Play the game that the loop would play, within numba, and read its result from its state."""
    edition, first = find_edition(settings.edition or DEFAULT_EDITION), settings.levels.of(seed)
    rules, params = player.agent.in_edition(edition.name).rules, player.params_in(edition.name)
    assert rules is not None
    game, engine = new_game(edition.name, seed, first), Engine(rules, params)
    bounds = PlayLimits(
        asking_of(edition.name, seed, searches=False), limits.frames or _NEVER, limits.stall or _NEVER
    )
    state, levels, end = game.states[0], 0.0, None
    while end is None:
        stopping.check()
        level, played = state["level"], state["played"]
        play_level(game, engine, params, bounds)
        share = (
            1
            if state["level"] > level
            else state["eaten"] / len(edition.board(state["figures"]["maze"]).food)
        )
        levels += float(share + min((state["played"] - played) / LEVEL_FRAMES, 1))
        out_of_time = time.time() >= limits.deadline
        ends: dict[End, bool] = {
            "game_over": game.over,
            "cleared": settings.levels.are_trials and state["level"] > first,
            "last_level": limits.ends_at_last_level and state["level"] > edition.last_level,
            "stalled": state["played"] - state["scored_at"] >= bounds.stall,
            "time_limit": state["frame"] >= bounds.frames or out_of_time,
        }
        end = next((name for name, holds in ends.items() if holds), None)
    score, frames, deaths = int(state["score"]), int(state["frame"]) - game.over, int(state["deaths"])
    points = score - int(state["luck"])
    return GameResult(
        seed=seed,
        score=score,
        level=int(state["level"]),
        frames=frames,
        end=end,
        step_ms={"p50": 0.0, "p99": 0.0},
        steps=int(state["scored_at"]),
        levels=round(levels, 4),
        pace=pace(points, frames, limits, end == "cleared"),
        per_life=per_life(points, deaths, game.over),
        net=net(points, frames, deaths, end, edition),
        out_of_time=out_of_time and end == "time_limit",
        simulated=True,
    )
