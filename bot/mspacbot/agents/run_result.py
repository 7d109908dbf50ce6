"""The rule base that a run's folder holds as its result, with whatever its user has edited."""

import os
from pathlib import Path
from typing import Any

import msgspec

from mspacbot.agents.rule_parameters import parameter_space
from mspacbot.errors import BadInput
from mspacbot.files.jsonfile import read_struct
from mspacbot.fuzzy.parser import read_rules
from mspacbot.fuzzy.rules import RuleBase

BEST, BEST_RULES, STATE = "best.json", "best.rules", "state.json"
PARAMS_VERSION = 1


class _Result(msgspec.Struct):
    params: dict[str, Any]
    generation: int | None = None


class _Generation(msgspec.Struct):
    generation: int
    best: dict[str, float]


class _State(msgspec.Struct):
    last: _Generation


def result_file(folder: str | os.PathLike[str]) -> Path:
    """Return the path of a run's resulting rules, which are in FCL if it tuned an FCL file."""
    in_fcl = Path(folder, BEST_RULES).with_suffix(".fcl")
    return in_fcl if os.path.isfile(in_fcl) else Path(folder, BEST_RULES)  # noqa: PTH113


def holds_rules(folder: str | os.PathLike[str]) -> bool:
    return os.path.isfile(result_file(folder))  # noqa: PTH113  Path.is_file raises on an overlong name


def read_result(folder: Path) -> RuleBase:
    """Return the rules in best.rules, with each number that best.json has changed from the run's state."""
    if not (folder / BEST).exists():
        return read_rules(result_file(folder))
    result = read_struct(folder / BEST, "parameter file", PARAMS_VERSION, _Result)
    rules = read_rules(result_file(folder))
    try:
        own = msgspec.json.decode((folder / STATE).read_bytes(), type=_State).last
    except (OSError, ValueError):  # Without the state, any number on which the two files differ is in doubt.
        own = _Generation(result.generation or 0, {})
    if result.generation not in (None, own.generation):  # The run is just now saving a generation.
        return rules
    edited = {name: value for name, value in result.params.items() if value != own.best.get(name)}
    for name in edited.keys() & rules.values.keys():
        if rules.values[name] not in (own.best.get(name), edited[name]):
            raise BadInput(
                f"{BEST} and {result_file(folder).name} in {folder} give {name} different values. "
                "Make them agree, or name the one file that you mean."
            )
    try:
        return rules.with_values(parameter_space(rules).complete(edited))
    except BadInput as error:
        raise BadInput(f"{folder / BEST}: {error}") from error
