"""Join an optimiser to games."""

import math
import statistics
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.errors import BadInput
from mspacbot.evaluation.jobs import Job, scoring_limits
from mspacbot.evaluation.players import Player
from mspacbot.evaluation.workers import Workers
from mspacbot.evolution.discovery.population import Population
from mspacbot.evolution.discovery.pruning import pruned
from mspacbot.evolution.journal import Entry, Journal, checksum_of
from mspacbot.evolution.optimiser import Outcome, Played, mean_fitness
from mspacbot.evolution.state import Candidate, Generation
from mspacbot.evolution.store import StoredRun, player_of
from mspacbot.fuzzy.rules import RuleBase

# Ranges that never meet: `bench` counts up from its --seed, 0 unless told.
TUNING_SEEDS, FINAL_SEEDS, COMPARING_SEEDS = (2**30, 2**31), (2**29, 2**30), (2**28, 2**29)
PRUNING_SEEDS = (2**27, 2**28)
_GAMES_TO_JUDGE_THE_CUT = 6

Progress = Callable[[float], None]
"""A callback for the share that is done, from 0 to 1."""


Known = dict[tuple[int, int], Outcome]
"""Finished games, by the numbers of the candidate and the game."""


class Batch(NamedTuple):
    """Games on shared seeds."""

    number: int
    """Of the generation. With the run's seed, it decides which seeds are drawn."""
    among: tuple[int, int]
    connection: ConnectionSettings
    journal: Journal[Entry] | None


def draw_seeds(entropy: Sequence[int], count: int, among: tuple[int, int]) -> list[int]:
    """A greater count gives the same first ones."""
    seeds: list[int] = np.random.default_rng(entropy).integers(*among, count).tolist()
    return seeds


def _mean_score(games: list[Outcome]) -> float:
    return round(statistics.fmean(game.score for game in games), 4)


class Evolution:
    """Plays the games of a run that is open for writing."""

    def __init__(
        self, run: StoredRun, workers: Workers, deadline: float = math.inf, news: Path | None = None
    ) -> None:
        self.run, self._workers, self._news = run, workers, news
        self._limits = scoring_limits(run.settings.frames, deadline)
        self.out_of_time = False

    def evolve(
        self, generations: float = math.inf, budget: float = math.inf, progress: Progress = lambda share: None
    ) -> Iterator[Generation]:
        """Go on to that many generations or games in all, and yield each new generation once it is saved."""
        while self.run.generation < generations and (finished := self._next(generations, budget, progress)):
            self.run.save(finished)
            yield finished

    def _next(self, generations: float, budget: float, progress: Progress) -> Generation | None:
        """None if it would take games beyond the budget or the time."""
        run, settings, number = self.run, self.run.settings, self.run.generation + 1
        space, optimiser = run.state.space, run.state.optimiser
        # Each generation has its own random numbers, so one that was cut off has the same candidates again.
        candidates: list[Any] = optimiser.ask(space, np.random.default_rng([settings.seed, number, 1]))

        def show(games: int) -> None:
            share = min(games / (len(candidates) * settings.games), 1)
            progress(max((run.generation + share) / generations, (run.games_played + games) / budget))

        played: Played = [[] for _ in candidates]
        players = [
            player_of(each) if settings.discover else Player(run.agent, run.best | each)
            for each in candidates
        ]
        journal, known = None if settings.is_simulated else run.games, Known()
        while (wanted := optimiser.games_wanted(played, settings.games)) != [*map(len, played)]:
            if run.games_played + sum(wanted) > budget:
                return None
            if (
                measured := self.measure(
                    players, wanted, Batch(number, TUNING_SEEDS, settings.connection, journal), show, known
                )
            ) is None:
                return None
            played = measured
        if journal and run.games_played < _GAMES_TO_JUDGE_THE_CUT <= run.games_played + sum(wanted):
            self._refuse_constant_fitness()
        shown = optimiser.tell(space, candidates, played)
        return Generation(
            generation=number,
            games=run.games_played + sum(wanted),
            fitness=round(mean_fitness(shown), 4),
            score=_mean_score(shown),
            best=run.best | optimiser.best,
            rules=optimiser.rules if isinstance(optimiser, Population) else None,
            tuned=space.names,
            candidates=[
                Candidate(
                    candidate=index,
                    games=len(games),
                    fitness=mean_fitness(games),
                    score=_mean_score(games),
                    values=[candidates[index][name] for name in space.names],
                )
                for index, games in enumerate(played)
                if games
            ],
            versions=settings.versions,
        )

    def _refuse_constant_fitness(self) -> None:
        fitness, games = self.run.settings.fitness, self.run.games.lines
        if all(game.end == "time_limit" and (fitness == "steps" or not game.fitness) for game in games):
            raise BadInput(
                f"Every game has reached the cut, which makes the fitness `{fitness}` the same for all. "
                "Begin a new run with more --frames, or with another --fitness."
            )

    def prune(self, games: int, progress: Progress) -> None:
        """Drop discovered rules that do not help, playing `games` games of each variant."""
        settings, population = self.run.settings, self.run.state.optimiser
        if self.run.state.pruned or not isinstance(population, Population):
            return

        def play(variants: list[RuleBase], round_: int, count: int) -> list[list[float]]:
            batch, wanted = Batch(round_, PRUNING_SEEDS, settings.connection, None), [count] * len(variants)
            played = self.measure(
                [*map(player_of, variants)], wanted, batch, lambda done: progress(done / sum(wanted))
            )
            if played is None:
                raise TimeoutError
            return [[game.fitness for game in each] for each in played]

        with suppress(TimeoutError):
            self.run.save_pruned(
                pruned(population, play, games, "simulated games" if settings.is_simulated else "games")
            )

    def measure(
        self,
        players: list[Player],
        wanted: list[int],
        batch: Batch,
        progress: Callable[[int], None],
        known: Known | None = None,
    ) -> Played | None:
        """Each player's `wanted` games, from `known`, the journal or the workers. None if time ran out."""
        settings, (number, among, connection, journal) = self.run.settings, batch
        seeds, known = (
            draw_seeds([settings.seed, number], max(wanted), among),
            Known() if known is None else known,
        )
        code = settings.versions, settings.agent_code
        checksums = [
            checksum_of(
                each.params, (*code, str(each.agent.rules), connection) if settings.discover else code
            )
            for each in (players if journal else ())
        ]
        for entry in reversed(journal.lines if journal else ()):
            if entry.generation < number:
                break
            if entry.generation == number and [entry.checksum] == checksums[entry.candidate :][:1]:
                known[entry.candidate, entry.game] = Outcome(entry.fitness, entry.score)

        def missing() -> Iterator[tuple[int, int]]:
            keys = ((candidate, game) for candidate, count in enumerate(wanted) for game in range(count))
            return (key for key in keys if key not in known)

        jobs = (
            (key, Job(connection, players[key[0]], seeds[key[1]], self._limits, news=self._news))
            for key in missing()
        )
        for (candidate, game), result in self._workers(jobs):
            if not result.out_of_time:
                entry = Entry(
                    generation=number,
                    candidate=candidate,
                    game=game,
                    seed=result.seed,
                    score=result.score,
                    level=result.level,
                    frames=result.frames,
                    end=result.end,
                    fitness=getattr(result, settings.fitness),
                    checksum=checksums[candidate] if journal else None,
                )
                if journal:
                    journal.add(entry)
                known[candidate, game] = Outcome(entry.fitness, entry.score)
                progress(len(known))
        if journal:
            journal.sync()
        self.out_of_time = any(missing())
        if self.out_of_time:
            return None
        return [[known[candidate, game] for game in range(count)] for candidate, count in enumerate(wanted)]
