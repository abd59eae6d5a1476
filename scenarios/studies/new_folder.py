"""Writing a new auction folder, so that nothing is overwritten and a failure leaves nothing behind."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from simulator.league.errors import UserError
from simulator.records.files.problems import writing_to
from simulator.records.folders.layout import TABLES, is_settings


@contextmanager
def undone_on_failure(folder: Path) -> Iterator[None]:
    """If the block fails, removes the auction's files, which were not there before, and any folders that it made."""
    with writing_to(folder):
        made = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        yield
    except BaseException as error:
        with suppress(OSError):
            for path in _auction_files(folder):
                path.unlink()
            for path in made:
                path.rmdir()
        if isinstance(error, UserError):
            raise UserError(f"{error}\nNothing was kept in {folder}.") from None
        raise


def _auction_files(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.glob("*.*")) if is_settings(path) or path.stem.lower() in TABLES]


def refuse_to_overwrite(folder: Path) -> None:
    if found := [path.name for path in _auction_files(folder)]:
        raise UserError(f"{folder} already holds {', '.join(found)}. Choose another folder; nothing was changed.")
