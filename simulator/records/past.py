"""The one door through which a model sees matches and earlier auctions: nothing from its date on."""

from __future__ import annotations

import datetime as dt
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from simulator.league.auction import Auction
from simulator.league.results import Results
from simulator.records.matches.record import Record, whole_record
from simulator.records.matches.scorecard import PHASES

__all__ = ["PHASES", "Past", "before"]


@dataclass(frozen=True, eq=False)
class Past:
    """All that was known on the morning of `date`. Its frames are shared: copy one before changing it."""

    date: dt.date
    _record: Record = field(repr=False)

    @property
    def gender(self) -> str:
        return self._record.gender

    @cached_property
    def key(self) -> str:
        """For cache keys: it follows the date and the matches before it, and loads no player's totals."""
        return f"{self.gender}-{self.date}-{self._record.digest(self.date)}"

    @cached_property
    def matches_to(self) -> dt.date | None:
        return self._record.latest(self.date)

    def before(self, earlier: dt.date) -> Past:
        """The past of an earlier day. A later one gives no more than this."""
        return Past(min(earlier, self.date), self._record)

    @property
    def mens(self) -> Past:
        """The men's game on the same day, from which models learn: the women's league has too few seasons."""
        return self if self.gender == "male" else before(self.date)

    @cached_property
    def appearances(self) -> pd.DataFrame:
        """A row a player and match, in order of `date`, the day on which it ended.

        The match: match_id, date, competition, season, venue, international, playoff.
        His side: team, opponent, innings (1 or 2, when it batted), won (0.5 for a tie or no result).
        He: player (Cricsheet id), name (as that file has it), bat_position (0 if he did not bat), fours, sixes,
        dots_faced, dots_bowled, catches, stumpings, run_outs, bat_wpa and bowl_wpa (win probability added), and
        bat_balls, bat_runs, bat_outs, bowl_balls, bowl_runs, bowl_wickets, each also by phase, as in bat_runs_pp.
        The files do not name the keeper, so `kept` is true only where a stumping shows it.
        """
        return self._until_date(self._record.appearances)

    @cached_property
    def duels(self) -> pd.DataFrame:
        """Batter against bowler in the IPL or WPL: competition, season, date, batter, bowler, balls, runs, outs.

        A shipped row sums a season and is dated at its end; an imported one is a match.
        """
        return self._until_date(self._record.duels)

    @cached_property
    def auctions(self) -> tuple[tuple[Auction, Results], ...]:
        """The shipped auctions held before this date, oldest first. They are men's, whatever the gender here."""
        from simulator.records.auctions import open_auction, open_results, shipped_names

        earlier = [(auction, name) for name in shipped_names() if (auction := open_auction(name)).date < self.date]
        earlier.sort(key=lambda entry: entry[0].date)
        return tuple((auction, results) for auction, name in earlier if (results := open_results(name)))

    @cached_property
    def early_sales(self) -> pd.DataFrame:
        """Sales from before the shipped auctions. They have no dates, and each was over by the April of its season."""
        from simulator.records.auctions import early_sales

        sales = early_sales()
        return sales[sales["season"] < self.date.year + (self.date.month >= 5)]

    def _until_date(self, rows: pd.DataFrame) -> pd.DataFrame:
        return rows.iloc[: int(rows["date"].to_numpy().searchsorted(pd.Timestamp(self.date).to_datetime64()))]


def before(date: dt.date, gender: str = "male") -> Past:
    return Past(date, whole_record(gender))
