"""Join an optimiser to games. Resuming is the same loop, with results read from the journal."""

import logging
import math
import statistics
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mspacbot.agents.kinds import AgentKind
from mspacbot.agents.parameters import Params
from mspacbot.errors import BadInput
from mspacbot.evolution import pbil
from mspacbot.evolution.es import OnePlusOne
from mspacbot.evolution.folder import BEST, GAMES, RESUMED_FROM, Result, RunSettings, stored_result
from mspacbot.evolution.journal import Entry, Journal, checksum_of
from mspacbot.evolution.optimiser import Fitnesses, Optimiser
from mspacbot.evolution.race import Race
from mspacbot.games.jobs import Job, scoring_limits
from mspacbot.games.players import Player
from mspacbot.games.workers import Workers
from mspacbot.parameter_files import PARAMS_VERSION
from mspacbot_calibration.jsonfile import write_json

# Ranges that never meet: `bench` counts up from its --seed, 0 unless told.
TUNING_SEEDS, FINAL_SEEDS, COMPARING_SEEDS = (2**30, 2**31), (2**29, 2**30), (2**28, 2**29)
_OTHER_PARAMETERS = (
    "Stored games of generation {} were played by other parameters than the run now proposes, "
    "as after a game before them was played again."
)
_UNCHECKABLE = (
    "A game of generation {} is missing. Played again in a window it may change the winner, "
    "and this run's later games do not say which parameters played them."
)
_OTHER_DRAWS = (
    "This computer draws other candidates than those that played the games in %s. The run goes on from "
    "its stored result of generation %d; the parameters listed for earlier candidates are not theirs."
)

log = logging.getLogger(__name__)

Progress = Callable[[float], None]
"""Is told the share done."""


class Candidate(NamedTuple):
    params: Params
    games: int
    fitness: float | None
    """None for a parent that did not have to play."""


class Generation(NamedTuple):
    generation: int
    fitness: float
    games: int
    """Played in tuning, up to its end."""
    candidates: list[Candidate]
    best: Params

    @property
    def figures(self) -> dict[str, float]:
        means = [each.fitness for each in self.candidates if each.fitness is not None]
        figures = {
            "fitness": self.fitness,
            "least": min(means),
            "mean": statistics.fmean(means),
            "most": max(means),
        }
        return {
            "generation": self.generation,
            **{name: round(each, 4) for name, each in figures.items()},
            "games": self.games,
        }


def build_optimiser(settings: RunSettings, agent: AgentKind) -> Optimiser:
    """It sees only the parameters that are tuned."""
    start = agent.space.complete(settings.params)
    space = agent.space.only(settings.tuned, start)
    if not space.parameters:
        raise BadInput(f"The agent {settings.agent} has no parameters to tune. Choose another --agent.")
    start = {name: start[name] for name in space.names}
    if settings.optimiser in ("es", "race"):
        return (OnePlusOne if settings.optimiser == "es" else Race)(space, start, settings.seed)
    if settings.optimiser == "pbil":
        population, rate = (
            settings.population or pbil.POPULATION,
            settings.learning_rate or pbil.LEARNING_RATE,
        )
        return pbil.Pbil(space, start, settings.seed, population, rate, settings.anneal or 1)
    from mspacbot.evolution.cma import Cma  # slow to import

    return Cma(space, start, settings.seed, settings.population, plain=settings.version == 1)


def draw_seeds(entropy: Sequence[int], count: int, among: tuple[int, int]) -> list[int]:
    """A greater count gives the same first ones."""
    seeds: list[int] = np.random.default_rng(entropy).integers(*among, count).tolist()
    return seeds


class Run:
    """With `workers`, it plays and writes, and the folder must have been claimed. Without, it only reads."""

    def __init__(
        self,
        folder: Path,
        settings: RunSettings,
        agent: AgentKind,
        workers: Workers | None = None,
        deadline: float = math.inf,
    ) -> None:
        self.folder, self.settings, self.agent, self._workers = folder, settings, agent, workers
        self._limits = scoring_limits(settings.frames, deadline)
        self._optimiser = build_optimiser(settings, agent)
        self.start = agent.space.complete(settings.params)
        self.journal = Journal(folder / GAMES)
        self.history: list[Generation] = []
        self.out_of_time = False
        self._candidates: list[Params] = []  # of the generation under way
        self._saved: object = None
        self._stored = stored_result(folder, settings)

    @property
    def best(self) -> Params:
        return self.history[-1].best if self.history else self.start

    @property
    def games_played(self) -> int:
        return self.history[-1].games if self.history else 0

    def catch_up(self) -> None:
        """Go through the generations that the journal holds whole."""
        while self._generation(0, lambda games: None):
            pass

    def evolve(
        self, generations: float = math.inf, budget: float = math.inf, progress: Progress = lambda share: None
    ) -> Iterator[Generation]:
        """Go on to that many generations or games, giving each new generation. A run never shrinks."""

        def show(games: int) -> None:
            share = games / (len(self._candidates) * self.settings.games)
            progress(max((len(self.history) + share) / generations, (self.games_played + games) / budget))

        self.journal.repair()
        while True:
            self.catch_up()
            self._save_best()
            if len(self.history) >= generations or not self._generation(budget, show):
                return
            self._save_best()
            yield self.history[-1]

    def _generation(self, budget: float, progress: Callable[[int], None]) -> bool:
        """Finish the next one, unless that takes new games beyond the budget or the time."""
        number = len(self.history) + 1
        if not self._candidates:
            self._candidates = [self.start | each for each in self._optimiser.ask()]
        played: Fitnesses = [[] for _ in self._candidates]
        while (wanted := self._optimiser.games_wanted(played, self.settings.games)) != [*map(len, played)]:
            may_play = self.games_played + sum(wanted) <= budget
            measured = self.measure(
                self.journal, number, self._candidates, wanted, TUNING_SEEDS, progress if may_play else None
            )
            if measured is None:
                return False
            played = measured
        candidates = [
            Candidate(params, len(each), statistics.fmean(each) if each else None)
            for params, each in zip(self._candidates, played, strict=True)
        ]
        fitness, games = round(self._optimiser.tell(played), 4), self.games_played + sum(wanted)
        if self._stored and self._stored.generation == number:
            self._keep_stored_result(self._stored)
        self.history.append(Generation(number, fitness, games, candidates, self.start | self._optimiser.best))
        self._candidates = []
        return True

    def _keep_stored_result(self, stored: Result) -> None:
        result = {name: stored.params.get(name, value) for name, value in self._optimiser.best.items()}
        if not np.allclose([*result.values()], [*self._optimiser.best.values()]):
            log.warning(_OTHER_DRAWS, self.folder, stored.generation)
            self._optimiser.move_to(result)
            if self._workers is not None:
                write_json(self.folder / RESUMED_FROM, stored)

    def measure(
        self,
        journal: Journal,
        number: int,
        candidates: list[Params],
        wanted: list[int],
        among: tuple[int, int],
        progress: Callable[[int], None] | None,
    ) -> Fitnesses | None:
        """From the journal; with `progress`, what that lacks is played. None if a game is still missing."""
        seeds = draw_seeds([self.settings.seed, number], max(wanted), among)
        checksums = [checksum_of({name: each[name] for name in self.settings.tuned}) for each in candidates]
        known = journal.games.setdefault(number, {})

        def keys() -> Iterator[tuple[int, int]]:
            return ((candidate, game) for candidate, count in enumerate(wanted) for game in range(count))

        def is_foreign(entry: Entry) -> bool:
            if entry.generation != number:
                return entry.generation > number
            return entry.candidate < len(checksums) and entry.checksum not in (
                None,
                checksums[entry.candidate],
            )

        if any(map(is_foreign, known.values())):
            if self._workers is None:
                return None
            journal.set_aside(is_foreign, _OTHER_PARAMETERS.format(number))
        if progress and self._workers and any(key not in known for key in keys()):
            if self.settings.console.windowed:
                journal.set_aside(
                    lambda entry: entry.generation > number and not entry.checksum,
                    _UNCHECKABLE.format(number),
                )
            players = [Player(self.agent, params) for params in candidates]
            jobs = (
                (key, Job(self.settings.console, players[key[0]], seeds[key[1]], self._limits))
                for key in keys()
                if key not in known
            )
            for (candidate, game), result in self._workers(jobs):
                if not result.out_of_time:
                    outcome = result.seed, result.score, result.level, result.frames, result.end
                    fitness = getattr(result, self.settings.fitness)
                    journal.add(Entry(number, candidate, game, *outcome, fitness, checksums[candidate]))
                    progress(len(known))
            journal.sync()
            self.out_of_time = any(key not in known for key in keys())
        if any(key not in known for key in keys()):
            return None
        return [
            [known[candidate, game].fitness for game in range(count)]
            for candidate, count in enumerate(wanted)
        ]

    def _save_best(self) -> None:
        best = {
            "version": PARAMS_VERSION,
            "agent": self.settings.agent,
            "generation": len(self.history),
            "fitness": self.history[-1].fitness if self.history else None,
            "params": self.best,
        }
        if best != self._saved:
            write_json(self.folder / BEST, best)
            self._saved = best
