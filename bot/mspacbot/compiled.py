"""Decorators that make a function a kernel: numba compiles it, and caches the result on disk."""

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
    """Return a checksum of the numbers, tuples of numbers and kernels that the function's file imports.

    numba compiles them into the function, but its cache notices only changes to the function's own file.
    """
    inputs: list[object] = []
    for name, value in function.__globals__.items():
        numbers = value if isinstance(value, tuple) else (value,)
        if all(isinstance(each, int | float) for each in numbers):
            inputs.append((name, value))
        elif is_jitted(value) and value.__module__ != function.__module__:
            # Its name ends in its own checksum, and so stands for what it imports in turn.
            source = Path(value.py_func.__code__.co_filename).read_bytes()
            inputs.append((value.py_func.__qualname__, zlib.crc32(source)))
    return zlib.crc32(repr(inputs).encode())


def _save_if_there_is_room(save: Callable[..., None], *compiled: object) -> None:
    with suppress(OSError):  # The next start then compiles again.
        save(*compiled)


def _typed_widely(find_template: Callable[..., Any], arguments: tuple[Any, ...], keywords: Any) -> Any:
    """Widen the arguments' types, or numba would compile anew for each constant and each integer width."""
    plain = map(numba.types.unliteral, arguments)
    wide = (numba.int64 if each in numba.types.signed_domain else each for each in plain)
    return find_template(tuple(wide), keywords)


def kernel(function: Function, **options: Any) -> Function:
    function.__qualname__ += f"_{_imports_checksum(function):08x}"  # The cache's files have this name.
    try:
        compiled = numba.njit(cache=True, error_model="numpy", **options)(function)
    except RuntimeError:  # The cache has no writable place, so every start compiles.
        return cast(Function, numba.njit(error_model="numpy", **options)(function))
    if cache := getattr(compiled, "_cache", None):
        cache.save_overload = partial(_save_if_there_is_room, cache.save_overload)
        compiled.get_call_template = partial(_typed_widely, compiled.get_call_template)
    return cast(Function, compiled)


def inner_kernel(function: Function) -> Function:
    """Compile a kernel that allocates nothing, so that its calls need not count references to arrays."""
    return kernel(function, _nrt=False)


def inlined_kernel(function: Function) -> Function:
    """Compile an inner kernel that is copied into its callers, which saves the cost of passing arrays."""
    return kernel(function, _nrt=False, forceinline=True)


def record_type(**fields: Any) -> np.dtype[Any]:
    """Return a record type whose fields are attributes, both in a kernel and under NUMBA_DISABLE_JIT=1."""
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)))


def nested(record: np.dtype[Any], *shape: int) -> np.dtype[Any]:
    """Return a record type as a field of another, with the alignment that `np.record` makes numpy forget."""
    return np.dtype((np.dtype([(name, record[name]) for name in record.names or ()], align=True), shape))


def cache_folder(compiled: Any) -> str | None:
    """Return the folder in which a kernel's compiled code is cached, or None."""
    return cast(str | None, compiled.stats.cache_path) if hasattr(compiled, "stats") else None
