"""numba's decorator, with types kept and the cache on."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import is_jitted

Function = TypeVar("Function", bound=Callable[..., Any])


def _imports_checksum(function: Callable[..., Any]) -> int:
    """Of the numbers and kernels that numba compiles into it, since its cache watches only one file."""
    inputs: list[object] = []
    for name, value in function.__globals__.items():
        if isinstance(value, int | float):
            inputs.append((name, value))
        elif is_jitted(value) and value.__module__ != function.__module__:
            # Its name ends in its own checksum, and so stands for what it imports in turn.
            source = Path(value.py_func.__code__.co_filename).read_bytes()
            inputs.append((value.py_func.__qualname__, zlib.crc32(source)))
    return zlib.crc32(repr(inputs).encode())


def _save_if_there_is_room(save: Callable[..., None], *compiled: object) -> None:
    with suppress(OSError):  # the next start compiles again
        save(*compiled)


def _typed_widely(find_template: Callable[..., Any], arguments: tuple[Any, ...], keywords: Any) -> Any:
    """numba would compile a kernel anew for each constant argument, and for each width of integer."""
    plain = map(numba.types.unliteral, arguments)
    wide = (numba.int64 if each in numba.types.signed_domain else each for each in plain)
    return find_template(tuple(wide), keywords)


def kernel(function: Function, **options: Any) -> Function:
    function.__qualname__ += f"_{_imports_checksum(function):08x}"  # the cache's files go by this name
    try:
        compiled = numba.njit(cache=True, error_model="numpy", **options)(function)
    except RuntimeError:  # no writable place for the cache: compile on every start
        return cast(Function, numba.njit(error_model="numpy", **options)(function))
    if cache := getattr(compiled, "_cache", None):
        cache.save_overload = partial(_save_if_there_is_room, cache.save_overload)
        compiled.get_call_template = partial(_typed_widely, compiled.get_call_template)
    return cast(Function, compiled)


def inner_kernel(function: Function) -> Function:
    """Allocates nothing, and so is spared the counting of references to its arrays on every call."""
    return kernel(function, _nrt=False)


def inlined_kernel(function: Function) -> Function:
    """An inner kernel that is copied into its callers, as passing many arrays costs more than its work."""
    return kernel(function, _nrt=False, forceinline=True)


def record_type(**fields: Any) -> np.dtype[Any]:
    """Its fields are attributes in a kernel, and also when NUMBA_DISABLE_JIT=1 leaves that as Python."""
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)))


def nested(record: np.dtype[Any], *shape: int) -> np.dtype[Any]:
    """Return a record type as a field of another, with the alignment that `np.record` makes numpy forget."""
    return np.dtype((np.dtype([(name, record[name]) for name in record.names or ()], align=True), shape))


def cache_folder(compiled: Any) -> str | None:
    """Where a kernel's code is kept, if anywhere."""
    return cast(str | None, compiled.stats.cache_path) if hasattr(compiled, "stats") else None
