"""The matches and auctions that a model may read: nothing from its date on, and no auction of its own season."""

from __future__ import annotations

import datetime as dt
from dataclasses import dataclass, field, replace
from functools import cached_property

import pandas as pd

from simulator.league.auction import Auction
from simulator.league.leagues import IPL, LEAGUE_OF_GENDER, League
from simulator.league.results import Results
from simulator.records.auctions import completed_names, early_sales, open_auction, open_results
from simulator.records.matches.record import MatchRecord, rows_before, whole_record
from simulator.records.matches.scorecard import PHASED, PHASES

__all__ = ["PHASES", "Past", "before", "known_before"]

_LONG_FORM_COLUMNS = [
    *("match_id", "date", "competition", "season", "venue", "team", "opponent", "won", "player", "name"),
    *(*PHASED, "fours", "sixes", "catches", "stumpings"),
]


@dataclass(frozen=True, eq=False)
class Past:
    """All that was known on the morning of `date`. Its frames are shared: copy one before changing it.

    Auctions for `season` and later are left out, whatever their dates.
    """

    date: dt.date
    _record: MatchRecord = field(repr=False)
    season: int = dt.MAXYEAR

    @property
    def gender(self) -> str:
        return self._record.gender

    @property
    def league(self) -> League:
        return LEAGUE_OF_GENDER[self.gender]

    @cached_property
    def matches_key(self) -> str:
        """The cache key of a result that depends on the T20 matches alone. It loads no player's totals."""
        return f"{self.gender}-{self.date}-{self._record.digest(self.date)}"

    @cached_property
    def key(self) -> str:
        """The cache key of all that a model can read here, which includes the men's matches in `mens`."""
        keys = (f"{past.matches_key}-{past._record.long_form.digest(self.date)}" for past in (self, self.mens))
        return "-".join([*keys, str(self.season)])

    @cached_property
    def matches_to(self) -> dt.date | None:
        """The day on which the last known T20 ended."""
        return self._record.latest(self.date)

    def before(self, earlier: dt.date) -> Past:
        """What was known on an earlier day. A later day gives the same as this one."""
        return replace(self, date=min(earlier, self.date))

    def known_to(self, auction: Auction) -> Past:
        """The part that a model of `auction` may learn from. Every model that reads earlier auctions applies it."""
        if self.date <= auction.date and self.season <= auction.season:
            return self
        return replace(self.before(auction.date), season=min(self.season, auction.season))

    @property
    def mens(self) -> Past:
        """The men's game on the same day, from which models learn: the women's league has too few seasons."""
        return self if self.league is IPL else replace(self, _record=whole_record(IPL.gender))

    @property
    def appearances(self) -> pd.DataFrame:
        """A row a player and T20 match, in order of `date`, the day on which it ended.

        Of the match: match_id, date, competition, season, venue, international, playoff.
        Of his side: team, opponent, innings (1 or 2, when it batted), won (a super over counts; 0.5 if neither won).
        Of the player: player (Cricsheet id), name (as that file has it), bat_position (0 if he did not bat), fours,
        sixes, dots_faced, dots_bowled, catches, stumpings, run_outs, bat_wpa and bowl_wpa (win probability added), and
        bat_balls, bat_runs, bat_outs, bowl_balls, bowl_runs, bowl_wickets, each also by phase, as in bat_runs_pp.
        The files do not name the keeper, so `kept` is true only where a stumping shows it.
        """
        return rows_before(self._record.appearances, self.date)

    @property
    def league_appearances(self) -> pd.DataFrame:
        """The rows of `appearances` that are in the IPL or, for women, the WPL."""
        rows = self.appearances
        return rows[rows["competition"] == self.league.competition]

    @property
    def long_form(self) -> pd.DataFrame:
        """A row a player and Test or one-day international, whose `competition` is `test` or `odi`, in order of date.

        The columns are those of `appearances` that have no phase. None of these matches is in `appearances`.
        """
        return rows_before(self._record.long_form.appearances, self.date)[_LONG_FORM_COLUMNS]

    @property
    def internationals(self) -> pd.DataFrame:
        """A row a player and official international of any format: player, team, opponent, competition and date."""
        columns, t20s = ["player", "team", "opponent", "competition", "date"], self.appearances
        rows = pd.concat([t20s.loc[t20s["competition"] == "t20i", columns], self.long_form[columns]])
        return rows.sort_values("date", kind="stable", ignore_index=True)

    @property
    def all_duels(self) -> pd.DataFrame:
        """A row for each batter and bowler who met in a T20, with its date and the counts of `scorecard.DUEL`.

        `batter_row` and `bowler_row` are their rows in `appearances`.
        """
        return rows_before(self._record.duels, self.date)

    @property
    def duels(self) -> pd.DataFrame:
        """Batter against bowler, in the IPL or WPL: competition, season, date, batter, bowler, balls, runs, outs."""
        rows, duels = self.appearances, self.all_duels
        duels = duels[(rows["competition"] == self.league.competition).to_numpy()[duels["batter_row"]]]
        batter, bowler = (rows.iloc[duels[side]].reset_index(drop=True) for side in ("batter_row", "bowler_row"))
        return batter[["competition", "season", "date"]].assign(
            batter=batter["player"],
            bowler=bowler["player"],
            **{name: duels[name].to_numpy() for name in ("balls", "runs", "outs")},
        )

    @property
    def auctions(self) -> tuple[tuple[Auction, Results], ...]:
        """The league's shipped auctions held before this date, oldest first."""
        shipped = [(open_auction(name), name) for name in completed_names(self.league)]
        earlier = [(old, name) for old, name in shipped if old.date < self.date and old.season < self.season]
        earlier.sort(key=lambda entry: entry[0].date)
        return tuple((auction, results) for auction, name in earlier if (results := open_results(name)))

    @property
    def early_sales(self) -> pd.DataFrame:
        """IPL sales from before the shipped auctions. They have no dates; each was over by the April of its season."""
        sales = early_sales() if self.league is IPL else early_sales().iloc[:0]
        return sales[sales["season"] < min(self.season, self.date.year + (self.date.month >= 5))]


def before(date: dt.date, gender: str = "male") -> Past:
    """All that was known on the morning of a date. Unlike `known_before`, it does not limit auctions by season."""
    return Past(date, whole_record(gender))


def known_before(auction: Auction) -> Past:
    """All that a model of this auction may learn from."""
    return before(auction.date, auction.rules.gender).known_to(auction)
