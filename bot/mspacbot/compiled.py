"""numba's decorator, with types kept and the cache on.

The cache notices changes only in a kernel's own file, so kernels that call each other share a file.
"""

import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar, cast

import numba
import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])


def _constants_checksum(function: Callable[..., Any]) -> int:
    """Of the numbers in its module, which numba compiles in, though another file may define them."""
    constants = [
        (name, value) for name, value in function.__globals__.items() if isinstance(value, int | float)
    ]
    return zlib.crc32(repr(constants).encode())


def _save_if_there_is_room(save: Callable[..., None], *compiled: object) -> None:
    with suppress(OSError):  # the next start compiles again
        save(*compiled)


def kernel(function: Function, **options: Any) -> Function:
    function.__qualname__ += f"_{_constants_checksum(function):08x}"  # the cache's files go by this name
    try:
        compiled = numba.njit(cache=True, error_model="numpy", **options)(function)
    except RuntimeError:  # no writable place for the cache: compile on every start
        return cast(Function, numba.njit(error_model="numpy", **options)(function))
    if cache := getattr(compiled, "_cache", None):
        cache.save_overload = partial(_save_if_there_is_room, cache.save_overload)
    return cast(Function, compiled)


def inner_kernel(function: Function) -> Function:
    """Allocates nothing, and so is spared the counting of references to its arrays on every call."""
    return kernel(function, _nrt=False)


def summing_kernel(function: Function) -> Function:
    """May add in any order, and so with SIMD. Only for small whole numbers, whose sums stay exact."""
    return kernel(function, fastmath={"reassoc"})


def record_type(**fields: Any) -> np.dtype[Any]:
    """Its fields are attributes in a kernel, and also when NUMBA_DISABLE_JIT=1 leaves that as Python."""
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)))


def cache_folder(compiled: Any) -> str | None:
    """Where a kernel's code is kept, if anywhere."""
    return cast(str | None, compiled.stats.cache_path) if hasattr(compiled, "stats") else None
