"""The small JSON files that people keep and edit: profiles, parameters and headers."""

import json
import re
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from mspacbot_calibration.errors import BadFile
from mspacbot_calibration.spelling import suggest
from mspacbot_calibration.writing import replacing

MAX_BYTES = 1_000_000

# Each is matched against the last mark that the parser took, a NUL, and the text at which it stopped.
_SLIPS = {
    r"^\0$": "the file is empty",
    r",\0[]}]|\0,\s*[]}]": "a trailing comma, which JSON does not allow before a closing bracket",
    r"\0(//|/\*|#)": "a comment, which JSON does not allow",
    r"\0['\u2018\u201c\u201d\u201e]": 'names and texts need straight double quotes (")',
    r",\0\d": "a number with a comma; write 0.5, and no separator for thousands",
    r"\0(True|False|None)": "write true, false and null",
    r":\0[+.]|\d\0\.": "write a number as 0.5, with a digit on each side of the point and no plus",
    r"[{,:[]\0[A-Za-z]": "a name or a text without double quotes",
    r'[\w"\]}]\0"': "a comma is missing before this",
    r"\0=": "a name takes a colon, and not =",
    r"\0$": "the file ends before its last closing bracket",
}

T = TypeVar("T")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    seen: dict[str, Any] = {}
    for name, value in pairs:
        if name in seen:
            raise ValueError(f"{name!r} is given twice")
        seen[name] = value
    return seen


def _explain(error: json.JSONDecodeError) -> str:
    """The slips that people make, in their words and not the parser's."""
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    around = f"{before[-1:]}\0{rest[:200]}"
    cause = next((cause for pattern, cause in _SLIPS.items() if re.search(pattern, around)), error.msg)
    return f"line {error.lineno}, column {error.colno}: {cause}"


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
    except json.JSONDecodeError as error:
        raise BadFile(
            f"{path} is not a {kind} in JSON: {_explain(error)}. Mend it in a text editor."
        ) from error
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


def refuse_unknown(path: Path, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            hint = suggest(name, known) or f" The names are: {', '.join(known)}."
            raise BadFile(f"{path} has an unknown name, {name!r:.60}.{hint}")


def to_struct(path: Path, kind: str, content: dict[str, Any], shape: type[T]) -> T:
    try:
        return msgspec.convert(content, shape, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise BadFile(f"{path} is not a valid {kind}: {error}.") from error


def read_struct(path: Path, kind: str, version: int, shape: type[T]) -> T:
    return to_struct(path, kind, read_object(path, kind, version), shape)


def as_json(content: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(content), indent=2) + b"\n"


def write_json(path: Path, content: object) -> None:
    with replacing(path) as file:
        file.write(as_json(content))
