"""The user's Warroom folder, and results kept there between commands."""

import hashlib
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

from platformdirs import user_data_path

T = TypeVar("T")

_ROOT = Path(__file__).parents[2]
MODEL_CODE = ("simulator/league", "simulator/records", "simulator/valuation")
_CACHE_LIMIT = "500M"


def home() -> Path:
    """Where the cache and the user's imported matches live."""
    return Path(os.environ.get("WARROOM_HOME") or user_data_path("warroom"))


@cache
def code_version(folders: tuple[str, ...]) -> str:
    """A digest of the source and shipped data in these folders of the product."""
    digest = hashlib.sha1(usedforsecurity=False)
    for folder in folders:
        for path in sorted((_ROOT / folder).rglob("*.*")):
            if path.is_file() and "__pycache__" not in path.parts:
                digest.update(path.read_bytes())
    return digest.hexdigest()


def _result(key: str, compute: Callable[[], object]) -> object:
    return compute()


def cached(key: object, compute: Callable[[], T], code: tuple[str, ...] = MODEL_CODE) -> T:
    """`compute()`, kept on disk under the repr of `key` and the version of the `code` that it runs.

    The key must name everything else that the result depends on, and so cannot hold arrays or frames.
    """
    from joblib import Memory

    memory = Memory(home() / "cache", verbose=0)
    stored = memory.cache(_result, ignore=["compute"])
    digest = hashlib.sha256(f"{code_version(code)}{key!r}".encode()).hexdigest()
    if not stored.check_call_in_cache(digest, compute):
        memory.reduce_size(bytes_limit=_CACHE_LIMIT)
    return cast(T, stored(digest, compute))
