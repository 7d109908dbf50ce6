"""Join an optimiser to games. Resuming is the same loop, with results read from the journal."""

import math
import statistics
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from mspacbot.agents.kinds import AgentKind
from mspacbot.agents.parameter_files import PARAMS_VERSION
from mspacbot.agents.parameters import Params
from mspacbot.errors import BadInput
from mspacbot.evolution import journal, pbil
from mspacbot.evolution.es import OnePlusOne
from mspacbot.evolution.journal import Entry, Journal, RunSettings
from mspacbot.evolution.optimiser import Optimiser
from mspacbot.games.jobs import Job, scoring_limits
from mspacbot.games.players import Player
from mspacbot.games.statistics import Summary, summarise, summarise_gain
from mspacbot.games.workers import Workers
from mspacbot_calibration.jsonfile import write_json

# Three ranges that never meet: `bench` counts up from its --seed, 0 unless told.
_TUNING_SEEDS, _FINAL_SEEDS = (2**30, 2**31), (2**29, 2**30)

Progress = Callable[[float], None]
"""Is told the share done."""


class Generation(NamedTuple):
    generation: int
    fitness: float
    least: float
    mean: float
    most: float


class Report(msgspec.Struct, frozen=True):
    """The start and the result, on seeds that tuning never saw."""

    version: int
    generation: int
    fitness: str
    games: int
    start: Summary
    best: Summary
    gain: Summary


def build_optimiser(settings: RunSettings, agent: AgentKind) -> Optimiser:
    space = agent.space
    if not space.parameters:
        raise BadInput(f"The agent {settings.agent} has no parameters to tune. Choose another --agent.")
    if settings.optimiser == "es":
        return OnePlusOne(space, settings.params, settings.seed)
    if settings.optimiser == "pbil":
        options = (
            settings.population or pbil.POPULATION,
            settings.learning_rate or pbil.LEARNING_RATE,
            settings.anneal or 1,
        )
        return pbil.Pbil(space, settings.params, settings.seed, *options)
    from mspacbot.evolution.cma import Cma  # slow to import

    return Cma(space, settings.params, settings.seed, settings.population)


class Run:
    """The folder must have been claimed with `claim_run`."""

    def __init__(
        self,
        folder: Path,
        settings: RunSettings,
        agent: AgentKind,
        workers: Workers,
        deadline: float = math.inf,
    ) -> None:
        self._folder, self._settings, self._workers = folder, settings, workers
        self._limits = scoring_limits(settings.frames, deadline)
        self._agent, self.optimiser = agent, build_optimiser(settings, agent)
        self.history: list[Generation] = []

    def _seeds(self, generation: int, count: int, among: tuple[int, int]) -> list[int]:
        seeds: list[int] = (
            np.random.default_rng([self._settings.seed, generation]).integers(*among, count).tolist()
        )
        return seeds

    def _measure(
        self, games: Journal, generation: int, candidates: list[Params], seeds: list[int], progress: Progress
    ) -> list[list[float]] | None:
        """Each candidate's fitness in each game, or None if time ran out."""
        settings, known = self._settings, games.fitness.setdefault(generation, {})
        keys = [(candidate, game) for candidate in range(len(candidates)) for game in range(len(seeds))]
        missing = [key for key in keys if key not in known]
        players = [Player(self._agent, params) for params in candidates]
        jobs = [
            Job(settings.console, players[candidate], seeds[game], self._limits)
            for candidate, game in missing
        ]
        for index, result in self._workers(enumerate(jobs)) if jobs else ():
            if not result.out_of_time:
                fitness = getattr(result, settings.fitness)
                games.add(
                    Entry(
                        generation,
                        *missing[index],
                        result.seed,
                        result.score,
                        result.level,
                        result.frames,
                        result.end,
                        fitness,
                    )
                )
                progress(len(known) / len(keys))
        if jobs:
            games.sync()
        if any(key not in known for key in keys):
            return None
        return [
            [known[candidate, game] for game in range(len(seeds))] for candidate in range(len(candidates))
        ]

    def evolve(self, total: int, progress: Progress = lambda share: None) -> Iterator[Generation]:
        """Go on to `total` generations, giving each that is new. A run never shrinks."""
        with closing(Journal(self._folder / journal.GAMES)) as games:
            resuming = True
            while True:
                number = len(self.history) + 1
                candidates, seeds = (
                    self.optimiser.ask(),
                    self._seeds(number, self._settings.games, _TUNING_SEEDS),
                )
                if resuming and len(games.fitness.get(number, ())) < len(candidates) * len(seeds):
                    resuming = False
                    self._save_best()
                if number > total and not resuming:
                    return
                measured = self._measure(
                    games,
                    number,
                    candidates,
                    seeds,
                    lambda share: progress((len(self.history) + share) / total),
                )
                if measured is None:
                    return
                del games.fitness[number]
                means = [statistics.fmean(each) for each in measured]
                figures = (self.optimiser.tell(means), min(means), statistics.fmean(means), max(means))
                self.history.append(Generation(number, *(round(figure, 4) for figure in figures)))
                if not resuming:
                    self._save_best()
                    yield self.history[-1]

    def _save_best(self) -> None:
        best = {
            "version": PARAMS_VERSION,
            "agent": self._settings.agent,
            "generation": len(self.history),
            "fitness": self.history[-1].fitness if self.history else None,
            "params": self.optimiser.best,
        }
        write_json(self._folder / journal.BEST, best)

    def report(self, count: int, progress: Progress = lambda share: None) -> Report | None:
        """Play the start against the result. None if time ran out."""
        settings, number = self._settings, len(self.history)
        with closing(Journal(self._folder / journal.FINAL_GAMES)) as games:
            seeds = self._seeds(number, count, _FINAL_SEEDS)
            measured = self._measure(games, number, [settings.params, self.optimiser.best], seeds, progress)
        if measured is None:
            return None
        start, best = measured
        report = Report(
            journal.VERSION,
            number,
            settings.fitness,
            count,
            summarise(start),
            summarise(best),
            summarise_gain(start, best),
        )
        write_json(self._folder / journal.REPORT, report)
        return report
