"""What a run stores after each generation: a line of its history, and the state that it goes on from."""

import statistics

import msgspec
from msgspec.structs import replace

from mspacbot.agents.kinds import AgentKind
from mspacbot.agents.parameters import ParameterSpace, Params
from mspacbot.agents.rule_parameters import neighbouring_places
from mspacbot.errors import BadInput
from mspacbot.evolution import pbil
from mspacbot.evolution.cma import Cma
from mspacbot.evolution.discovery.mutation import cleaned
from mspacbot.evolution.discovery.population import Member, Population
from mspacbot.evolution.discovery.starting import from_rules
from mspacbot.evolution.es import OnePlusOne
from mspacbot.evolution.folder import VERSION, RunSettings
from mspacbot.evolution.journal import Count
from mspacbot.evolution.pbil import Pbil
from mspacbot.evolution.race import Race
from mspacbot.evolution.spsa import Spsa
from mspacbot.fuzzy.parser import parse_rules

AnyOptimiser = OnePlusOne | Race | pbil.Pbil | Cma | Spsa | Population


class Candidate(msgspec.Struct, frozen=True):
    candidate: Count
    games: Count
    fitness: float
    score: float
    values: list[float] = []
    """The candidate's parameters, in the order of `Generation.tuned`. Version 1 did not store them."""


class Generation(msgspec.Struct, frozen=True, kw_only=True):
    """A finished generation. Generation 0 stands for the start."""

    generation: Count = 0
    games: Count = 0
    """The tuning games that the run had played by the end of this generation."""
    fitness: float | None = None
    score: float | None = None
    best: Params = {}
    """The result so far. Runs of versions 1 and 2 stored only the last."""
    rules: str | None = None
    """The result so far of --discover, as a rule file."""
    tuned: list[str] = []
    candidates: list[Candidate] = []
    """The candidates that played any game."""
    versions: dict[str, str] = {}

    def params_of(self, candidate: Candidate) -> Params:
        return dict(zip(self.tuned, candidate.values, strict=False))

    @property
    def figures(self) -> dict[str, float | None]:
        """The figures that `evolve --json` prints."""
        means = [each.fitness for each in self.candidates]
        return {
            "generation": self.generation,
            "fitness": self.fitness,
            "score": self.score,
            "least": round(min(means), 4),
            "mean": round(statistics.fmean(means), 4),
            "most": round(max(means), 4),
            "games": self.games,
        }


class State(msgspec.Struct, kw_only=True):
    version: int = VERSION
    last: Generation
    """The last finished generation, without its candidates."""
    space: ParameterSpace
    """The parameters that are tuned, with the bounds and steps that the optimiser's state is for."""
    optimiser: AnyOptimiser
    pruned: bool = False
    """The discovered rules in `last` have been pruned."""


def tuned_space(settings: RunSettings, agent: AgentKind, rest: Params) -> ParameterSpace:
    start, space = agent.space.nearest(settings.params), agent.space
    pairs = neighbouring_places(agent.rules, start) if agent.rules else []
    space = space.keeping_order([pair for pair in pairs if rest[pair[0]] < rest[pair[1]]], start)
    space = space.only(settings.tune or (), rest)
    if not space.parameters:
        raise BadInput(f"The agent {settings.agent} has no parameters to tune. Choose another --agent.")
    return space


def _new_optimiser(settings: RunSettings, start: Params, age: int) -> AnyOptimiser:
    size, rate, anneal = settings.population or 2, settings.learning_rate or 1.0, settings.anneal or 1.0
    optimisers: dict[str, AnyOptimiser] = {
        "es": OnePlusOne(best=start),
        "race": Race(best=start),
        "cma": Cma(best=start, population=settings.population),
        "spsa": Spsa(best=start, centre=start, pairs=size // 2),
        "pbil": Pbil(best=start, population=size, learning_rate=rate, anneal=anneal, scale=anneal**age),
    }
    return optimisers[settings.optimiser]


def state_after(last: Generation, settings: RunSettings, agent: AgentKind) -> State:
    """Return a state whose optimiser starts from the result of `last`, and knows no earlier game."""
    last = replace(last, candidates=[])
    if settings.discover:
        genome, kept = from_rules(parse_rules(text)) if (text := last.rules or settings.rules) else ((), {})
        members = [Member(cleaned(list(genome)))] if cleaned(list(genome)) else []
        population = Population(best={}, size=settings.population or 2, settings=kept, members=members)
        return State(last=last, space=ParameterSpace(), optimiser=population)
    best = agent.space.nearest(settings.params | last.best)
    space = tuned_space(settings, agent, best)
    optimiser = _new_optimiser(settings, {name: best[name] for name in space.names}, last.generation)
    return State(last=replace(last, best=best), space=space, optimiser=optimiser)
