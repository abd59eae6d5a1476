"""A table that is pasted or piped in place of a file."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from simulator.league.errors import UserError


@contextmanager
def file_or_pasted(path: Path | None) -> Iterator[Path]:
    """Gives `path`. With none, or `-`, it gives a temporary file that holds standard input."""
    if path and str(path) != "-":
        yield path
        return
    if sys.stdin.isatty():
        end = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"
        sys.stderr.write(f"Paste the table, then press {end} on an empty line.\n")
    with TemporaryDirectory() as scratch:
        pasted = Path(scratch) / "pasted.txt"
        pasted.write_bytes(sys.stdin.buffer.read())
        try:
            yield pasted
        except UserError as error:
            raise UserError(str(error).replace(str(pasted), "The pasted table")) from None
