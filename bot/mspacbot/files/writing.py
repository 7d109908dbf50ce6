"""Write files so that each write is either whole or does not happen."""

import errno
import itertools
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from mspacbot.errors import BadInput, WriteFailed

_WRONG_PLACE = (
    errno.ENOENT,
    errno.ENOTDIR,
    errno.EISDIR,
    errno.EACCES,
    errno.EPERM,
    errno.EROFS,
    errno.ELOOP,
    errno.ENAMETOOLONG,
    errno.EEXIST,
)
_DRAFTS = ".*.part"


@contextmanager
def writing_to(path: object) -> Iterator[None]:
    """Turn an `OSError` in the block into a message with the path and a cure."""
    try:
        yield
    except OSError as error:
        cause = f"Cannot write {path}: {error.strerror or error}."
        if error.errno in _WRONG_PLACE:
            raise BadInput(f"{cause} Choose another place.") from error
        raise WriteFailed(
            f"{cause} What was there is kept. Make room, and give the command again."
        ) from error


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path`, or of what that links to, once it is whole."""
    with writing_to(path):
        if path.exists() and not path.is_file():  # a device or a pipe, which must stay what it is
            with path.open("wb") as file:
                yield file
            return
        target = Path(os.path.realpath(path))
        draft = target.with_name(_DRAFTS.replace("*", target.name[:50]))
        try:
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            with suppress(OSError):  # there may be no old file, or no modes on this disk
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            with suppress(OSError):
                draft.unlink()


def keep_copy(path: Path) -> Path:
    """Copy a file to the first free name of NAME.1.bak, NAME.2.bak..., unless one of them is its equal."""
    content = path.read_bytes()
    names = (path.with_name(f"{path.name}.{number}.bak") for number in itertools.count(1))
    with replacing(copy := next(n for n in names if not n.exists() or n.read_bytes() == content)) as file:
        file.write(content)
    return copy


@contextmanager
def appending(path: Path, data: bytes) -> Iterator[None]:
    """Add `data` to a file, and take it off again unless all of it fits and the block ends well."""
    with writing_to(path), path.open("ab", buffering=0) as file:
        size, left = file.tell(), memoryview(data)
        try:
            while left:
                left = left[file.write(left) :]
            yield
        except BaseException:
            with suppress(OSError):
                file.truncate(size)
            raise


def remove_drafts(folder: Path) -> None:
    """Delete the unfinished files that a killed process has left."""
    for draft in folder.glob(_DRAFTS):
        draft.unlink()
