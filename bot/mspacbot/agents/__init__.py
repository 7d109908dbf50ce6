"""The agents by name, and their parameters from presets and files."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from mspacbot.agents import handa
from mspacbot.agents.parameters import ParameterSpace, Params
from mspacbot.agents.wanderer import Wanderer
from mspacbot.errors import BadInput
from mspacbot.model import Agent, Edition
from mspacbot_calibration import BadFile
from mspacbot_calibration.jsonfile import read_object

PARAMS_VERSION = 1

ParamsSource = Mapping[str, object] | str | os.PathLike[str] | None


@dataclass(frozen=True)
class AgentKind:
    space: ParameterSpace
    build: Callable[[Params, Edition, int], Agent]
    """From parameters, the edition and a seed."""
    presets: Mapping[str, Mapping[str, float]] = field(default_factory=dict)


AGENTS = {
    "handa": AgentKind(handa.SPACE, lambda params, edition, seed: handa.Handa(params)),
    "random": AgentKind(ParameterSpace(), lambda params, edition, seed: Wanderer(seed)),
}


def find_agent(name: str) -> AgentKind:
    if name not in AGENTS:
        raise BadInput(f"There is no agent {name!r}. Choose from: {', '.join(AGENTS)}.")
    return AGENTS[name]


def load_params(agent: str, source: ParamsSource) -> Params:
    """All of an agent's parameters, from a mapping, a preset's name, a file or a run's folder."""
    kind = find_agent(agent)
    if source is None or isinstance(source, Mapping):
        return kind.space.complete(source or {})
    if isinstance(source, str) and source in kind.presets:
        return kind.space.complete(kind.presets[source])
    path = Path(source)
    if not os.path.exists(path):  # noqa: PTH110  Path.exists raises on a name that is too long
        presets = ", ".join(kind.presets) or "none"
        raise BadInput(f"{path} is neither a file nor a preset of {agent} (presets: {presets}).")
    path = path / "best.json" if path.is_dir() else path
    try:
        content = read_object(path, "parameter file", PARAMS_VERSION)
    except BadFile as error:
        raise BadInput(str(error)) from error
    content.pop("version", None)
    if (owner := content.pop("agent", agent)) != agent:
        raise BadInput(f"{path} holds parameters of the agent {owner!r}, not {agent}. Pass that with --agent.")
    if not isinstance(given := content.get("params", content), dict):
        raise BadInput(f'In {path}, "params" must hold names and values, in braces.')
    try:
        return kind.space.complete(given)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from error
