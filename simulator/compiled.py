"""Compiling the inner loops with Numba."""

import inspect
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

import numba
import numpy as np

F = TypeVar("F", bound=Callable[..., Any])
P = ParamSpec("P")
T = TypeVar("T")

# `array[at(index)]`: an unsigned index spares Numba its test for negative ones.
at: Any = np.uint64


def kernel(function: F) -> F:
    """A loop that Python calls: compiled on first use, kept on disk, and free of the interpreter's lock.

    It is given every array that it needs and allocates none, which spares it all reference counting.
    """
    # Numba recompiles only when a kernel's own file changes. Its name picks the cache's file, so it carries the rest.
    function.__qualname__ += f"_{zlib.crc32(_borrowed(function)):08x}"
    return cast(F, numba.njit(cache=True, nogil=True, error_model="numpy", _nrt=False)(function))


def step(function: F) -> F:
    """A piece of a kernel, compiled into each one that calls it."""
    compile_ = numba.njit(error_model="numpy", forceinline=True, no_cpython_wrapper=True, _nrt=False)
    return cast(F, compile_(function))


def bound(compiled: Callable[P, T], *arguments: P.args, **_: P.kwargs) -> Callable[[], T]:
    """A kernel's call on arrays that are changed in place, to be made at every lot.

    Numba finds the types of named tuples anew at each call, which takes longer than a hundred runs do.
    """
    return partial(compiled.compile(tuple(map(numba.typeof, arguments))), *arguments)  # type: ignore[attr-defined]


def _borrowed(function: Callable[..., Any]) -> bytes:
    """The constants, and the source of the steps, that a function's module may have taken from other files."""
    parts = []
    for name, item in function.__globals__.items():
        if name.isupper() and isinstance(item, int | float | np.ndarray):
            parts.append(np.asarray(item).tobytes())
        elif (theirs := getattr(item, "py_func", function)).__module__ != function.__module__:
            parts += [Path(inspect.getfile(theirs)).read_bytes(), _borrowed(theirs)]
    return b"".join(parts)
