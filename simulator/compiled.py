"""Compiling the inner loops with Numba. With `NUMBA_DISABLE_JIT=1` they run as plain Python, for a debugger."""

import inspect
import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast, get_args, get_type_hints

import numba
import numpy as np
from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.serialize import dumps
from numpy.typing import NDArray

F = TypeVar("F", bound=Callable[..., Any])
P = ParamSpec("P")
T = TypeVar("T")
# One element of a NumPy structured array, whose fields are read and written by name, and such an array.
Record = Any
Records = NDArray[Any]

_config: Any = numba.config
# Division by zero gives inf, as in NumPy. No wrapper for C callers is built, and no references are counted.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
# `array[at(index)]`: an unsigned index spares Numba its test for negative ones.
at: Any = int if _config.DISABLE_JIT else np.uint64
# The machine code that `bound` has looked up, by kernel and `_type_key` of its arguments.
_entry_points: dict[object, Callable[..., Any]] = {}


def kernel(function: F) -> F:
    """Compile a function that Python calls: on first use, cached on disk, and releasing the GIL.

    It must be given every array that it needs and allocate none, which spares it all reference counting.
    """
    if _config.DISABLE_JIT:
        # Hashing relies on unsigned products that wrap, of which NumPy would warn.
        return np.errstate(over="ignore")(function)
    # Numba recompiles only when a kernel's own file changes. Its name picks the cache's file, so it carries the rest.
    settings = repr((_config.BOUNDSCHECK, _field_names(*get_type_hints(function).values())))
    function.__qualname__ += f"_{zlib.crc32(settings.encode() + _imported_code(function)):08x}"
    compiled: Any = numba.njit(nogil=True, **_OPTIONS)(function)
    with suppress(RuntimeError):  # Numba found no folder that it may write to, so each process compiles for itself
        compiled._cache = _KernelCache(function)
    return cast(F, compiled)


def awaits_caching(compiled: Callable[..., Any]) -> bool:
    """Whether a kernel has a disk cache, with no machine code in it yet."""
    cache = getattr(compiled, "_cache", None)
    return isinstance(cache, _KernelCache) and cache.is_empty()


def step(function: F) -> F:
    """Compile a function that only kernels call. It is inlined into each of them."""
    return cast(F, numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))


def bound(compiled: Callable[P, T], *arguments: P.args, **_: P.kwargs) -> Callable[[], T]:
    """Bind a kernel to arrays that are changed in place, for a call that is made at every lot.

    Numba finds the types of named tuples anew at each call, which takes longer than a hundred runs do.
    """
    if _config.DISABLE_JIT:
        return partial(compiled, *arguments)
    key = compiled, _type_key(arguments)
    if key not in _entry_points:
        _entry_points[key] = compiled.compile(tuple(map(numba.typeof, arguments)))  # type: ignore[attr-defined]
    return partial(_entry_points[key], *arguments)


def _type_key(value: object) -> object:
    """All that decides Numba's type for a value, found far more quickly than by `numba.typeof`."""
    if isinstance(value, np.ndarray):
        return value.dtype, value.ndim, value.flags.num
    return (type(value), *map(_type_key, value)) if isinstance(value, tuple) else type(value)


class _Checksummed(CompileResultCacheImpl):  # type: ignore[misc]
    """Machine code stored with zlib's checksum, since loading damaged code can crash the interpreter."""

    def reduce(self, cres: Any) -> bytes:
        return zlib.compress(dumps(super().reduce(cres)), level=0)

    def rebuild(self, target_context: Any, payload: bytes) -> Any:
        return super().rebuild(target_context, pickle.loads(zlib.decompress(payload)))


class _KernelCache(FunctionCache):  # type: ignore[misc]
    """Numba's disk cache, except that a file which cannot be read or written only costs a compilation."""

    _impl_class = _Checksummed

    def is_empty(self) -> bool:
        with suppress(Exception):  # a damaged index is cleared when the kernel is loaded
            return not self._cache_file._load_index()
        return False

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # unpickling a damaged file can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):  # saving reads the index first, which may be damaged as well as unwritable
            super().save_overload(sig, data)


def _field_names(*annotations: Any) -> list[str]:
    """The fields of every named tuple in these types, in order. Compiled code finds a field by its position."""
    names: list[str] = []
    for annotation in annotations:
        fields = get_type_hints(annotation) if hasattr(annotation, "_fields") else {}
        names += [*fields, *_field_names(*fields.values(), *get_args(annotation))]
    return names


def _imported_code(function: Callable[..., Any]) -> bytes:
    """The constants, and the source of the steps, that a function's module may have taken from other files."""
    parts = []
    for name, item in function.__globals__.items():
        if name.isupper() and isinstance(item, int | float | np.ndarray):
            parts.append(np.asarray(item).tobytes())
        elif (theirs := getattr(item, "py_func", function)).__module__ != function.__module__:
            parts += [Path(inspect.getfile(theirs)).read_bytes(), _imported_code(theirs)]
    return b"".join(parts)
