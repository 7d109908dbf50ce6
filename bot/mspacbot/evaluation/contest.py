"""Several players play the same seeds, so that their games can be compared in pairs."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.errors import Fault
from mspacbot.evaluation.jobs import Job
from mspacbot.evaluation.players import Player
from mspacbot.evaluation.results import GameResult
from mspacbot.evaluation.workers import Workers
from mspacbot.loop import Limits

Pairing = tuple[int, int]
"""The index of a player and the index of a seed."""

_MOST_EXPLAINED = 30  # Only so many simulated games are watched, as that is fifty times slower.

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Contest:
    """The conditions under which all the players play. `Job` describes them."""

    workers: Workers
    connection: ConnectionSettings
    limits: Limits
    explained: int = 0
    """How many of the players, from the first, get a breakdown."""
    deaths: Sequence[Path] = ()
    """For each player that gets a breakdown, the folder in which its deaths are recorded."""
    status_folder: Path | None = None

    def games(
        self, players: Sequence[Player], seeds: Sequence[int], pairings: Iterable[Pairing]
    ) -> Iterator[tuple[Pairing, GameResult]]:
        """Yield the game of each pairing as soon as it has ended."""

        def job(side: int, game: int) -> Job:
            deaths = self.deaths[side] if self.deaths and side < self.explained else None
            explain = side < self.explained and (not self.connection.simulated or game < _MOST_EXPLAINED)
            player = players[side]
            return Job(self.connection, player, seeds[game], self.limits, explain, deaths, self.status_folder)

        return self.workers((pairing, job(*pairing)) for pairing in pairings)

    def play(
        self,
        players: Sequence[Player],
        seeds: Sequence[int],
        progress: Callable[[float], None] = lambda share: None,
        is_enough: Callable[[list[GameResult]], bool] = lambda games: False,
    ) -> list[list[GameResult]]:
        """Return each player's games, on the seeds that all the players finished in time.

        `is_enough` is given all the players' games of one seed after another, and may end the contest.
        """
        rounds = []
        for games in self._rounds(players, seeds):
            rounds.append(games)
            progress(len(rounds) / len(seeds))
            if is_enough(games):
                break
        if seeds and not rounds:
            raise Fault("The time was up before every player had finished a game. Allow more --seconds.")
        return [[games[side] for games in rounds] for side in range(len(players))]

    def _rounds(self, players: Sequence[Player], seeds: Sequence[int]) -> Iterator[list[GameResult]]:
        """Yield the games seed by seed, in order, because the games that end first are no fair sample."""
        sides, alone = range(len(players)), len(players) == 1
        effect = "It counts, and lowers the mean." if alone else "That seed is left out of the comparison."
        pairings = ((side, game) for game in range(len(seeds)) for side in sides)
        finished, given = dict[Pairing, GameResult](), 0

        def is_whole(game: int) -> bool:
            return all((side, game) in finished for side in sides)

        for pairing, result in self.games(players, seeds, pairings):
            if result.out_of_time:
                log.warning("--seconds cut the game of seed %d short. %s", result.seed, effect)
            if alone or not result.out_of_time:
                finished[pairing] = result
            while is_whole(given):
                yield [finished.pop((side, given)) for side in sides]
                given += 1
        for game in sorted(filter(is_whole, {game for _, game in finished})):
            yield [finished[side, game] for side in sides]
