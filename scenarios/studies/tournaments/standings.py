"""A tournament's tables, and its answer in words."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from scenarios.studies.tournaments.auction import TournamentAuction
from scenarios.studies.tournaments.competitors import Competitor
from scenarios.studies.tournaments.gains import Gain, intervals, summary
from scenarios.studies.tournaments.schedule import SeatResult
from simulator.squad.season import no_side_notes

_TIED = "cannot be told apart"


class Standings:
    """Running totals of gains, by competitor and auction. Seats are added as they are played, to save memory."""

    def __init__(
        self, contexts: Sequence[TournamentAuction], competitors: Sequence[Competitor], played: Iterable[SeatResult]
    ) -> None:
        self.contexts, self.competitors = contexts, competitors
        self.totals: list[dict[int, Gain]] = [{} for _ in competitors]
        self.seat_rows: list[list[dict[str, object]]] = [[] for _ in competitors]
        short: dict[str, None] = {}
        for index, competitor, seat, gain in played:
            totals, auction = self.totals[competitor], contexts[index].auction
            totals[index] = totals[index] + gain if index in totals else gain
            self.seat_rows[competitor].append({"auction": auction.name, "team": auction.codes[seat], **summary([gain])})
            if np.isnan(gain.p_playoffs_gain):
                where = f" in {auction.name}" if len(contexts) > 1 else ""
                how = f" bidding as {competitors[competitor].name}" if gain.has_baseline else ""
                short[auction.codes[seat] + where + how] = None
        self.no_side_notes = no_side_notes(short)

    def summary(self, competitor: int, auctions: Sequence[int] = ()) -> dict[str, float]:
        """One competitor's figures, over the auctions with these indices or over all."""
        return summary([self.totals[competitor][index] for index in auctions or self.totals[competitor]])

    def difference(self, competitor: int, other: int, auctions: Sequence[int] = ()) -> dict[str, float]:
        """One competitor's paired gain over another."""
        mine, theirs = self.totals[competitor], self.totals[other]
        return intervals([mine[index].over(theirs[index]) for index in auctions or mine])

    def tables(self, entrants: int) -> dict[str, pd.DataFrame]:
        """The tables of the first `entrants` competitors, best first by expected wins."""
        gains = [self.summary(index)["wins_gain"] for index in range(entrants)]
        ranked = np.argsort(np.negative(gains), kind="stable").tolist()  # NaN sorts last
        names = {index: {"strategy": self.competitors[index].name} for index in ranked}
        tables: dict[str, list[dict[str, Any]]] = {
            "strategies": [{**names[index], **self.summary(index), **self._ahead(index)} for index in ranked],
            "auctions": [
                {**names[index], "auction": self.contexts[auction].auction.name, **summary([gain])}
                for index in ranked
                for auction, gain in self.totals[index].items()
            ],
            "seats": [{**names[index], **row} for index in ranked for row in self.seat_rows[index]],
            "head_to_head": [self._head_to_head(*pair) for pair in combinations(ranked, 2)],
        }
        return {name: pd.DataFrame(rows) for name, rows in tables.items() if rows}

    def _ahead(self, competitor: int) -> dict[str, int | None]:
        """The number of auctions in which it gained in hindsight."""
        seen = [gain.hindsight.mean() for gain in self.totals[competitor].values() if gain.surprise is not None]
        seen = [mean for mean in seen if not np.isnan(mean)]
        return {"ahead_in_hindsight": sum(int(mean > 0) for mean in seen) if seen else None}

    def _head_to_head(self, competitor: int, other: int) -> dict[str, object]:
        gap = self.difference(competitor, other)
        first, second = self.competitors[competitor].name, self.competitors[other].name
        expected, in_hindsight = (
            _winner(gap, gain, f"{first} is better", f"{second} is better") for gain in ("wins_gain", "hindsight_gain")
        )
        return {"strategy": first, "against": second, "expected": expected, "in_hindsight": in_hindsight, **gap}


def verdict(tables: Mapping[str, pd.DataFrame], baseline: str) -> list[str]:
    """The tournament's answer. `baseline` is what the gains are over, such as "the real squad"."""
    strategies = tables["strategies"]
    best = strategies.iloc[0].to_dict()
    if pd.isna(best["wins_gain"]):
        return ["No gain can be given, since a squad that would be compared cannot field a side."]
    name, lead = best["strategy"], " expects the most:" if len(strategies) > 1 else " expects"
    lines = [f"{name}{lead} {in_words(best, 'wins_gain')} wins a season over {baseline}{_caveat(best, 'wins_gain')}."]
    if pd.notna(best["hindsight_gain"]):
        seasons = tables["auctions"].query("strategy == @name")["hindsight_gain"].count()
        ahead = f", ahead in {best['ahead_in_hindsight']:.0f} of {seasons} auctions" if seasons > 1 else ""
        lines.append(
            f"In hindsight it gains {in_words(best, 'hindsight_gain')}{ahead}{_caveat(best, 'hindsight_gain')}."
        )
    if strategies["wins_gain"].count() > 1:
        pairs = tables["head_to_head"].query("strategy == @name").dropna(subset="wins_gain")
        lines.append(f"On expected wins it {_rivals(pairs, 'expected', name)}.")
        if pd.notna(best["hindsight_gain"]):
            lines.append(f"In hindsight it {_rivals(pairs, 'in_hindsight', name)}.")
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
    """The cell `gain` with its interval, as in "+0.31 (+0.20 to +0.42)"."""
    low, high = row[f"{gain}_low"], row[f"{gain}_high"]
    return f"{row[gain]:+z.2f}" + (f" ({low:+z.2f} to {high:+z.2f})" if pd.notna(low) else "")


def _winner(row: Mapping[Any, Any], gain: str, ahead: str, behind: str) -> str | None:
    """`ahead` or `behind` if the interval of `gain` excludes zero, and otherwise that it is a tie."""
    if pd.isna(row[gain]):
        return None
    return ahead if row[f"{gain}_low"] > 0 else behind if row[f"{gain}_high"] < 0 else _TIED


def _caveat(row: Mapping[Any, Any], gain: str) -> str:
    return "; that cannot be told apart from no gain" if _winner(row, gain, "", "") else ""


def _rivals(pairs: pd.DataFrame, column: str, name: str) -> str:
    won, tied = pairs[column] == f"{name} is better", pairs[column] == _TIED
    if won.all() and len(pairs) > 1:
        return "beats every other"
    groups = {"beats": won, f"{_TIED} from": tied, "loses to": ~won & ~tied}
    return "; it ".join(f"{words} {', '.join(pairs['against'][rows])}" for words, rows in groups.items() if rows.any())
