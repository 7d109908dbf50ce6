"""The agents: the bot's own by name, and anybody's by their class."""

import shlex

from mspacbot.agents.gallagher.agent import Gallagher
from mspacbot.agents.handa import Handa
from mspacbot.agents.importing import import_class, source_of
from mspacbot.agents.kinds import Agent, AgentKind
from mspacbot.agents.lookahead.agent import Lookahead
from mspacbot.agents.random_agent import RandomAgent
from mspacbot.errors import BadInput
from mspacbot.spelling import suggest

_CLASSES = {"lookahead": Lookahead, "handa": Handa, "gallagher": Gallagher, "random": RandomAgent}
AGENTS = {name: AgentKind.of(agent, name) for name, agent in _CLASSES.items()}

AgentSource = str | type[Agent] | Agent | AgentKind


def _unknown(name: str) -> str:
    return (
        f"There is no agent {name!r:.80}.{suggest(name, AGENTS)} "
        f"Choose from: {', '.join(AGENTS)}, or FILE.py:CLASS for your own."
    )


def resolve_agent(given: AgentSource) -> AgentKind:
    """From the command line or from Python. It may import code: a name in a file is for `stored_agent`."""
    if isinstance(given, AgentKind):
        return given
    if isinstance(given, str):
        if given in AGENTS:
            return AGENTS[given]
        if ":" not in given or given.endswith(".py"):
            raise BadInput(_unknown(given))
        return AgentKind.of(import_class(given), given)
    for kind in AGENTS.values():
        if given is kind.agent:
            return kind
    agent = given if isinstance(given, type) else type(given)
    source = source_of(agent)
    return AgentKind.of(given, f"{source.path if source else agent.__module__}:{agent.__qualname__}")


def stored_agent(name: str, file: object) -> AgentKind:
    """The agent that a file names, if it is one of the bot's own. A file never makes code run."""
    if name in AGENTS:
        return AGENTS[name]
    if ":" not in name:
        raise BadInput(f"In {file}: {_unknown(name)}")
    raise BadInput(
        f"{file} names an outside agent, whose code runs only if you name it too. "
        f"If you trust it, add --agent {shlex.quote(name[:300])}"
    )
