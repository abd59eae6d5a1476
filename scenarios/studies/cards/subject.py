"""Whom a card is about, and the auction and date from which he is seen."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path

import pandas as pd

from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.league.leagues import LEAGUE_OF_GENDER
from simulator.league.players import Player, Role
from simulator.records.auctions import open_auction, shipped_names
from simulator.records.past import Past, before, known_before
from simulator.records.profiles import find_anyone, profiles, with_blanks_from
from simulator.records.roster import Roster


@dataclass(frozen=True)
class Subject:
    """`index` is his place in `auction.players`, or None if he is not in it. `past` is all that his card may know."""

    listed: Player
    auction: Auction
    index: int | None
    past: Past

    @cached_property
    def matches(self) -> pd.DataFrame:
        """His rows of `Past.appearances`."""
        return self._own(self.past.appearances)

    @cached_property
    def long_form(self) -> pd.DataFrame:
        return self._own(self.past.long_form)

    def _own(self, rows: pd.DataFrame) -> pd.DataFrame:
        return rows[rows["player"] == (self.listed.cricsheet_id or "")]

    @cached_property
    def player(self) -> Player:
        """With the blanks filled from other lists."""
        return with_blanks_from(self.listed, profiles(self.past.gender).get(self.listed.cricsheet_id or ""))

    @property
    def name(self) -> str:
        """As a list gives it, or else as his latest scorecard does."""
        return self.listed.name or str([*self.long_form["name"], *self.matches["name"]][-1])


def find_subject(name: str, auction: str | Path | Auction | None) -> Subject:
    """Looks in the auction first, and then among everyone on record.

    Without an auction, the record is whole, and the auction is the latest shipped one of his league.
    """
    opened = open_auction(shipped_names()[-1] if auction is None else auction)
    roster = Roster(opened)
    gender: str = opened.rules.gender
    index: int | None
    if roster.matches(name) or name.lstrip().startswith(("#", "@")):
        index = roster.find(name)
        listed = opened.players[index]
    else:
        gender, person = find_anyone(name, LEAGUE_OF_GENDER if auction is None else [gender])
        if gender != opened.rules.gender:
            opened = open_auction(shipped_names(LEAGUE_OF_GENDER[gender])[-1])
        index = next((at for at, player in enumerate(opened.players) if person == player.cricsheet_id), None)
        elsewhere = profiles(gender).get(person) or Player(person, "", Role.BATTER, cricsheet_id=person)
        listed = elsewhere if index is None else opened.players[index]
    subject = Subject(listed, opened, index, before(date.max, gender) if auction is None else known_before(opened))
    if index is None and auction is not None and subject.matches.empty and subject.long_form.empty:
        raise UserError(f"{name!r} is not in the {opened.name} auction, and has no match on record before it.")
    return subject
