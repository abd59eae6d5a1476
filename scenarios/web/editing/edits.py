"""Carries out one edit from the browser: checked against the revision, read back, and written atomically."""

import shutil
import threading
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from filelock import FileLock

from scenarios.reports.wording import printable
from scenarios.web.editing.brief import BriefText
from scenarios.web.editing.scouting import HEADINGS, NEW_TABLE, Values, with_values
from scenarios.web.opinions import read_opinions
from scenarios.web.workspace import TeamFiles
from simulator.league.errors import UserError
from simulator.records.cache import home
from simulator.records.files.atomic_write import atomic_write
from simulator.records.files.header import columns_file
from simulator.records.files.problems import writing_to
from simulator.squad.brief import read_brief
from simulator.valuation.scouting import Report, read_scouting

T = TypeVar("T")

_LISTS = ("lock", "exclude", "captain", "plays")
_SETTINGS = ("win_price", "max_price", "left_handers", "overseas_max")
# Choosing one of a pair takes back the other.
_OPPOSITE = {"lock": "exclude", "exclude": "lock", "grade": "impact", "impact": "grade"}
_in_this_process = threading.Lock()


class Outdated(UserError):
    """The files have changed since the page that sent the edit was drawn."""


@dataclass(frozen=True)
class Edit:
    """`what` is a key of the brief or a scouting column, and an empty `value` clears it. `player` is a key."""

    revision: str
    what: str
    value: str = ""
    player: str = ""


@contextmanager
def at_revision(files: TeamFiles, revision: str) -> Iterator[None]:
    """Keeps out every other tab and every other copy of the app, and raises `Outdated` if one has come first."""
    lock = home() / "locks" / sha256(bytes(files.folder.resolve())).hexdigest()
    with _in_this_process, writing_to(files.folder), FileLock(lock):
        if revision != files.revision:
            raise Outdated("Not saved: the files were changed elsewhere. This is how they now stand, so try again.")
        yield


def apply_edit(files: TeamFiles, edit: Edit) -> None:
    """Make the edit, or raise a `UserError` and leave both files as they were."""
    with at_revision(files, edit.revision):
        opinions = read_opinions(files)
        if opinions.mistake:
            raise UserError(f"Not saved, because a file must be mended first. {opinions.mistake}")
        if edit.what in HEADINGS:
            path, content = files.scouting, _edited_scouting(files, edit, opinions.reports)
        else:
            path, content = files.brief, _edited_brief(files, edit)
            _on_a_copy(path, content, lambda copy: read_brief(copy, files.auction))
        if files.revision != edit.revision:  # an editor takes no lock, so look again at the last moment
            raise Outdated("Not saved: the file was changed elsewhere just now. Try again.")
        with writing_to(path), atomic_write(path, path.resolve().with_name(f".{path.name}.part")) as file:
            file.write(content)


def _on_a_copy(path: Path, content: bytes, use: Callable[[Path], T]) -> T:
    """Calls `use` on a file with this content. Any message then names the real file."""
    with TemporaryDirectory() as folder:
        (copy := Path(folder) / path.name).write_bytes(content)
        if columns_file(path).exists():
            shutil.copy(columns_file(path), folder)
        try:
            return use(copy)
        except UserError as mistake:
            real = str(mistake).replace(str(copy.with_suffix("")), str(path.with_suffix("")))
            raise UserError(f"Not saved. {real}") from None


def _number_or_text(value: str) -> str | int:
    return int(value) if value.removeprefix("-").isdecimal() and len(value) < 10 else value


def _edited_brief(files: TeamFiles, edit: Edit) -> bytes:
    brief, what = BriefText(files), edit.what
    if what in _SETTINGS:
        brief.set_value(what, _number_or_text(edit.value) if edit.value else None)
    elif what in _LISTS:
        brief.set_member(what, files.index_of(edit.player), bool(edit.value))
        if edit.value and what in _OPPOSITE:
            brief.set_member(_OPPOSITE[what], files.index_of(edit.player), False)
    elif what == "price_caps":
        brief.set_cap(files.index_of(edit.player), edit.value or None)
    elif what == "at_most_one":
        brief.add_group([files.index_of(edit.player), files.index_of(edit.value)])
    elif what == "allow_together":
        brief.remove_group([files.index_of(key) for key in edit.value.split("\t")])
    else:
        raise UserError(f"The app cannot edit {what!r}.")
    return brief.as_bytes()


def _edited_scouting(files: TeamFiles, edit: Edit, reported: Container[str]) -> bytes:
    path, player = files.scouting, files.index_of(edit.player)
    text = printable(" ".join(edit.value.split()))
    value = _number_or_text(text) if edit.what in ("impact", "matches_missed") else text
    if edit.what == "price_lakh" and text:
        Report(edit.player, price_lakh=0).check(files.auction)  # a table only warns of a held player's price
    if not path.exists() and path.suffix.lower() not in (".csv", ".txt"):
        raise UserError(f"{path}: there is no such file, and the app begins a new table only as CSV.")
    return scouting_with(files, path, reported, {(player, edit.what): value})


def scouting_with(files: TeamFiles, path: Path, reported: Container[str], values: Values) -> bytes:
    """The content of the scouting table at `path` with these values, which are read back to check them."""
    given = [cell for cell, value in values.items() if value != ""]
    cleared: Values = {(player, _OPPOSITE[what]): "" for player, what in given if what in _OPPOSITE}
    before = path.read_bytes() if path.exists() else NEW_TABLE
    content = _on_a_copy(path, before, lambda copy: with_values(files, copy, reported, {**cleared, **values}))
    reports = _on_a_copy(path, content, lambda copy: read_scouting(copy, files.auction))
    by_player = {files.auction.index_of[report.player]: report for report in reports}
    for player, what in given:
        if getattr(by_player.get(player), what, None) in (None, ""):
            raise UserError(f"Not saved: {path} would not be read as giving his {HEADINGS[what].lower()}.")
    return content
