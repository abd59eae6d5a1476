"""Finding the files of an auction folder, whatever the case of their names."""

from pathlib import Path

from simulator.league.errors import UserError
from simulator.records.files.grids import TABLE_SUFFIXES
from simulator.records.files.problems import warn

FILE = "auction.toml"
TABLES = ("lots", "teams", "squads", "bids", "rtm_eligible", "links")


def is_settings(path: Path) -> bool:
    return path.name.lower() == FILE and path.is_file()


def settings_file(folder: Path) -> Path | None:
    """None if the folder holds no auction. Of two, the one in lower case is taken."""
    return max(filter(is_settings, folder.glob("*")), default=None)


def _tables_in(folder: Path) -> list[Path]:
    try:
        files = sorted(folder.iterdir())
    except OSError as error:
        raise UserError(f"{folder}: cannot be read: {error.strerror}.") from None
    return [path for path in files if path.suffix.lower() in TABLE_SUFFIXES]


def _table_name(path: Path) -> str:
    return path.stem.lower().replace(" ", "_").replace("-", "_")


def table_file(folder: Path, name: str) -> Path | None:
    found = [path for path in _tables_in(folder) if _table_name(path) == name]
    if len(found) > 1:
        raise UserError(f"{folder}: has both {found[0].name} and {found[1].name}. Remove the one that is out of date.")
    return found[0] if found else None


def warn_of_strays(folder: Path) -> None:
    """Names the tables that are not read, other than hidden files and Excel's locks."""
    unread = [path.name for path in _tables_in(folder) if _table_name(path) not in TABLES]
    if strays := [name for name in unread if not name.startswith(("~", "."))]:
        warn(f"{folder}: not read: {', '.join(strays)}. An auction's tables are named {', '.join(TABLES)}.")
