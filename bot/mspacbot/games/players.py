"""An agent with its parameters."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib.metadata import version

from mspacbot.agents import DEFAULT_AGENT, AgentSource, resolve_agent
from mspacbot.agents.kinds import AgentKind
from mspacbot.agents.parameters import Params
from mspacbot.bot import Bot
from mspacbot.consoles import recording
from mspacbot.consoles.base import Console, ConsoleSettings
from mspacbot.errors import BadInput
from mspacbot.parameter_files import ParamsSource, given_params, load_params, owner_of


@dataclass(frozen=True)
class Player:
    agent: AgentKind
    params: Mapping[str, object]
    """Only those that were given. The rest are the agent's defaults in the edition that it plays."""

    def params_in(self, edition: str | None) -> Params:
        return load_params(self.agent, self.params, edition)

    def fresh_agent(self) -> AgentKind:
        """An object is copied, so that no game depends on those that its process has played before."""
        return replace(self.agent, agent=copy.deepcopy(self.agent.agent))

    def bot(self, console: Console) -> Bot:
        return Bot(
            self.fresh_agent(),
            console.edition,
            self.params_in(console.edition),
            console.delay,
            colours=console.colours,
        )

    def header(self, console: Console) -> recording.Header:
        return recording.Header(
            version=recording.VERSION,
            edition=console.edition,
            agent=self.agent.name,
            params=self.params_in(console.edition),
            delay=console.delay,
            colours=console.colours,
            mspacbot=version("mspacbot"),
        )


def choose_player(
    agent: AgentSource | None, params: ParamsSource, console: ConsoleSettings | None = None
) -> Player:
    """Without `agent`, the one that the parameters are for, or else the default."""
    only = console and console.row and console.row.only_agent
    if agent is None:
        agent = owner_of(params if isinstance(params, str) else None) or only or DEFAULT_AGENT
    kind = resolve_agent(agent)
    if console and only and kind.name != only:
        raise BadInput(f"The {console.emulator} game has no pictures, and only --agent {only} can play it.")
    return Player(kind, given_params(kind, params, console.edition if console else None))
