"""The small JSON files that people keep and edit: profiles, parameters and headers."""

import json
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from mspacbot.errors import BadInput
from mspacbot.files.writing import replacing
from mspacbot.spelling import suggest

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
    """Return the JSON object in `path`. Refuse it if its format is newer than `version`."""
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadInput(f"Cannot read the {kind} {path}: {error.strerror}. Check the path.") from error
    if len(raw) > MAX_BYTES:
        raise BadInput(f"{path} is over 1 MB, too large for a {kind}. Check the path.")
    try:
        data = json.loads(raw, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise BadInput(
            f"{path} is not a {kind} in JSON: {error}. "
            "JSON has no comments, trailing commas, decimal commas or single quotes."
        ) from error
    if not isinstance(data, dict):
        raise BadInput(f"{path} is not a {kind}: it should hold one JSON object, in braces.")
    found = data.get("version", version)
    if isinstance(found, int | float) and found > version:
        raise BadInput(f"{path} has format version {found}; this mspacbot reads {version}. Upgrade mspacbot.")
    if found not in range(1, version + 1):
        raise BadInput(f'In {path}, "version" is {found!r:.40}. Make it the number {version}.')
    return data


def refuse_unknown(path: Path, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            hint = suggest(name, known) or f" The names are: {', '.join(known)}."
            raise BadInput(f"{path} has an unknown name, {name!r:.60}.{hint}")


def to_struct(path: Path, kind: str, content: dict[str, Any], shape: type[T]) -> T:
    try:
        return msgspec.convert(content, shape, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise BadInput(f"{path} is not a valid {kind}: {error}.") from error


def read_struct(path: Path, kind: str, version: int, shape: type[T]) -> T:
    return to_struct(path, kind, read_object(path, kind, version), shape)


def as_json(content: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(content), indent=2) + b"\n"


def write_json(path: Path, content: object) -> None:
    with replacing(path) as file:
        file.write(as_json(content))
