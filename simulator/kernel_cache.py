"""Numba's disk cache, made so that a damaged or unwritable one costs a compilation and never the answer."""

from contextlib import suppress
from typing import Any

from numba.core.caching import FunctionCache


class _TolerantCache(FunctionCache):  # type: ignore[misc]
    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # unpickling a damaged file can raise anything
            with suppress(OSError):
                self.flush()  # an empty index lets the kernel be saved again
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):  # saving first reads the index, which may be damaged and read-only
            super().save_overload(signature, compiled)


def kept_on_disk(dispatcher: Any) -> Any:
    """What `cache=True` does, for a function that was given to `numba.njit` without it."""
    with suppress(RuntimeError):  # Numba found no folder that it can write in
        dispatcher._cache = _TolerantCache(dispatcher.py_func)
    return dispatcher
