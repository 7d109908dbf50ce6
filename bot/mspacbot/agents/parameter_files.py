"""Load an agent's parameters from a mapping, a preset, a file or a run's folder."""

import logging
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mspacbot.agents import AGENTS, AgentSource, is_rule_file, resolve_agent, stored_agent
from mspacbot.agents.importing import same_agent
from mspacbot.agents.kinds import AgentKind
from mspacbot.agents.migration import discovered_with, is_retired
from mspacbot.agents.parameters import Params
from mspacbot.agents.run_result import BEST, PARAMS_VERSION, holds_rules, read_result
from mspacbot.editions import EDITIONS
from mspacbot.errors import BadInput
from mspacbot.files.jsonfile import read_object, refuse_unknown
from mspacbot.fuzzy.rules import RuleBase
from mspacbot.spelling import suggest

_KEYS = ("version", "agent", "params", "generation", "fitness")  # the last two are a run's notes

ParamsSource = Mapping[str, object] | str | os.PathLike[str] | None

log = logging.getLogger(__name__)


def _read(source: str | os.PathLike[str], kinds: list[AgentKind]) -> tuple[Path, dict[str, Any]]:
    path = Path(source)
    path = path / BEST if os.path.isdir(path) else path  # noqa: PTH112  is_dir raises on an overlong name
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


def _plays_by(kind: AgentKind, rules: RuleBase) -> bool:
    """Whether these are the agent's rules in some edition, apart from their parameters' values."""
    return any(
        own is not None
        and own.values.keys() == rules.values.keys()
        and own.with_values(rules.values).says_the_same(rules)
        for own in (kind.in_edition(edition).rules for edition in EDITIONS)
    )


def owner_of(source: str | None, usual: AgentKind | None = None) -> AgentKind | None:
    """Return the agent that a preset, file or run is for. If it names none, return `usual` or a guess."""
    if source is None or (usual and source in usual.presets):
        return usual
    if preset_owner := _owner_of_preset(source):
        return preset_owner
    path, content = _read(source, [usual] if usual else list(AGENTS.values()))
    if isinstance(owner := content.get("agent"), str):
        shipped = AGENTS.get(owner)
        if holds_rules(source) and not (shipped and _plays_by(shipped, read_result(Path(source)))):
            return resolve_agent(Path(source).absolute() if source in AGENTS else source)
        is_usual = usual and ":" in owner and same_agent(owner, usual.name)
        return usual if is_usual else stored_agent(owner, path)
    if usual:
        return usual
    _refuse_misspelt_keys(path, content)
    given = content.get("params", content)
    names = given.keys() if isinstance(given, dict) else set()
    best = max(AGENTS.values(), key=lambda kind: len(names & set(kind.space.names)))  # two may share a name
    return best if names & set(best.space.names) else None


def _check_owner(path: Path, owner: object, kind: AgentKind) -> None:
    """Refuse a file of another agent's parameters, unless that is this agent's parent class."""
    parents = [name for name, each in AGENTS.items() if each.agent in getattr(kind.agent, "__mro__", ())]
    if isinstance(owner, str) and (owner in parents or same_agent(owner, kind.name)):
        return
    if isinstance(owner, str) and kind.rules and (is_rule_file(owner) or is_rule_file(kind.name)):
        return  # a copy of a rule base has the same parameters, and their names are checked next
    cure = "Change --agent."
    if not (isinstance(owner, str) and (owner in AGENTS or ":" in owner)):
        cure = f'Make "agent" one of: {", ".join(AGENTS)}.{suggest(str(owner), AGENTS)}'
    raise BadInput(f"{path} holds parameters of the agent {owner!r:.300}, not {kind.name}. {cure}")


def agent_for(agent: AgentSource, source: ParamsSource) -> AgentKind:
    """Return the agent. A parameter file that 0.3.0 wrote for `discovered` gets that release's rules."""
    kind = resolve_agent(agent)
    if kind is not AGENTS["discovered"] or source is None or _owner_of_preset(str(source)):
        return kind
    content = source if isinstance(source, Mapping) else _read(source, [kind])[1]
    given = content.get("params", content)
    return discovered_with(given.keys() - _KEYS) if isinstance(given, Mapping) else kind


def load_params(agent: AgentSource, source: ParamsSource, edition: str | None = None) -> Params:
    """Return the parameters that `source` names, and the agent's defaults in that edition for the rest."""
    kind = resolve_agent(agent)
    return kind.in_edition(edition).space.complete(given_params(kind, source, edition))


def given_params(kind: AgentKind, source: ParamsSource, edition: str | None) -> Mapping[str, object]:
    """Check and return the values that `source` names. If the edition is unknown, they need suit only one."""
    if source is None or isinstance(source, Mapping):
        given, place = source or {}, ""
    elif isinstance(source, str) and source in kind.presets:
        given, place = kind.in_edition(edition).presets[source], ""
    else:
        given, place = _given_in_file(kind, source, edition), f"{source}: "
    errors = []
    for name in [edition] if edition else EDITIONS:
        try:
            kind.in_edition(name).space.complete(given)
            return given
        except BadInput as error:
            errors.append(error)
    raise BadInput(f"{place}{errors[0]}")


def _given_in_run(kind: AgentKind, folder: Path, edition: str | None) -> Params:
    rules, names = read_result(folder), kind.in_edition(edition).space.names
    if kind.rules and not _plays_by(kind, rules):
        log.warning(
            "%s has other rules than %s, which takes only the numbers that they share.", folder, kind.name
        )
    return {name: value for name, value in rules.values.items() if name in names}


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
    if holds_rules(source):
        return _given_in_run(kind, Path(source), edition)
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
    return {name: value for name, value in given.items() if not is_retired(kind.name, name, edition)}
