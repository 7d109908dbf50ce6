"""Several players play the same seeds, so that their games can be compared in pairs."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.emulators.table import Mode
from mspacbot.errors import Fault
from mspacbot.evaluation.jobs import Job
from mspacbot.evaluation.players import Player
from mspacbot.evaluation.results import GameResult
from mspacbot.evaluation.workers import Workers
from mspacbot.loop import Limits

Pairing = tuple[int, int]
"""The index of a player and the index of a seed."""

_MOST_EXPLAINED = 30  # simulated games, as watching one takes fifty times as long as playing it

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Contest:
    """The conditions that all the players share. `Job` describes them."""

    workers: Workers
    connection: ConnectionSettings
    limits: Limits
    watched: int = 0
    """How many of the players, from the first, get a breakdown."""
    deaths: Sequence[Path] = ()
    """A folder for each player that is watched."""
    news: Path | None = None

    def play(
        self, players: Sequence[Player], seeds: Sequence[int], pairings: Iterable[Pairing]
    ) -> Iterator[tuple[Pairing, GameResult]]:
        """Yield the game of each pairing as soon as it has ended."""

        def job(player: int, game: int) -> Job:
            deaths = self.deaths[player] if self.deaths and player < self.watched else None
            explain = player < self.watched and (
                self.connection.mode is not Mode.SIMULATION or game < _MOST_EXPLAINED
            )
            return Job(self.connection, players[player], seeds[game], self.limits, explain, deaths, self.news)

        return self.workers((pairing, job(*pairing)) for pairing in pairings)

    def rounds(self, players: Sequence[Player], seeds: Sequence[int]) -> Iterator[list[GameResult]]:
        """Yield all the players' games of one seed after another, and leave out a seed that the clock cut.

        They come in the order of the seeds, because the games that end first are no fair sample.
        """
        sides, alone = range(len(players)), len(players) == 1
        pairings = ((side, game) for game in range(len(seeds)) for side in sides)
        finished, given = dict[Pairing, GameResult](), 0

        def is_whole(game: int) -> bool:
            return all((side, game) in finished for side in sides)

        for pairing, result in self.play(players, seeds, pairings):
            if result.out_of_time:
                effect = (
                    "It counts, and lowers the mean." if alone else "That seed is left out of the comparison."
                )
                log.warning("--seconds cut the game of seed %d short. %s", result.seed, effect)
            if alone or not result.out_of_time:
                finished[pairing] = result
            while is_whole(given):
                yield [finished.pop((side, given)) for side in sides]
                given += 1
        late = sorted(filter(is_whole, {game for _, game in finished}))
        if not (given or late):
            raise Fault("The time was up before every player had finished a game. Allow more --seconds.")
        yield from ([finished[side, game] for side in sides] for game in late)
