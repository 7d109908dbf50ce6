"""What the rest of the bot needs to know of an agent's class, read from its attributes and checked."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Protocol, Self, cast

from mspacbot.agents.chance_search.agent import ChanceSearch
from mspacbot.agents.importing import Source, class_in, code_checksum, source_of
from mspacbot.agents.move_search.agent import MoveSearch, names_any
from mspacbot.agents.own_measures import MeasuresSource, OwnMeasures, check_supplied, load_measures
from mspacbot.agents.parameters import Parameter, ParameterSpace, Params
from mspacbot.agents.rule_agent import RuleAgent
from mspacbot.agents.rule_parameters import parameter_space
from mspacbot.agents.situation import Situation
from mspacbot.editions import DEFAULT_EDITION
from mspacbot.errors import BadInput, blame_agent
from mspacbot.fuzzy.rules import RuleBase
from mspacbot.fuzzy.votes import Membership, Votes
from mspacbot.maze.measures import OF_A_MOVE
from mspacbot.model import Stick
from mspacbot.options import FITNESSES, OPTIMISERS, Fitness, OptimiserName


class Agent(Protocol):
    """An agent is built anew for each game as `Class(params, seed)`. See docs/python.md."""

    def decide(self, situation: Situation) -> Stick | Votes: ...


def ask(agent: Agent, situation: Situation) -> tuple[Stick, Votes]:
    """Return the agent's choice, and its votes if it gave any. Any error is marked as the agent's."""
    try:
        answer = agent.decide(situation)
        votes = answer if isinstance(answer, Votes) else Votes()
        stick = answer.winner(situation.ways) if isinstance(answer, Votes) else answer
        if not isinstance(stick, Stick):
            raise TypeError(f"decide() answered {stick!r:.80}; it must return a Stick or Votes.")
    except (Exception, SystemExit) as error:
        blame_agent(error, type(agent).__qualname__)
        raise
    return stick, votes


def _player_of(rules: RuleBase, edition: str) -> type[RuleAgent]:
    """Return the class that plays these rules. `ChanceSearch` suits the Atari's random ghosts."""
    if not rules.searches:
        return RuleAgent
    has_move_rules = any(names_any(rule, OF_A_MOVE) for rule in rules.rules)
    return ChanceSearch if edition == "atari" and not has_move_rules else MoveSearch


@dataclass(frozen=True)
class AgentKind:
    name: str
    """The name as the user gave it, and as files record it."""
    space: ParameterSpace
    agent: Any = None
    """The class, or an object that its user has built."""
    presets: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    memberships: tuple[Membership, ...] = ()
    optimiser: OptimiserName = "es"
    fitness: Fitness = "score"
    """This and `optimiser` say how the agent is tuned, unless the user says otherwise."""
    rules: RuleBase | None = None
    """The rule base, if the agent plays by that alone."""
    by_edition: Mapping[str, "AgentKind"] = field(default_factory=dict)
    """The agent that takes its place in each edition that has another."""
    measures: OwnMeasures | None = None
    """The user's own measures, which its rules may read."""

    @classmethod
    def of_rules(cls, rules: RuleBase, name: str, **more: Any) -> Self:
        return cls(name, parameter_space(rules), rules=rules, **more)

    @property
    def searches(self) -> bool:
        return self.rules is not None and self.rules.searches

    @property
    def measures_file(self) -> str | None:
        """The file of measures, if the rules read any of it."""
        return self.measures.name if self.measures and self.rules and self.rules.own_measures else None

    @property
    def checksum(self) -> str | None:
        """A checksum of the user's code by which it plays: a Python agent's, or that of its measures."""
        code = self.measures.code if self.measures and self.measures_file else None
        code = source_of(self.agent) if isinstance(self.agent, type) else code
        return code_checksum(code) if isinstance(code, Source) else None

    def with_measures(self, measures: MeasuresSource) -> Self:
        own = load_measures(measures)
        return replace(self, measures=own) if own and self.rules else self

    def check_measures(self) -> None:
        if self.rules:
            check_supplied(self.rules, self.measures, self.name)

    def in_edition(self, edition: str | None) -> "AgentKind":
        return self.by_edition.get(edition or "", self)

    @classmethod
    def of(cls, agent: Any, name: str) -> Self:
        if not callable(getattr(agent, "decide", None)):
            raise BadInput(f"{name} is no agent: it needs a method decide(self, situation).")
        declared = agent if isinstance(agent, type) else None  # an object has its parameters already
        memberships = _listed(declared, "memberships", Membership, name)
        try:
            space = ParameterSpace(
                _listed(declared, "parameters", Parameter, name),
                tuple(membership.ends for membership in memberships),
                tuple(getattr(declared, "probability_groups", ())),
            )
            space.complete({})
        except BadInput as error:
            raise BadInput(f"In the agent {name}: {error}") from error
        kind = cls(name, space, agent, getattr(declared, "presets", {}), memberships)
        # Unknown values are passed over, as an agent may have attributes of these names for its own purposes.
        known = {"optimiser": OPTIMISERS, "fitness": FITNESSES}
        return replace(kind, **{n: getattr(agent, n) for n in known if getattr(agent, n, None) in known[n]})

    def build(self, params: Params, seed: int, edition: str = DEFAULT_EDITION) -> Agent:
        self.check_measures()
        is_class = isinstance(self.agent, type)
        by_rules = self.rules and _player_of(self.rules, edition)(self.rules, params)
        try:
            if self.rules and by_rules:
                by_rules.own_measures = [
                    self.measures.start(name) for name in self.rules.own_measures if self.measures
                ]
                return by_rules
            if not is_class:
                return cast(Agent, self.agent)
            takes_nothing = self.agent.__init__ is object.__init__
            return cast(Agent, self.agent() if takes_nothing else self.agent(dict(params), seed))
        except (Exception, SystemExit) as error:
            blame_agent(error, self.name)
            raise

    def __reduce__(self) -> tuple[Callable[..., "AgentKind"], tuple[Any, ...]]:
        """Pickle a user's class as its source, since a worker may be unable to import it."""
        if self.rules:
            return AgentKind, tuple(vars(self).values())
        if isinstance(self.agent, type) and (source := source_of(self.agent)):
            return _from_source, (source, self.agent.__qualname__, self.name)
        return AgentKind.of, (self.agent, self.name)


def _from_source(source: Source, class_name: str, name: str) -> AgentKind:
    return AgentKind.of(class_in(source.load(), class_name, name), name)


def _listed(declared: type | None, attribute: str, item: type, name: str) -> tuple[Any, ...]:
    items = getattr(declared, attribute, ())
    if not isinstance(items, list | tuple) or not all(isinstance(each, item) for each in items):
        raise BadInput(f"In the agent {name}, `{attribute}` must be a list of mspacbot.{item.__name__}.")
    return tuple(items)
