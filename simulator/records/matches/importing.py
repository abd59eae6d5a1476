"""Adding Cricsheet matches to the user's record: all of them in one step, or none."""

import hashlib
import os
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pyarrow as pa
from filelock import FileLock
from joblib import Parallel, cpu_count, delayed

from simulator.league.errors import UserError
from simulator.orphans import exit_with_parent
from simulator.records.matches.match_files import Found, find_files, score_batch
from simulator.records.matches.record import MADE_UP, overlay, without
from simulator.records.matches.store import (
    SHIPPED_LONG_FORM,
    SHIPPED_MATCHES,
    StoredMatches,
    imported_path,
    write_whole,
)

OUTCOMES = ("added", "corrected", "unchanged", "outdated")

_FILES_A_WORKER = 1000  # about the second that a worker takes to start
_FAULTS_SHOWN = 20


@dataclass(frozen=True)
class Imported:
    """The report of an import. `other_formats` and `other_layouts` count the files skipped; `damaged` has faults.

    `matches` has a row for each match read: match_id, date, gender, competition, first, second and `outcome`.
    """

    matches: pd.DataFrame
    other_formats: Counter[str]
    other_layouts: Counter[str]
    damaged: list[tuple[str, str]]


class _Version(NamedTuple):
    match_id: str
    fixture: str
    digest: str
    revision: int


def import_files(
    paths: Sequence[Path],
    jobs: int | None = None,
    skip_damaged: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> Imported:
    """Imports the matches in these zips, folders and files. `progress` is given the files done and the total."""
    found = find_files(paths)
    tables, other_formats, damaged = _score(found, jobs, progress)
    usable = sum(map(len, tables))
    if damaged and not (skip_damaged and usable):
        lines = [f"  {file}: {fault}" for file, fault in damaged[:_FAULTS_SHOWN]]
        if len(damaged) > _FAULTS_SHOWN:
            lines.append(f"  and {len(damaged) - _FAULTS_SHOWN:,} more")
        advice = f"Download again, or take the other {usable:,} with --skip-damaged." if usable else "Download again."
        raise UserError("\n".join(["Nothing was imported. Damaged, or not a Cricsheet match:", *lines, advice]))
    if not usable:
        kinds = ", ".join(f"{count:,} {kind}" for kind, count in other_formats.most_common())
        raise UserError(f"Nothing was imported: Warroom keeps T20s, Tests and ODIs only, and these are {kinds}.")
    path = imported_path()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # The system drops the lock when its holder dies, so a killed import blocks no other.
        with FileLock(path.with_suffix(".lock")):
            matches = _store(pa.concat_tables(tables), path)
    except OSError as error:
        raise UserError(f"Nothing was imported: {path} cannot be written ({error.strerror or error}).") from None
    return Imported(matches, other_formats, found.other_layouts, damaged)


def _score(
    found: Found, jobs: int | None, progress: Callable[[int, int], None] | None
) -> tuple[list[pa.Table], Counter[str], list[tuple[str, str]]]:
    tables, other_formats, damaged = [], Counter[str](), list(found.damaged)
    done, files = 0, found.files
    workers = min(jobs or cpu_count(), 1 + files // _FILES_A_WORKER)
    pool = Parallel(workers, return_as="generator", batch_size=1, initializer=exit_with_parent, initargs=(os.getpid(),))
    for batch, scored in zip(found.batches, pool(delayed(score_batch)(batch) for batch in found.batches), strict=True):
        tables.append(scored.matches)
        other_formats += scored.other_formats
        damaged += scored.damaged
        done += len(batch.names)
        if progress:
            progress(done, files)
    return tables, other_formats, damaged


def _store(incoming: pa.Table, path: Path) -> pd.DataFrame:
    stored = StoredMatches(path).read() if path.exists() else incoming.slice(0, 0)
    fields = list(_Version._fields)
    shipped = [StoredMatches(file).read(fields) for file in (SHIPPED_MATCHES, SHIPPED_LONG_FORM)]
    existing = overlay(pa.concat_tables(shipped), stored.select(fields))
    ids, outcomes = _reconcile(_versions(incoming), _versions(existing))
    incoming = incoming.set_column(incoming.column_names.index("match_id"), "match_id", pa.array(ids, pa.string()))
    if rows := {ids[row]: row for row, outcome in enumerate(outcomes) if outcome in ("added", "corrected")}:
        changed = incoming.take(list(rows.values()))
        write_whole(pa.concat_tables([without(stored, changed["match_id"]), changed]), path)
    matches: pd.DataFrame = incoming.select(
        ["match_id", "date", "gender", "competition", "first", "second"]
    ).to_pandas()
    return matches.assign(outcome=outcomes)


def _versions(matches: pa.Table) -> list[_Version]:
    return list(map(_Version, *(matches[name].to_pylist() for name in _Version._fields)))


def _reconcile(incoming: list[_Version], existing: list[_Version]) -> tuple[list[str], list[str]]:
    """For each incoming match, the id under which it belongs and which of `OUTCOMES` applies."""
    by_id = {match.match_id: match for match in existing}
    by_fixture = {match.fixture: match.match_id for match in existing}
    ids, outcomes = [""] * len(incoming), [""] * len(incoming)
    # Of several copies of a match, the highest revision and then the last named is processed first, and is kept.
    settled = set()
    for row in sorted(range(len(incoming)), key=lambda row: (incoming[row].revision, row), reverse=True):
        match = incoming[row]
        old = by_id.get(match.match_id)
        if old is None and (same_fixture := by_id.get(by_fixture.get(match.fixture, ""))):
            # Two ids from Cricsheet are two matches unless their totals agree. A renamed file has only its fixture.
            renamed = not match.match_id or same_fixture.match_id == _made_up_id(same_fixture)
            old = same_fixture if renamed or same_fixture.digest == match.digest else None
        ids[row] = old.match_id if old else match.match_id or _made_up_id(match)
        if old and old.digest == match.digest:
            outcomes[row] = "unchanged"
        elif old and (match.revision < old.revision or old.match_id in settled):
            outcomes[row] = "outdated"
        else:
            outcomes[row] = "corrected" if old else "added"
            by_id[ids[row]], by_fixture[match.fixture] = match._replace(match_id=ids[row]), ids[row]
        settled.add(ids[row])
    return ids, outcomes


def _made_up_id(match: _Version) -> str:
    return MADE_UP + hashlib.blake2b(match.fixture.encode(), digest_size=5).hexdigest()
