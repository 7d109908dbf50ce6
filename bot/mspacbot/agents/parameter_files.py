"""An agent's parameters from a mapping, a preset, a file or a run's folder."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mspacbot.agents import AGENTS, AgentSource, is_rule_file, resolve_agent, stored_agent
from mspacbot.agents.importing import same_agent
from mspacbot.agents.kinds import AgentKind
from mspacbot.agents.parameters import Params
from mspacbot.editions import EDITIONS
from mspacbot.errors import BadInput
from mspacbot.files.jsonfile import read_object, refuse_unknown
from mspacbot.spelling import suggest

PARAMS_VERSION = 1
_KEYS = ("version", "agent", "params", "generation", "fitness")  # the last two are a run's notes

ParamsSource = Mapping[str, object] | str | os.PathLike[str] | None


def is_retired(agent: str, parameter: str) -> bool:
    """Whether only an earlier release had it. A stored value of such a parameter is passed over."""
    return agent == "lookahead" and parameter in ("tidy", "lure", "boldness", "detour")


def _read(source: str | os.PathLike[str], kinds: list[AgentKind]) -> tuple[Path, dict[str, Any]]:
    path = Path(source)
    path = path / "best.json" if os.path.isdir(path) else path  # noqa: PTH112  is_dir raises on an overlong name
    try:
        return path, read_object(path, "parameter file", PARAMS_VERSION)
    except BadInput as error:
        presets = ", ".join(name for kind in kinds for name in kind.presets)
        missing = presets and isinstance(error.__cause__, FileNotFoundError)
        raise BadInput(f"{error} The presets are: {presets}." if missing else str(error)) from error


def _owner_of_preset(source: object) -> AgentKind | None:
    return next((kind for kind in AGENTS.values() if source in kind.presets), None)


def _refuse_misspelt_keys(path: Path, content: dict[str, Any]) -> None:
    refuse_unknown(path, (name for name in content if name.strip().lower() in _KEYS), _KEYS)


def owner_of(source: str | None) -> AgentKind | None:
    """The agent that a preset or a file is for, if it tells."""
    if source is None:
        return None
    if preset_owner := _owner_of_preset(source):
        return preset_owner
    path, content = _read(source, list(AGENTS.values()))
    if isinstance(owner := content.get("agent"), str):
        return stored_agent(owner, path)
    _refuse_misspelt_keys(path, content)
    given = content.get("params", content)
    names = given.keys() if isinstance(given, dict) else set()
    best = max(AGENTS.values(), key=lambda kind: len(names & set(kind.space.names)))  # two may share a name
    return best if names & set(best.space.names) else None


def _check_owner(path: Path, owner: object, kind: AgentKind) -> None:
    """A subclass may start from its parent's parameters."""
    parents = [name for name, each in AGENTS.items() if each.agent in getattr(kind.agent, "__mro__", ())]
    if isinstance(owner, str) and (owner in parents or same_agent(owner, kind.name)):
        return
    if isinstance(owner, str) and kind.rules and (is_rule_file(owner) or is_rule_file(kind.name)):
        return  # a copy of a rule base has the same parameters, and their names are checked next
    cure = "Change --agent."
    if not (isinstance(owner, str) and (owner in AGENTS or ":" in owner)):
        cure = f'Make "agent" one of: {", ".join(AGENTS)}.{suggest(str(owner), AGENTS)}'
    raise BadInput(f"{path} holds parameters of the agent {owner!r:.300}, not {kind.name}. {cure}")


def _over_defaults(kind: AgentKind, given: Mapping[str, object], edition: str | None) -> Params:
    return kind.in_edition(edition).space.complete(given)


def load_params(agent: AgentSource, source: ParamsSource, edition: str | None = None) -> Params:
    """All of an agent's parameters: `source` over its defaults in that edition."""
    kind = resolve_agent(agent)
    return _over_defaults(kind, given_params(kind, source, edition), edition)


def given_params(kind: AgentKind, source: ParamsSource, edition: str | None) -> Mapping[str, object]:
    """The values that `source` names, checked. While the edition is unknown, they need suit only one."""
    if source is None or isinstance(source, Mapping):
        given, place = source or {}, ""
    elif isinstance(source, str) and source in kind.presets:
        given, place = kind.in_edition(edition).presets[source], ""
    else:
        given, place = _given_in_file(kind, source, edition), f"{source}: "
    errors = []
    for name in [edition] if edition else EDITIONS:
        try:
            _over_defaults(kind, given, name)
            return given
        except BadInput as error:
            errors.append(error)
    raise BadInput(f"{place}{errors[0]}")


def _given_in_file(
    kind: AgentKind, source: str | os.PathLike[str], edition: str | None
) -> Mapping[str, object]:
    if other := _owner_of_preset(source):
        if is_rule_file(kind.name):
            return other.in_edition(edition).presets[str(source)]
        raise BadInput(f"{source} is a preset of {other.name}, not of {kind.name}. Change --agent.")
    path, content = _read(source, [kind])
    _refuse_misspelt_keys(path, content)
    content.pop("version", None)
    _check_owner(path, content.pop("agent", kind.name), kind)
    if not isinstance(given := content.get("params", content), dict):
        raise BadInput(f'In {path}, "params" must hold names and values, in braces.')
    for name in (name for name in content if given is not content and name not in _KEYS):
        if hint := suggest(name, kind.space.names):
            hint = "" if name in kind.space.names else hint
            raise BadInput(f'In {path}, {name:.60} stands outside "params". Move it inside the braces.{hint}')
        if suggest(name, _KEYS):  # a name that is like none of ours is the user's own note
            refuse_unknown(path, [name], _KEYS)
    if given is content:
        refuse_unknown(path, (name for name, value in given.items() if isinstance(value, dict)), _KEYS)
    return {name: value for name, value in given.items() if not is_retired(kind.name, name)}
