"""Adding Cricsheet's matches to the user's record."""

from collections.abc import Callable, Sequence
from datetime import date
from pathlib import Path

import pandas as pd

from scenarios.reports.findings import Findings, TableView
from scenarios.studies.opening import several
from simulator.league.errors import UserError
from simulator.records.matches.importing import OUTCOMES, Imported, import_files
from simulator.records.matches.record import whole_record
from simulator.records.matches.store import imported_path

_CRICKET = {"male": "men's", "female": "women's"}


def import_matches(
    paths: str | Path | Sequence[str | Path],
    *,
    jobs: int | None = None,
    skip_damaged: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> Findings:
    """Import Cricsheet JSON from zips, folders and files. A damaged file stops it all, unless `skip_damaged`."""
    named = [Path(path).expanduser() for path in several(paths)]
    if not named:
        raise UserError("Name at least one zip, folder or .json file to import.")
    imported = import_files(named, jobs, skip_damaged, progress)
    matches = imported.matches.assign(cricket=imported.matches["gender"].map(_CRICKET)).drop(columns="gender")
    count = matches["outcome"].value_counts().reindex(OUTCOMES, fill_value=0)
    latest = {gender: str(whole_record(gender).latest(date.max)) for gender in _CRICKET}
    by_competition = (
        matches.assign(**{outcome: matches["outcome"] == outcome for outcome in OUTCOMES})
        .groupby(["cricket", "competition"], as_index=False)
        .agg(**{outcome: (outcome, "sum") for outcome in OUTCOMES}, latest=("date", "max"))
    )
    tables = {
        "competitions": by_competition,
        "changes": matches[matches["outcome"] != "unchanged"].sort_values(["date", "match_id"], ignore_index=True),
        "damaged": pd.DataFrame(imported.damaged, columns=["file", "fault"]),
    }
    views = {"competitions": TableView("Matches read")}
    if imported.damaged:
        views["damaged"] = TableView("Damaged, and left out", rows=20)
    return Findings(
        title="Import",
        answer=[
            f"{count['added']:,} added, {count['corrected']:,} corrected, {count['unchanged']:,} already held.",
            f"Men's match data now runs to {latest['male']}, and women's to {latest['female']}.",
        ],
        tables=tables,
        views=views,
        notes=_notes(imported, int(count["outdated"])),
    )


def _notes(imported: Imported, outdated: int) -> list[str]:
    notes = [f"Passed over {count:,} × {layout}." for layout, count in imported.other_layouts.items()]
    if imported.other_formats:
        kinds = ", ".join(f"{count:,} {kind}" for kind, count in imported.other_formats.most_common())
        notes.append(f"Passed over matches that are not T20s, Tests or one-day internationals: {kinds}.")
    if outdated:
        notes.append(f"Passed over {outdated:,} × an outdated copy of a match whose later version is held.")
    return [*notes, f"Imported matches are kept in {imported_path()}. The data is Cricsheet's (ODC-By 1.0)."]
