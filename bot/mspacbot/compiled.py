"""numba's decorator, with types kept and the cache on.

The cache notices changes only in a kernel's own file, so kernels that call each other share a
file, and anything from elsewhere reaches them as an argument.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function, **options: Any) -> Function:
    try:
        return cast(Function, numba.njit(cache=True, error_model="numpy", **options)(function))
    except RuntimeError:  # no writable place for the cache: compile on every start
        return cast(Function, numba.njit(error_model="numpy", **options)(function))


def inner_kernel(function: Function) -> Function:
    """Allocates nothing, and so is spared the counting of references to its arrays on every call."""
    return kernel(function, _nrt=False)


def summing_kernel(function: Function) -> Function:
    """May add in any order, and so with SIMD. Only for small whole numbers, whose sums stay exact."""
    return kernel(function, fastmath={"reassoc"})


def cache_folder(compiled: Any) -> str | None:
    """Where a kernel's code is kept, if anywhere."""
    return cast(str | None, compiled.stats.cache_path)
