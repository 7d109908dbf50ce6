"""The agents by name, and their parameters from presets and files."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from mspacbot.agents import handa
from mspacbot.agents.fuzzy import Membership
from mspacbot.agents.gallagher import table
from mspacbot.agents.gallagher.agent import Gallagher
from mspacbot.agents.lookahead import rules
from mspacbot.agents.lookahead.agent import Lookahead
from mspacbot.agents.parameters import ParameterSpace, Params
from mspacbot.agents.wanderer import Wanderer
from mspacbot.errors import BadInput
from mspacbot.model import Agent, Edition
from mspacbot_calibration import BadFile
from mspacbot_calibration.jsonfile import read_object

PARAMS_VERSION = 1
DEFAULT_AGENT = "lookahead"

ParamsSource = Mapping[str, object] | str | os.PathLike[str] | None


@dataclass(frozen=True)
class AgentKind:
    space: ParameterSpace
    build: Callable[[Params, Edition, int], Agent]
    """From parameters, the edition and a seed."""
    presets: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    memberships: tuple[Membership, ...] = ()
    optimiser: Literal["es", "pbil"] = "es"
    fitness: Literal["steps", "score", "levels"] = "score"
    """With `optimiser`, how the agent's paper tunes it."""


AGENTS = {
    "lookahead": AgentKind(
        rules.SPACE,
        lambda params, edition, seed: Lookahead(params, edition),
        rules.PRESETS,
        rules.MEMBERSHIPS,
    ),
    "handa": AgentKind(
        handa.SPACE,
        lambda params, edition, seed: handa.Handa(params),
        handa.PRESETS,
        handa.MEMBERSHIPS,
        "es",
        "steps",
    ),
    "gallagher": AgentKind(
        table.SPACE,
        lambda params, edition, seed: Gallagher(params, seed),
        table.PRESETS,
        (),
        "pbil",
        "levels",
    ),
    "random": AgentKind(ParameterSpace(), lambda params, edition, seed: Wanderer(seed)),
}


def find_agent(name: str) -> AgentKind:
    if name not in AGENTS:
        raise BadInput(f"There is no agent {name!r}. Choose from: {', '.join(AGENTS)}.")
    return AGENTS[name]


def _read(source: str | os.PathLike[str]) -> tuple[Path, dict[str, Any]]:
    path = Path(source)
    path = path / "best.json" if os.path.isdir(path) else path  # noqa: PTH112  is_dir raises on an overlong name
    try:
        return path, read_object(path, "parameter file", PARAMS_VERSION)
    except BadFile as error:
        presets = ", ".join(name for kind in AGENTS.values() for name in kind.presets)
        missing = isinstance(error.__cause__, FileNotFoundError)
        raise BadInput(f"{error} The presets are: {presets}." if missing else str(error)) from error


def owner_of(source: str | None) -> str | None:
    """The agent that a preset or a file is for, if it tells."""
    if source is None:
        return None
    if owners := [name for name, kind in AGENTS.items() if source in kind.presets]:
        return owners[0]
    content = _read(source)[1]
    if isinstance(owner := content.get("agent"), str):
        return owner
    given = content.get("params", content)
    names = given.keys() if isinstance(given, dict) else set()
    return next((name for name, kind in AGENTS.items() if names & set(kind.space.names)), None)


def load_params(agent: str, source: ParamsSource) -> Params:
    """All of an agent's parameters, from a mapping, a preset's name, a file or a run's folder."""
    kind = find_agent(agent)
    if source is None or isinstance(source, Mapping):
        return kind.space.complete(source or {})
    if isinstance(source, str) and source in kind.presets:
        return kind.space.complete(kind.presets[source])
    if isinstance(source, str) and any(source in other.presets for other in AGENTS.values()):
        raise BadInput(f"{source} is a preset of {owner_of(source)}, not of {agent}. Change --agent.")
    path, content = _read(source)
    content.pop("version", None)
    if (owner := content.pop("agent", agent)) != agent:
        cure = "Change --agent." if owner in list(AGENTS) else f'Make "agent" one of: {", ".join(AGENTS)}.'
        raise BadInput(f"{path} holds parameters of the agent {owner!r}, not {agent}. {cure}")
    if not isinstance(given := content.get("params", content), dict):
        raise BadInput(f'In {path}, "params" must hold names and values, in braces.')
    if given is not content and (strays := sorted(content.keys() & set(kind.space.names))):
        raise BadInput(f'In {path}, {strays[0]} stands outside "params". Move it inside the braces.')
    try:
        return kind.space.complete(given)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from error
