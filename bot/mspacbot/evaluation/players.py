"""An agent with its parameters."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version

from mspacbot.agents import AgentSource
from mspacbot.agents.kinds import AgentKind
from mspacbot.agents.own_measures import MeasuresSource
from mspacbot.agents.parameter_files import ParamsSource, agent_for, given_params, load_params, owner_of
from mspacbot.agents.parameters import Params
from mspacbot.bot import Bot
from mspacbot.capture import recording
from mspacbot.emulators.connection import ConnectionSettings, GameConnection
from mspacbot.errors import BadInput
from mspacbot.fuzzy.rules import RuleBase
from mspacbot.options import DEFAULT_AGENT


@dataclass(frozen=True)
class Player:
    agent: AgentKind
    params: Mapping[str, object]
    """The parameters that were given. The rest are the agent's defaults in the edition that it plays."""
    preset: str | None = None
    """A preset whose values differ by edition. It is kept by name, as the edition may not yet be known."""

    def params_in(self, edition: str | None) -> Params:
        return load_params(self.agent, self.preset or self.params, edition)

    def rules_in(self, edition: str | None) -> RuleBase | None:
        """Return the agent's rule base with these parameters written in, if it plays by one."""
        rules = self.agent.in_edition(edition).rules
        return rules and rules.with_values(self.params_in(edition))

    def without_each_rule(self, edition: str | None) -> dict[str, "Player"]:
        """Return a player that lacks one rule, by that rule's name."""
        if self.agent.by_edition and not edition:
            raise BadInput(f"{self.agent.name} has other rules in each edition. Add --edition.")
        if (rules := self.rules_in(edition)) is None:
            raise BadInput(f"{self.agent.name} is written in Python, and has no rules to leave out.")
        kind = partial(AgentKind.of_rules, name=self.agent.name, measures=self.agent.measures)
        return {rule.name: Player(kind(rules.without(rule)), {}) for rule in rules.rules}

    def fresh_agent(self) -> AgentKind:
        """Return the agent, copied if it is an object, so that no game depends on an earlier one."""
        return replace(self.agent, agent=copy.deepcopy(self.agent.agent))

    def bot(self, connection: GameConnection) -> Bot:
        edition, params = connection.edition, self.params_in(connection.edition)
        return Bot(self.fresh_agent(), edition, params, connection.delay, colours=connection.colours)

    def header(self, connection: GameConnection) -> recording.Header:
        return recording.Header(
            version=recording.VERSION,
            edition=connection.edition,
            agent=self.agent.name,
            params=self.params_in(connection.edition),
            delay=connection.delay,
            colours=connection.colours,
            rules=str(rules) if (rules := self.rules_in(connection.edition)) else None,
            measures=self.agent.measures_file,
            mspacbot=version("mspacbot"),
        )


def choose_player(
    agent: AgentSource | None,
    params: ParamsSource,
    connection: ConnectionSettings | None = None,
    measures: MeasuresSource = None,
) -> Player:
    """Return a player. If `agent` is None, it is the one that the parameters are for, or the default."""
    only = connection and connection.launched and connection.launched.only_agent
    if agent is None:
        agent = owner_of(params if isinstance(params, str) else None) or only or DEFAULT_AGENT
    kind = agent_for(agent, params).with_measures(measures)
    if connection:
        kind.check_measures()
    if connection and only and kind.name != only:
        raise BadInput(f"The {connection.emulator} game has no pictures, and only --agent {only} plays it.")
    preset = params if isinstance(params, str) and kind.by_edition and params in kind.presets else None
    return Player(kind, given_params(kind, params, connection.edition if connection else None), preset)
