"""Checks the path that a report is to be saved to, and writes it atomically."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from simulator.league.errors import UserError
from simulator.records.files.atomic_write import atomic_write
from simulator.records.files.overwriting import check_overwrite, note_written

if TYPE_CHECKING:
    import pandas as pd

    from scenarios.reports.content import Content

_SUFFIXES = (".html", ".xlsx", ".json")


def check_destination(path: Path) -> Path:
    """Return `path` if findings can be saved there. The check is quick, so that it can come before the work."""
    from simulator.records.folders.layout import settings_file

    path = Path(os.path.expanduser(path))  # noqa: PTH111 - Path.expanduser raises on a name such as ~notes.html
    if path.suffix.lower() in _SUFFIXES:
        return check_file(path, path.suffix.lower())
    with _os_errors_as_user_errors(path):
        if path.suffix[1:].isalpha() and not path.is_dir():
            raise UserError(
                f"Cannot write {path}: give a name ending in {', '.join(_SUFFIXES)}, "
                f"or a folder such as {path.with_suffix('')} for a CSV file of each table."
            )
        if settings_file(path):
            raise UserError(f"Cannot write into {path}: it holds an auction, whose tables would be overwritten.")
        _check_folder(path, path)
    return path


def check_file(path: Path, *suffixes: str) -> Path:
    """Return `path` if a file with one of these endings can be written there."""
    from simulator.records.folders.layout import TABLES, settings_file

    if path.suffix.lower() not in suffixes:
        raise UserError(f"Cannot write {path}: give a name ending in {' or '.join(suffixes)}.")
    with _os_errors_as_user_errors(path):
        if path.is_dir():
            raise UserError(f"Cannot write {path}: it is a folder.")
        check_overwrite(path)
        if any(name.stem.lower() in TABLES and settings_file(name.parent) for name in (path, _link_target(path))):
            raise UserError(f"Cannot write {path}: that name belongs to a table of the auction in the same folder.")
        if path.exists() and not os.access(path, os.W_OK):
            raise UserError(f"Cannot write {path}: it is read-only.")
        _check_folder(path.parent, path)
    return path


def _link_target(path: Path) -> Path:
    try:
        return path.resolve()
    except RuntimeError:
        raise UserError(f"Cannot write {path}: it is a link that leads back to itself.") from None


def _check_folder(folder: Path, path: Path) -> None:
    nearest = next(parent for parent in (folder, *folder.absolute().parents) if parent.exists())
    if not nearest.is_dir():
        raise UserError(f"Cannot write {path}: {nearest} is a file, not a folder.")
    if not os.access(nearest, os.W_OK):
        raise UserError(f"Cannot write {path}: no permission to write in {nearest}.")


@contextmanager
def _os_errors_as_user_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror or error}.") from error


@contextmanager
def _saving(path: Path) -> Iterator[BinaryIO]:
    with _os_errors_as_user_errors(path):
        path.resolve().parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path) as file:
            yield file
            check_overwrite(path)  # sales are written while the auctions run, and a strategy may have read it since
        note_written(path)


def save(findings: Content, path: str | Path) -> None:
    """Write a `.html` page, a `.xlsx` workbook, a `.json` file, or a folder with a CSV file for each table."""
    path = check_destination(Path(path))
    match path.suffix.lower():
        case ".html":
            from scenarios.reports.page import as_html as render
        case ".xlsx":
            from scenarios.reports.workbook import as_xlsx as render
        case ".json":
            from scenarios.reports.plain import as_json as render
        case _:
            _save_folder(findings, path)
            return
    with _saving(path) as file:
        file.write(render(findings))


def _save_folder(findings: Content, folder: Path) -> None:
    from scenarios.reports.plain import write_csv

    with ExitStack() as drafts:  # no table is replaced until all are written
        for name, table in findings.tables.items():
            write_csv([table], drafts.enter_context(_saving(check_file(folder / f"{name}.csv", ".csv"))))


def save_csv(table: pd.DataFrame | Iterator[pd.DataFrame], path: str | Path) -> None:
    """Write one table, which may come in parts so that millions of rows are never in memory together."""
    from scenarios.reports.plain import write_csv

    with _saving(check_file(Path(path), ".csv")) as file:
        write_csv(table if isinstance(table, Iterator) else [table], file)
