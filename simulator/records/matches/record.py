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
from simulator.records.matches.cricsheet import LONG_FORM
from simulator.records.matches.scorecard import COUNTS, DUEL, PHASED, PHASES, WPA_UNIT
from simulator.records.matches.store import SHIPPED_LONG_FORM, SHIPPED_MATCHES, StoredMatches, imported_path

# Starts the id of a match whose file's name gave none.
MADE_UP = "x"

_INDEX = ["match_id", "revision", "date", "gender", "competition", "digest", "fixture"]
_MATCH_COLUMNS = ["match_id", "date", "competition", "season", "venue", "international", "playoff"]


class MatchRecord:
    """The T20 matches of one gender, or else its Tests and one-day internationals, in order of date."""

    def __init__(self, gender: str, imported: StoredMatches | None, is_long_form: bool = False) -> None:
        self.gender = gender
        self._shipped = StoredMatches(SHIPPED_LONG_FORM if is_long_form else SHIPPED_MATCHES)
        self._imported = imported
        self._is_long_form = is_long_form

    @cached_property
    def long_form(self) -> "MatchRecord":
        return MatchRecord(self.gender, self._imported, is_long_form=True)

    def _matches(self, columns: list[str]) -> pa.Table:
        table = self._shipped.read(columns)
        if self._imported:
            imported = self._imported.read(columns)
            is_long_form = pc.is_in(imported["competition"], pa.array(LONG_FORM.values()))
            table = overlay(table, imported.filter(pc.equal(is_long_form, self._is_long_form)))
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
        table = self._matches([*dict.fromkeys([*_INDEX, *_MATCH_COLUMNS]), "first", "second", "winner", "players"])
        nested = table["players"].combine_chunks()
        matches = table.drop_columns(["players", "fixture", "digest"]).take(nested.value_parent_indices())
        players = pa.Table.from_struct_array(nested.flatten())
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
        named = ["players.list.element.name", "players.list.element.player"]
        players = pa.Table.from_struct_array(pc.list_flatten(self._matches([*_INDEX, *named])["players"]))
        pairs = players.group_by(["name", "player"]).aggregate([])
        return list(zip(pairs["name"].to_pylist(), pairs["player"].to_pylist(), strict=True))

    @cached_property
    def duels(self) -> pd.DataFrame:
        """Batter against bowler: see `Past.all_duels`."""
        table = self._matches([*_INDEX, "players.list.element.innings", "duels"])
        nested = table["duels"].combine_chunks()
        match, entries = nested.value_parent_indices().to_numpy(), nested.flatten()
        first_row = table["players"].combine_chunks().offsets.to_numpy()[match]
        columns = {f"{side}_row": first_row + entries.field(side).to_numpy() for side in DUEL[:2]}
        columns |= {name: entries.field(name) for name in DUEL[2:]}
        return _frame(pa.table({"date": table["date"].take(match), **columns}))


def rows_before(rows: pd.DataFrame, day: date) -> pd.DataFrame:
    """The rows of `appearances` or `duels`, which are sorted by date, from before a day."""
    return rows.iloc[: int(rows["date"].to_numpy().searchsorted(pd.Timestamp(day).to_datetime64()))]


def overlay(shipped: pa.Table, imported: pa.Table) -> pa.Table:
    """Both tables' matches. An imported match replaces a shipped one, unless the shipped revision is later."""
    # A renamed file, imported before its match was shipped, is known only by its fixture.
    renamed = pc.starts_with(imported["match_id"], MADE_UP)
    imported = imported.filter(pc.invert(pc.and_(renamed, pc.is_in(imported["fixture"], shipped["fixture"]))))
    shipped_revision = shipped["revision"].take(pc.index_in(imported["match_id"], shipped["match_id"]))
    imported = imported.filter(pc.greater_equal(imported["revision"], shipped_revision.fill_null(0)))
    return pa.concat_tables([without(shipped, imported["match_id"]), imported])


def without(matches: pa.Table, ids: pa.ChunkedArray) -> pa.Table:
    return matches.filter(pc.invert(pc.is_in(matches["match_id"], ids)))


def _frame(table: pa.Table) -> pd.DataFrame:
    dated = table.set_column(table.column_names.index("date"), "date", table["date"].cast(pa.timestamp("us")))
    frame: pd.DataFrame = dated.to_pandas(use_threads=False)
    return frame


@lru_cache(maxsize=len(LEAGUE_OF_GENDER))
def _opened(gender: str, imported: Path | None, stamp: object) -> MatchRecord:
    """`stamp` is only part of the cache's key, so that a file is opened afresh after an import."""
    return MatchRecord(gender, StoredMatches(imported) if imported else None)


def whole_record(gender: str = "male") -> MatchRecord:
    """Every match on hand, later ones too: for hindsight and for linking names, never for a model."""
    if gender not in LEAGUE_OF_GENDER:
        raise unknown_name_error("gender", gender, LEAGUE_OF_GENDER)
    path = imported_path()
    if not path.exists():
        return _opened(gender, None, None)
    status = path.stat()
    return _opened(gender, path, (status.st_ino, status.st_mtime_ns, status.st_size))
