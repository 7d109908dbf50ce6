"""Games without pictures, which a simulator plays whole."""

from mspacbot.emulators.simplified import DOT_POINTS, equation_1, simulate
from mspacbot.emulators.simplified_settings import FITTED, SimplifiedSettings
from mspacbot.evaluation.fitness import pace
from mspacbot.evaluation.players import Player
from mspacbot.evaluation.results import GameResult
from mspacbot.loop import Limits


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
    )
