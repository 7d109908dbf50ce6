"""Keep stored parameters usable when a release changes a shipped agent's rules."""

from collections.abc import Iterable
from functools import cache

from mspacbot.agents import AGENTS, read_shipped
from mspacbot.agents.kinds import AgentKind
from mspacbot.editions import EDITIONS


def is_retired(agent: str, parameter: str, edition: str | None) -> bool:
    """Whether only an earlier release had this parameter, so that a stored value of it is passed over."""
    if agent != "lookahead":
        return False
    # Before 0.4.0, the arcade game had the Atari's search and its parameters.
    on_atari, here = (set(AGENTS[agent].in_edition(each).space.names) for each in (None, edition))
    return parameter in {"tidy", "lure", "boldness", "detour"} | (on_atari - here)


@cache
def _earlier_discovered() -> AgentKind:
    return read_shipped("discovered", "discovered-0.3")


def discovered_with(parameters: Iterable[str]) -> AgentKind:
    """Return `discovered`, with the rules of 0.3.0 if only those have all of these parameters."""
    names, kinds = set(parameters), (AGENTS["discovered"], _earlier_discovered())
    fitting = (kind for kind in kinds for each in EDITIONS if names <= set(kind.in_edition(each).space.names))
    return next(fitting, kinds[0])
