"""The small JSON files that people keep and edit: profiles, parameters and headers."""

import json
import os
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from mspacbot_calibration.errors import BadFile

MAX_BYTES = 1_000_000

T = TypeVar("T")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    seen: dict[str, Any] = {}
    for name, value in pairs:
        if name in seen:
            raise ValueError(f"{name!r} is given twice")
        seen[name] = value
    return seen


def read_object(path: Path, kind: str, version: int) -> dict[str, Any]:
    """The JSON object in `path`, refused if its format is newer than `version`."""
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadFile(f"Cannot read the {kind} {path}: {error.strerror}. Check the path.") from error
    if len(raw) > MAX_BYTES:
        raise BadFile(f"{path} is over 1 MB, too large for a {kind}. Check the path.")
    try:
        data = json.loads(raw, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise BadFile(f"{path} is not a {kind} in JSON: {error}. Mend it in a text editor.") from error
    if not isinstance(data, dict):
        raise BadFile(f"{path} is not a {kind}: it should hold one JSON object, in braces.")
    found = data.get("version", version)
    if isinstance(found, int | float) and found > version:
        raise BadFile(f"{path} has format version {found}; this mspacbot reads {version}. Upgrade mspacbot.")
    if found not in range(1, version + 1):
        raise BadFile(f'In {path}, "version" is {found!r:.40}. Make it the number {version}.')
    return data


def read_struct(path: Path, kind: str, version: int, shape: type[T]) -> T:
    try:
        return msgspec.convert(read_object(path, kind, version), shape, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise BadFile(f"{path} is not a valid {kind}: {error}.") from error


def write_json(path: Path, content: object) -> None:
    """Replace `path` in one step, so that a crash leaves the old file or the new one."""
    draft = path.with_name(path.name + ".part")
    try:
        with draft.open("wb") as file:
            file.write(msgspec.json.format(msgspec.json.encode(content), indent=2) + b"\n")
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise BadFile(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
