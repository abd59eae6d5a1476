"""A tournament's tables, and what they come to in words."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from scenarios.studies.tournaments.auction import TournamentAuction
from scenarios.studies.tournaments.gains import Gain, paired, summary
from scenarios.studies.tournaments.schedule import Competitor, SeatResult
from simulator.squad.season import no_side_notes

_TIED = "cannot be told apart"


class Standings:
    """Adds up seats as they are played, so that only a sum for each entry and auction is kept run by run."""

    def __init__(
        self, arenas: Sequence[TournamentAuction], entries: Sequence[Competitor], played: Iterable[SeatResult]
    ) -> None:
        self.arenas, self.entries = arenas, entries
        self.totals: list[dict[int, Gain]] = [{} for _ in entries]
        self.seat_rows: list[list[dict[str, object]]] = [[] for _ in entries]
        short: dict[str, None] = {}
        for arena, entry, seat, gain in played:
            totals, auction = self.totals[entry], arenas[arena].auction
            totals[arena] = totals[arena] + gain if arena in totals else gain
            self.seat_rows[entry].append({"auction": auction.name, "team": auction.codes[seat], **summary([gain])})
            if np.isnan(gain.playoffs_gain):
                where = f" in {auction.name}" if len(arenas) > 1 else ""
                how = f" bidding as {entries[entry].name}" if gain.has_baseline else ""
                short[auction.codes[seat] + where + how] = None
        self.no_side_notes = no_side_notes(short)

    def summary(self, entry: int, arenas: Sequence[int] = ()) -> dict[str, float]:
        """Over the given arenas, or all."""
        return summary([self.totals[entry][arena] for arena in arenas or self.totals[entry]])

    def difference(self, entry: int, other: int, arenas: Sequence[int] = ()) -> dict[str, float]:
        mine, theirs = self.totals[entry], self.totals[other]
        return paired([mine[arena].over(theirs[arena]) for arena in arenas or mine])

    def tables(self, entrants: int) -> dict[str, pd.DataFrame]:
        """Of the first `entrants` entries, best first by expected wins."""
        ranked = sorted(range(entrants), key=lambda entry: np.nan_to_num(-self.summary(entry)["wins_gain"], nan=np.inf))
        names = {entry: {"strategy": self.entries[entry].name} for entry in ranked}
        tables: dict[str, list[dict[str, Any]]] = {
            "strategies": [{**names[entry], **self.summary(entry), **self._ahead(entry)} for entry in ranked],
            "auctions": [
                {**names[entry], "auction": self.arenas[arena].auction.name, **summary([gain])}
                for entry in ranked
                for arena, gain in self.totals[entry].items()
            ],
            "seats": [{**names[entry], **row} for entry in ranked for row in self.seat_rows[entry]],
            "head_to_head": [self._duel(entry, other) for entry, other in combinations(ranked, 2)],
        }
        return {name: pd.DataFrame(rows) for name, rows in tables.items() if rows}

    def _ahead(self, entry: int) -> dict[str, int | None]:
        seen = [gain.hindsight.mean() for gain in self.totals[entry].values() if gain.luck is not None]
        seen = [mean for mean in seen if not np.isnan(mean)]
        return {"ahead_in_hindsight": sum(int(mean > 0) for mean in seen) if seen else None}

    def _duel(self, entry: int, other: int) -> dict[str, object]:
        gap, first, second = self.difference(entry, other), self.entries[entry].name, self.entries[other].name
        expected, looked_back = (
            _winner(gap, gain, f"{first} is better", f"{second} is better") for gain in ("wins_gain", "hindsight_gain")
        )
        return {"strategy": first, "against": second, "expected": expected, "in_hindsight": looked_back, **gap}


def verdict(tables: Mapping[str, pd.DataFrame], yardstick: str) -> list[str]:
    """`yardstick` is what the gains are over, such as "the real squad"."""
    strategies = tables["strategies"]
    best = strategies.iloc[0].to_dict()
    if pd.isna(best["wins_gain"]):
        return ["No gain can be given, since a squad that would be compared cannot field a side."]
    name, lead = best["strategy"], " expects the most:" if len(strategies) > 1 else " expects"
    lines = [f"{name}{lead} {in_words(best, 'wins_gain')} wins a season over {yardstick}{_doubt(best, 'wins_gain')}."]
    if pd.notna(best["hindsight_gain"]):
        seasons = tables["auctions"].query("strategy == @name")["hindsight_gain"].count()
        ahead = f", ahead in {best['ahead_in_hindsight']:.0f} of {seasons} auctions" if seasons > 1 else ""
        lines.append(
            f"In hindsight it gains {in_words(best, 'hindsight_gain')}{ahead}{_doubt(best, 'hindsight_gain')}."
        )
    if strategies["wins_gain"].count() > 1:
        duels = tables["head_to_head"].query("strategy == @name").dropna(subset="wins_gain")
        lines.append(f"On expected wins it {_rivals(duels, 'expected', name)}.")
        if pd.notna(best["hindsight_gain"]):
            lines.append(f"In hindsight it {_rivals(duels, 'in_hindsight', name)}.")
    if "ingredients" in tables:
        measured = tables["ingredients"].dropna(subset="wins_gain")
        lines += [_ingredients(str(whole), rows) for whole, rows in measured.groupby("strategy", sort=False)]
    if "copycats" in tables:
        rows = tables["copycats"].query("strategy == @name and copycats > 0").dropna(subset="wins_gain")
        if gains := ", ".join(f"{row['wins_gain']:+z.2f} with {row['copycats']}" for row in rows.to_dict("records")):
            lines.append(f"When rivals use {name} too, it expects {gains}.")
    return lines


def _ingredients(name: str, table: pd.DataFrame) -> str:
    said: dict[str | None, list[str]] = {}
    for row in table.to_dict("records"):
        said.setdefault(_winner(row, "wins_gain", "gains by", "loses by"), []).append(row["ingredient"])
    parts = (f"{'shows no effect of' if how == _TIED else how} {', '.join(names)}" for how, names in said.items())
    return f"On expected wins, {name} {'; it '.join(parts)}."


def in_words(row: Mapping[Any, Any], gain: str) -> str:
    low, high = row[f"{gain}_low"], row[f"{gain}_high"]
    return f"{row[gain]:+z.2f}" + (f" ({low:+z.2f} to {high:+z.2f})" if pd.notna(low) else "")


def _winner(row: Mapping[Any, Any], gain: str, ahead: str, behind: str) -> str | None:
    if pd.isna(row[gain]):
        return None
    return ahead if row[f"{gain}_low"] > 0 else behind if row[f"{gain}_high"] < 0 else _TIED


def _doubt(row: Mapping[Any, Any], gain: str) -> str:
    return "; that cannot be told apart from no gain" if _winner(row, gain, "", "") else ""


def _rivals(duels: pd.DataFrame, column: str, name: str) -> str:
    won, tied = duels[column] == f"{name} is better", duels[column] == _TIED
    if won.all() and len(duels) > 1:
        return "beats every other"
    groups = {"beats": won, f"{_TIED} from": tied, "loses to": ~won & ~tied}
    return "; it ".join(f"{words} {', '.join(duels['against'][rows])}" for words, rows in groups.items() if rows.any())
