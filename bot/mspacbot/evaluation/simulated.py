"""The games that numba plays whole: Gallagher and Ryan's, and simulated ones by plain rules."""

import time

from mspacbot import stopping
from mspacbot.agents.compiled_play import PlayLimits, play_level
from mspacbot.agents.kinds import AgentKind
from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.emulators.simplified import DOT_POINTS, equation_1, simulate
from mspacbot.emulators.simplified_settings import FITTED, SimplifiedSettings
from mspacbot.emulators.simulated import new_game
from mspacbot.evaluation.fitness import LEVEL_FRAMES, pace
from mspacbot.evaluation.players import Player
from mspacbot.evaluation.results import GameResult
from mspacbot.fuzzy.engine import Engine
from mspacbot.game.asking import asking_of
from mspacbot.loop import End, Limits

_NEVER = 2**31 - 1


def is_played_whole(kind: AgentKind, settings: ConnectionSettings) -> bool:
    """Whether numba can play this simulated game by itself, without the loop."""
    is_plain = kind.rules and not (kind.searches or kind.rules.own_measures or settings.hard)
    return bool(settings.simulation or is_plain)


def play_whole(player: Player, settings: ConnectionSettings, seed: int, limits: Limits) -> GameResult:
    if settings.simulation:
        return play_simplified(player, seed, limits, settings.simulation)
    return _play_plain_rules(player, settings, seed, limits)


def play_simplified(
    player: Player, seed: int, limits: Limits, game: SimplifiedSettings = FITTED
) -> GameResult:
    """Play Gallagher and Ryan's game, and count its ticks as frames."""
    outcome = simulate(player.params_in(None), seed, game, limits.frames, limits.stall)
    score, frames = DOT_POINTS * outcome.eaten, sum(outcome.ticks_by_level)
    return GameResult(
        seed=seed,
        score=score,
        level=len(outcome.ticks_by_level),
        frames=frames,
        end="game_over" if outcome.died else "time_limit",
        steps=outcome.last_meal,
        levels=round(equation_1(outcome, game.level_ticks), 4),
        pace=pace(score, frames, limits),
        per_life=score,
        net=score,
        simulated=True,
    )


def _play_plain_rules(player: Player, settings: ConnectionSettings, seed: int, limits: Limits) -> GameResult:
    """Play the game that the loop would play, within numba, and read its result from its state."""
    edition, first = settings.game, settings.levels.of(seed)
    rules, params = player.agent.in_edition(edition.name).rules, player.params_in(edition.name)
    assert rules is not None
    game, engine = new_game(edition.name, seed, first), Engine(rules, params)
    asking = asking_of(edition.name, seed, searches=False)
    bounds = PlayLimits(asking, limits.frames or _NEVER, limits.stall or _NEVER)
    state, levels, end = game.states[0], 0.0, None
    while end is None:
        stopping.check()
        level, played = state["level"], state["played"]
        play_level(game, engine, params, bounds)
        food = len(edition.board(state["figures"]["maze"]).food)
        share = 1 if state["level"] > level else state["eaten"] / food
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
    return GameResult(
        seed=seed,
        score=int(state["score"]),
        level=int(state["level"]),
        frames=int(state["frame"]) - game.over,
        end=end,
        steps=int(state["scored_at"]),
        levels=round(levels, 4),
        out_of_time=out_of_time and end == "time_limit",
        simulated=True,
    ).with_fitnesses(int(state["score"]) - int(state["luck"]), int(state["deaths"]), limits, edition)
