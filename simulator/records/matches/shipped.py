"""Rebuilding the shipped match totals from Cricsheet's zips."""

import json
import zipfile
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from simulator.records.matches.cricsheet import Match, decode
from simulator.records.matches.record import duel_rows
from simulator.records.matches.scorecard import PlayerTotals, score
from simulator.records.matches.store import SHIPPED_DUELS, SHIPPED_MATCHES, tabulate, write_whole
from simulator.records.matches.win_chance import FITTED_BEFORE, WEIGHTS_FILE, Play, fit_weights

_SMALLEST = 19  # zstd's level: slow to write, and as quick to read


def _matches(folder: Path) -> Iterator[tuple[str, Match]]:
    for path in sorted(folder.glob("*.zip")):
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                if name.endswith(".json"):
                    yield Path(name).stem, decode(archive.read(name))


def _early_innings(folder: Path) -> Iterator[tuple[Play, bool]]:
    """The innings of men's matches won without the help of a rain rule, and whether the batting side won."""
    for _, match in _matches(folder):
        info = match.info
        if (
            max(info.dates) < FITTED_BEFORE
            and info.gender == "male"
            and info.outcome.winner
            and not info.outcome.method
        ):
            totals = PlayerTotals(match)
            yield from (
                (play, side == info.outcome.winner) for play, side in zip(totals.plays, totals.sides, strict=False)
            )


def _season_duels(matches: pa.Table) -> pa.Table:
    rows = duel_rows(matches)
    frame, season = rows.to_pandas(), ["gender", "competition", "season"]
    frame["date"] = frame.groupby(season)["date"].transform("max")
    sums = frame.groupby([*season, "date", "batter", "bowler"], as_index=False).sum()
    return pa.Table.from_pandas(sums, rows.schema, preserve_index=False)


def rebuild_matches(folder: Path) -> int:
    """Refits the win logit and rewrites the shipped totals from the zips in a folder. Returns how many matches."""
    weights = fit_weights(_early_innings(folder))
    matches = tabulate([score(match_id, match, weights) for match_id, match in _matches(folder)])
    matches = matches.sort_by([("gender", "ascending"), ("date", "ascending"), ("match_id", "ascending")])
    WEIGHTS_FILE.write_text(json.dumps(weights.tolist()) + "\n", encoding="utf-8")
    write_whole(_season_duels(matches), SHIPPED_DUELS, _SMALLEST)
    no_duels = pa.array([[]] * len(matches), matches["duels"].type)
    write_whole(matches.drop_columns("duels").append_column("duels", no_duels), SHIPPED_MATCHES, _SMALLEST)
    return len(matches)
