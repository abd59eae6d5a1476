"""The whole record of matches, shipped and imported. Models reach it only through `past.before`."""

import hashlib
from datetime import date
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from simulator.league.errors import unknown_name_error
from simulator.league.leagues import LEAGUE_OF_GENDER
from simulator.records.matches.scorecard import COUNTS, PHASED, PHASES, WPA_UNIT
from simulator.records.matches.store import SHIPPED_DUELS, SHIPPED_MATCHES, StoredMatches, imported_path

_INDEX = ["match_id", "revision", "date", "gender", "competition", "digest"]
_MATCH_COLUMNS = ["match_id", "date", "competition", "season", "venue", "international", "playoff"]


class MatchRecord:
    """The matches of one gender, in order of date."""

    def __init__(self, gender: str, imported: Path | None) -> None:
        self.gender = gender
        self._shipped = StoredMatches(SHIPPED_MATCHES)
        self._imported = StoredMatches(imported) if imported else None

    def _matches(self, columns: list[str] | None = None) -> pa.Table:
        table = self._shipped.read(columns)
        if self._imported:
            table = overlay(table, self._imported.read(columns))
        table = table.filter(pc.equal(table["gender"], self.gender))
        return table.sort_by([("date", "ascending"), ("match_id", "ascending")])

    @cached_property
    def _index(self) -> pa.Table:
        return self._matches(_INDEX)

    def _earlier(self, before: date) -> pa.Table:
        return self._index.filter(pc.less(self._index["date"], before))

    def latest(self, before: date, competition: str | None = None) -> date | None:
        """The day on which the last match before a date ended."""
        matches = self._earlier(before)
        if competition:
            matches = matches.filter(pc.equal(matches["competition"], competition))
        day: date | None = pc.max(matches["date"]).as_py()
        return day

    def digest(self, before: date) -> str:
        """A hash of the totals of every match that ended before a date, for cache keys."""
        digests = "".join(self._earlier(before)["digest"].to_pylist())
        return hashlib.blake2b(digests.encode(), digest_size=8).hexdigest()

    @cached_property
    def appearances(self) -> pd.DataFrame:
        """A row a player and match: see `Past.appearances`."""
        matches, players = _unnest(self._matches(), "players")
        counts = {name: players[name].to_numpy() for name in COUNTS}
        batted_first, winner = counts["innings"] == 1, matches["winner"].to_numpy()
        columns = {
            **{name: matches[name] for name in _MATCH_COLUMNS},
            "team": pc.if_else(batted_first, matches["first"], matches["second"]),
            "opponent": pc.if_else(batted_first, matches["second"], matches["first"]),
            "won": np.where(winner == 0, 0.5, winner == counts["innings"]),
            "player": players["player"],
            "name": players["name"],
            **counts,
            **{total: sum(counts[f"{total}_{phase}"] for phase in PHASES) for total in PHASED},
            **{name: counts[name] / WPA_UNIT for name in ("bat_wpa", "bowl_wpa")},
            "kept": counts["stumpings"] > 0,
        }
        return _frame(pa.table(columns))

    @cached_property
    def names(self) -> list[tuple[str, str]]:
        """Each name that a scorecard has used, with that player's id."""
        players = pa.Table.from_struct_array(pc.list_flatten(self._matches([*_INDEX, "players"])["players"]))
        pairs = players.group_by(["name", "player"]).aggregate([])
        return list(zip(pairs["name"].to_pylist(), pairs["player"].to_pylist(), strict=True))

    @cached_property
    def duels(self) -> pd.DataFrame:
        """Batter against bowler: see `Past.duels`."""
        table = StoredMatches(SHIPPED_DUELS).read()
        if self._imported:
            # A season's shipped sums cannot give back one match, so a correction to one leaves them as they are.
            added = without(self._imported.read(), self._shipped.read(["match_id"])["match_id"])
            table = pa.concat_tables([table, duel_rows(added)])
        return _frame(table.filter(pc.equal(table["gender"], self.gender)).drop_columns("gender").sort_by("date"))


def rows_before(rows: pd.DataFrame, day: date) -> pd.DataFrame:
    """The rows of `appearances` or `duels`, which are sorted by date, from before a day."""
    return rows.iloc[: int(rows["date"].to_numpy().searchsorted(pd.Timestamp(day).to_datetime64()))]


def overlay(shipped: pa.Table, imported: pa.Table) -> pa.Table:
    """Both tables' matches. An imported match replaces a shipped one, unless the shipped revision is later."""
    shipped_revision = shipped["revision"].take(pc.index_in(imported["match_id"], shipped["match_id"]))
    imported = imported.filter(pc.greater_equal(imported["revision"], shipped_revision.fill_null(0)))
    return pa.concat_tables([without(shipped, imported["match_id"]), imported])


def without(matches: pa.Table, ids: pa.ChunkedArray) -> pa.Table:
    return matches.filter(pc.invert(pc.is_in(matches["match_id"], ids)))


def duel_rows(matches: pa.Table) -> pa.Table:
    """A row for each batter and bowler who met in each match."""
    facts, duels = _unnest(matches, "duels")
    columns = {name: facts[name] for name in ("gender", "competition", "season", "date")}
    return pa.table(columns | {name: duels[name] for name in duels.column_names})


def _unnest(matches: pa.Table, column: str) -> tuple[pa.Table, pa.Table]:
    """The entries of a nested column, and before them the match's facts for each."""
    nested = matches[column].combine_chunks()
    facts = matches.drop_columns(["players", "duels", "fixture", "digest"])
    return facts.take(nested.value_parent_indices()), pa.Table.from_struct_array(nested.flatten())


def _frame(table: pa.Table) -> pd.DataFrame:
    dated = table.set_column(table.column_names.index("date"), "date", table["date"].cast(pa.timestamp("us")))
    frame: pd.DataFrame = dated.to_pandas(use_threads=False)
    return frame


@lru_cache(maxsize=len(LEAGUE_OF_GENDER))
def _opened(gender: str, imported: Path | None, stamp: object) -> MatchRecord:
    """`stamp` is only part of the cache's key, so that a file is opened afresh after an import."""
    return MatchRecord(gender, imported)


def whole_record(gender: str = "male") -> MatchRecord:
    """Every match on hand, later ones too: for hindsight and for linking names, never for a model."""
    if gender not in LEAGUE_OF_GENDER:
        raise unknown_name_error("gender", gender, LEAGUE_OF_GENDER)
    path = imported_path()
    if not path.exists():
        return _opened(gender, None, None)
    status = path.stat()
    return _opened(gender, path, (status.st_ino, status.st_mtime_ns, status.st_size))
