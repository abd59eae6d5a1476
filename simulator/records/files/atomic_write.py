"""Replacing a file in one step, so that a reader, or a crash, finds either the old one or the new."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def atomic_write(path: Path, draft: Path | None = None) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path` once it is complete.

    A writer that holds a lock can name its `draft`, so that one left by a killed writer is written over.
    """
    target = path.resolve()
    draft = draft or target.with_name(f".warroom-{os.urandom(6).hex()}.part")
    try:
        with draft.open("wb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)  # a private plan stays private
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
