"""Compiling the inner loops with Numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

F = TypeVar("F", bound=Callable[..., Any])

# `array[at(index)]`: an unsigned index spares Numba its test for negative ones.
at: Any = np.uint64


def kernel(function: F) -> F:
    """A loop that Python calls: compiled on first use, kept on disk, and free of the interpreter's lock.

    It is given every array that it needs and allocates none, which spares it all reference counting.
    """
    return cast(F, numba.njit(cache=True, nogil=True, error_model="numpy", _nrt=False)(function))


def step(function: F) -> F:
    """A piece of a kernel, compiled into each one that calls it."""
    compile_ = numba.njit(error_model="numpy", forceinline=True, no_cpython_wrapper=True, _nrt=False)
    return cast(F, compile_(function))
