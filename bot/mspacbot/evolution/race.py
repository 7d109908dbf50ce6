"""A (1+1)-ES that spends its games where parent and child are close."""

import math
import statistics

from mspacbot.agents.parameters import ParameterSpace, Params
from mspacbot.evolution.es import OnePlusOne, one_fifth_rule
from mspacbot.evolution.optimiser import Outcome, Played, mean_fitness

# A child's lead is in standard errors. The least that keeps it in the race grows from game to game.
_LEAST_LEAD_FIRST, _LEAST_LEAD_LAST, _CLEAR_LEAD = -0.3, 0.6, 2.0
_LEAST_POOL = 3  # It takes this many games to estimate a spread.
_FULL_POOL = 3  # The parent plays no more once its games are this many times --games.
_USUAL_GAMES = 3  # A generation is this short because most children are dropped after one game.
_SCALES = (2.0, 4.0)  # a race cannot tell a near child from its parent, so steps stay long


def _lead(parent: list[Outcome], child: list[Outcome]) -> float:
    """Return Student's t for two samples. Games soon diverge, so pairing them by seed would gain little."""
    difference = mean_fitness(child) - mean_fitness(parent)
    squares = sum(statistics.pvariance(game.fitness for game in each) * len(each) for each in (parent, child))
    error = math.sqrt(squares / (len(parent) + len(child) - 2) * (1 / len(parent) + 1 / len(child)))
    # As in the plain ES, a tie is a success, so that steps grow until they get off a plateau.
    return difference / error if error else math.copysign(math.inf, difference)


class Race(OnePlusOne, tag="race"):
    """The parent keeps all its games, and plays one more in each generation, so that its luck fades."""

    scale: float = _SCALES[0]
    pool: list[Outcome] = []  # noqa: RUF012  msgspec copies it
    child_won: bool = False

    def games_wanted(self, played: Played, games: int) -> list[int]:
        parent, child = played
        if not child:
            return [max(_LEAST_POOL - len(self.pool), int(len(self.pool) < _FULL_POOL * games)), 1]
        lead, progress = _lead(self.pool + parent, child), (len(child) - 1) / (games - 1) if games > 1 else 1
        behind = lead < _LEAST_LEAD_FIRST + progress * (_LEAST_LEAD_LAST - _LEAST_LEAD_FIRST)
        if behind or len(child) == games or (lead > _CLEAR_LEAD and len(child) > 1):
            self.child_won = not behind
            return [len(parent), len(child)]
        wanted = min(len(child) + max(2, games // 4), games)
        return [max(len(parent), wanted - len(self.pool)), wanted]

    def usual_games(self, space: ParameterSpace, games: int) -> int:
        """This is an estimate, because the number depends on how the games go."""
        return min(_USUAL_GAMES, 2 * games)

    def tell(self, space: ParameterSpace, candidates: list[Params], played: Played) -> list[Outcome]:
        self.best = candidates[self.child_won]
        self.pool = played[1] if self.child_won else self.pool + played[0]
        self.scale = one_fifth_rule(self.scale, self.child_won, _SCALES)
        return self.pool
