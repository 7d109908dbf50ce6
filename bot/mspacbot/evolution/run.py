"""Play the games that an optimiser asks for, generation by generation."""

import itertools
import logging
import math
import statistics
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.errors import BadInput
from mspacbot.evaluation.contest import Contest, Pairing
from mspacbot.evaluation.jobs import scoring_limits
from mspacbot.evaluation.players import Player
from mspacbot.evaluation.wording import counted
from mspacbot.evaluation.workers import Workers
from mspacbot.evolution.discovery.population import Population
from mspacbot.evolution.discovery.pruning import most_variants, pruned
from mspacbot.evolution.folder import PRUNING_GAMES
from mspacbot.evolution.journal import Entry, Journal, checksum_of
from mspacbot.evolution.optimiser import Outcome, Played, mean_fitness
from mspacbot.evolution.state import Candidate, Generation
from mspacbot.evolution.store import StoredRun
from mspacbot.fuzzy.rules import RuleBase

# These ranges do not overlap, and lie far above the seeds of `bench`, which counts up from 0.
TUNING_SEEDS, FINAL_SEEDS, COMPARING_SEEDS = (2**30, 2**31), (2**29, 2**30), (2**28, 2**29)
PRUNING_SEEDS = (2**27, 2**28)
_GAMES_TO_JUDGE_FITNESS = 6
_SIMULATED_PRUNING_GAMES = 12  # In the simulator, pruning plays this many times a candidate's games.
_PRUNING_SHARE = 0.25  # The most of a budget that is kept for pruning.

log = logging.getLogger(__name__)

Progress = Callable[[float], None]
"""A callback for the share that is done, from 0 to 1."""


Known = dict[Pairing, Outcome]
"""Finished games, by the numbers of the candidate and the game."""


class Batch(NamedTuple):
    """Where a set of games is played and stored, and how their shared seeds are drawn."""

    number: int
    """The generation's number. With the run's seed, it decides which seeds are drawn."""
    among: tuple[int, int]
    connection: ConnectionSettings
    journal: Journal[Entry] | None
    draw: int | None = None
    """If it is given, it decides the seeds in place of `number`."""


def draw_seeds(entropy: Sequence[int], count: int, among: tuple[int, int]) -> list[int]:
    """Draw seeds from a range. A greater count gives the same first seeds."""
    seeds: list[int] = np.random.default_rng(entropy).integers(*among, count).tolist()
    return seeds


def _mean_score(games: list[Outcome]) -> float:
    return round(statistics.fmean(game.score for game in games), 4)


class Evolution:
    """Plays the games of a run that is open for writing."""

    def __init__(
        self, run: StoredRun, workers: Workers, deadline: float = math.inf, status_folder: Path | None = None
    ) -> None:
        self.run, self._workers, self._status_folder = run, workers, status_folder
        self._limits = scoring_limits(run.settings.frames, deadline)
        self.out_of_time = False
        settings = run.settings
        self.generation_games = run.state.optimiser.usual_games(run.state.space, settings.games)
        self._variant_games = settings.games * (_SIMULATED_PRUNING_GAMES if settings.in_simulator else 1)

    def _tuning_budget(self, budget: float) -> float:
        """Return the part of the budget that is not kept for pruning."""
        if not self.run.settings.discover:
            return budget
        kept = min(most_variants() * self._variant_games, _PRUNING_SHARE * budget)
        return max(budget - kept, min(budget, self.generation_games))

    def games_ahead(self, generations: float, budget: float) -> tuple[int, int]:
        """Return the games that `evolve` will play with these limits, and the most that `prune` will add."""
        run, each = self.run, self.generation_games
        affordable = (self._tuning_budget(budget) - run.games_played) / each
        games = each * int(max(min(generations - run.generation, affordable), 0))
        if not run.settings.discover or (run.state.pruned and not games):
            return games, 0
        left = max(budget - run.games_played - games, 0)
        return games, int(min(most_variants() * self._variant_games, left))

    def evolve(
        self, generations: float = math.inf, budget: float = math.inf, progress: Progress = lambda share: None
    ) -> Iterator[Generation]:
        """Go on to that many generations or games in all, and yield each new generation once it is saved."""
        budget = self._tuning_budget(budget)
        while self.run.generation < generations and (finished := self._next(generations, budget, progress)):
            self.run.save(finished)
            yield finished

    def _next(self, generations: float, budget: float, progress: Progress) -> Generation | None:
        """Play the next generation. Return None if the budget or the time does not allow it."""
        run, settings, number = self.run, self.run.settings, self.run.generation + 1
        space, optimiser = run.state.space, run.state.optimiser
        # Each generation has its own random numbers, so one that was cut off has the same candidates again.
        candidates: list[Any] = optimiser.ask(space, np.random.default_rng([settings.seed, number, 1]))

        def show(games: int) -> None:
            share = min(games / self.generation_games, 1)
            progress(max((run.generation + share) / generations, (run.games_played + games) / budget))

        played: Played = [[] for _ in candidates]
        players = [
            run.player_of(each) if settings.discover else Player(run.agent, run.best | each)
            for each in candidates
        ]
        journal, known = None if settings.in_simulator else run.games, Known()
        batch = Batch(number, TUNING_SEEDS, settings.connection, journal)
        while (wanted := optimiser.games_wanted(played, settings.games)) != [*map(len, played)]:
            is_affordable = run.games_played + sum(wanted) <= budget
            if not (is_affordable and (measured := self.measure(players, wanted, batch, show, known))):
                return None
            played = measured
        if journal and run.games_played < _GAMES_TO_JUDGE_FITNESS <= run.games_played + sum(wanted):
            self._refuse_constant_fitness()
        shown = optimiser.tell(space, candidates, played)
        # The optimiser keeps its exact values, as its small steps must add up.
        rounded = space.rounded(optimiser.best)
        moved = {name: rounded[name] for name in rounded if optimiser.best[name] != run.start[name]}
        values = [[each[name] for name in space.names] for each in candidates]
        return Generation(
            generation=number,
            games=run.games_played + sum(wanted),
            fitness=round(mean_fitness(shown), 4),
            score=_mean_score(shown),
            best=run.best | optimiser.best | moved,
            rules=optimiser.rules if isinstance(optimiser, Population) else None,
            tuned=space.names,
            candidates=[
                Candidate(index, len(games), mean_fitness(games), _mean_score(games), values[index])
                for index, games in enumerate(played)
                if games
            ],
            versions=settings.versions,
        )

    def _refuse_constant_fitness(self) -> None:
        fitness, games = self.run.settings.fitness, self.run.games.lines
        if all(game.end == "time_limit" and (fitness == "steps" or not game.fitness) for game in games):
            raise BadInput(
                f"Every game has reached the cut-off, so the fitness `{fitness}` is the same for all. "
                "Begin a new run with more --frames, or with another --fitness."
            )

    def prune(self, budget: float, progress: Progress) -> None:
        """Drop discovered rules that do not help, with no more games than the budget has left."""
        run, settings, population = self.run, self.run.settings, self.run.state.optimiser
        if run.state.pruned or not isinstance(population, Population):
            return
        variants, done = most_variants(population), 0
        if (games := int(min(self._variant_games, (budget - run.games_played) / variants))) < 1:
            log.info("The --budget leaves too few games to prune the rules, so they stay as they are.")
            return
        log.info("Pruning the rules, in up to %s.", counted(variants * games, "game"))
        journal = run.open_journal(PRUNING_GAMES)

        def play(bases: list[RuleBase], draw: int, count: int) -> Played:
            nonlocal done
            batch = Batch(run.generation, PRUNING_SEEDS, settings.connection, journal, draw)
            players, most = [*map(run.player_of, bases)], variants * games
            played = self.measure(players, [count] * len(bases), batch, lambda n: progress((done + n) / most))
            if played is None:
                raise TimeoutError
            done += count * len(bases)
            return played

        with suppress(TimeoutError):
            run.save_pruned(pruned(population, play, games, "simulated " * settings.in_simulator + "games"))

    def _checksum(self, player: Player, connection: ConnectionSettings) -> str:
        settings = self.run.settings
        rules = (str(player.agent.rules), connection) if settings.discover else ()
        return checksum_of(player.params, (settings.versions, settings.agent_code, *rules))

    def measure(
        self,
        players: list[Player],
        wanted: list[int],
        batch: Batch,
        progress: Callable[[int], None],
        known: Known | None = None,
    ) -> Played | None:
        """Return each player's `wanted` games, of which it plays the new ones, or None if time runs out."""
        settings, (number, among, connection, journal, draw) = self.run.settings, batch
        seeds = draw_seeds([settings.seed, number if draw is None else draw], max(wanted), among)
        known = Known() if known is None else known
        checksums = [self._checksum(each, connection) for each in (players if journal else ())]
        lines = reversed(journal.lines if journal else ())
        for entry in itertools.takewhile(lambda each: each.generation >= number, lines):
            expected = checksums[entry.candidate :][:1], seeds[entry.game : entry.game + 1]
            if entry.generation == number and ([entry.checksum], [entry.seed]) == expected:
                known[entry.candidate, entry.game] = Outcome(entry.fitness, entry.score)

        def missing() -> Iterator[Pairing]:
            keys = ((candidate, game) for candidate, count in enumerate(wanted) for game in range(count))
            return (key for key in keys if key not in known)

        contest = Contest(self._workers, connection, self._limits, status_folder=self._status_folder)
        for (candidate, game), result in contest.games(players, seeds, missing()):
            if not result.out_of_time:
                known[candidate, game] = outcome = Outcome(getattr(result, settings.fitness), result.score)
                if journal:
                    facts = result.seed, result.score, result.level, result.frames, result.end
                    journal.add(Entry(number, candidate, game, *facts, outcome.fitness, checksums[candidate]))
                progress(len(known))
        if journal:
            journal.sync()
        self.out_of_time = any(missing())
        if self.out_of_time:
            return None
        return [[known[candidate, game] for game in range(count)] for candidate, count in enumerate(wanted)]
