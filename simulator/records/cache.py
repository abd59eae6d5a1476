"""The user's Warroom folder, and a disk cache of results that lasts between commands."""

import hashlib
import os
import pickle
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

from platformdirs import user_data_path

from simulator.records.files.atomic_write import atomic_write

T = TypeVar("T")

_ROOT = Path(__file__).parents[2]
READING_CODE = ("simulator/league", "simulator/records")
MODEL_CODE = (*READING_CODE, "simulator/valuation", "simulator/published")
_CACHE_BYTES = 500 * 2**20
_CHECKSUM_BYTES = hashlib.sha256().digest_size
# Python, the Finder and Explorer leave these among the source files.
_NOT_SOURCE = (".", "__pycache__", "Thumbs.db", "desktop.ini")


class CacheWarning(UserWarning):
    """A result could not be kept on disk."""


def home() -> Path:
    """Where the cache and the user's imported matches live."""
    return Path(os.environ.get("WARROOM_HOME") or user_data_path("warroom"))


@cache
def code_version(folders: tuple[str, ...]) -> str:
    """A digest of the source and shipped data in these folders of the product, the same on every platform."""
    digest = hashlib.sha1(usedforsecurity=False)
    for folder in folders:
        # Windows sorts paths without regard to case, and Git there checks text out with CRLF line endings.
        for parts in sorted(path.relative_to(_ROOT).parts for path in (_ROOT / folder).rglob("*.*") if path.is_file()):
            if not any(part.startswith(_NOT_SOURCE) for part in parts):
                digest.update(_ROOT.joinpath(*parts).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def cached(key: object, compute: Callable[[], T], code: tuple[str, ...] = MODEL_CODE) -> T:
    """`compute()`, kept on disk under the repr of `key` and the version of the `code` that it runs.

    The key must name everything else that the result depends on, and so cannot hold arrays or frames. A damaged entry
    is computed again, and a cache that cannot be written costs only time.
    """
    path = home() / "cache" / hashlib.sha256(f"{code_version(code)}{key!r}".encode()).hexdigest()
    with suppress(Exception):  # unpickling what another version of a library wrote can raise anything
        return cast(T, _load(path))
    result = compute()
    try:
        _store(path, result)
    except OSError as error:
        warnings.warn(
            f"The cache in {path.parent} cannot be written ({error.strerror}), so commands will be slower. "
            "Set WARROOM_HOME to a folder that you can write in.",
            CacheWarning,
            stacklevel=1,
        )
    return result


def _load(path: Path) -> object:
    """An entry is a SHA-256 checksum and then a pickle."""
    entry = memoryview(path.read_bytes())
    if hashlib.sha256(entry[_CHECKSUM_BYTES:]).digest() != entry[:_CHECKSUM_BYTES]:
        raise pickle.UnpicklingError(f"{path} is damaged.")
    with suppress(OSError):
        os.utime(path)
    return pickle.loads(entry[_CHECKSUM_BYTES:])


def _store(path: Path, result: object) -> None:
    content = pickle.dumps(result)
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_write(path) as file:
        file.write(hashlib.sha256(content).digest() + content)
    with suppress(OSError):  # another process may be evicting the same entries
        _evict(path.parent)


def _evict(folder: Path) -> None:
    """Deletes the least recently used entries beyond the limit."""
    entries = {path: path.stat() for path in folder.rglob("*") if path.is_file()}
    total = 0
    for path in sorted(entries, key=lambda path: -entries[path].st_mtime):
        total += entries[path].st_size
        if total > _CACHE_BYTES:
            path.unlink()
