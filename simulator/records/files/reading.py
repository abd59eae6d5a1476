"""A user's file as bytes, as text, or as TOML."""

import logging
import tomllib
from pathlib import Path
from typing import Any

from simulator.league.errors import UserError
from simulator.records.files.overwriting import note_read

MAX_BYTES = 50_000_000

# It would log that an empty file cannot be decoded.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def read_bytes(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise UserError(f"{path}: there is no such file.")
        if path.stat().st_size > MAX_BYTES:
            raise UserError(f"{path}: is larger than the limit of {MAX_BYTES // 10**6} MB.")
        note_read(path)
        return path.read_bytes()
    except OSError as error:
        raise UserError(f"{path}: cannot be read: {error.strerror}.") from None


def decode(raw: bytes) -> str:
    """Text in any encoding that spreadsheets and Notepad save in."""
    if raw.isascii() and 0 not in raw:  # most files, which are spared a slow import; UTF-16 has zero bytes
        return raw.decode()
    from bs4.dammit import UnicodeDammit

    return str(UnicodeDammit(raw, user_encodings=["utf-8", "cp1252"]).unicode_markup)


def toml_text(path: Path) -> str:
    # TOML forbids two things that no editor shows: no-break spaces, which come with pasted text, and bare returns.
    return decode(read_bytes(path)).replace("\xa0", " ").replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: Path) -> dict[str, Any]:
    content = toml_text(path)
    try:
        return tomllib.loads(content)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        if path.suffix.lower() in (".csv", ".xlsx"):
            raise UserError(f"{path}: is a spreadsheet, and a .toml file is wanted here.") from None
        raise UserError(f"{path}: is not valid TOML: {error}.") from None
