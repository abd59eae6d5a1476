"""Who counts as capped at a coming auction, from the international matches played since he was last listed."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import pandas as pd

from simulator.league.auction import Auction
from simulator.league.players import Player
from simulator.records.folders.settings import Settings
from simulator.records.past import before

# From this season, an Indian is uncapped again after this many years.
_LAPSES_FROM, _LAPSE_YEARS = 2025, 5


def with_new_caps(players: Sequence[Player], source: Auction, day: date) -> list[Player]:
    """The players, capped if they have played a Test, ODI or T20 international between `source` and `day`.

    Only countries whose players `source` calls capped count, which leaves out the associate nations.
    """
    rows = before(day, source.rules.gender).internationals
    countries = {player.country for player in source.players if player.capped}
    ids = set(rows["player"][rows["date"] >= pd.Timestamp(source.date)])
    return [replace(p, capped=True) if p.cricsheet_id in ids and p.country in countries else p for p in players]


def with_caps_updated(players: Sequence[Player], source: Auction, settings: Settings, is_ipl: bool) -> list[Player]:
    """`with_new_caps`. In the IPL, an Indian with no international in five calendar years is also uncapped again.

    The rule also asks that he has no central contract, which the record does not show.
    """
    updated = with_new_caps(players, source, settings.date)
    if not is_ipl or settings.season < _LAPSES_FROM:
        return updated
    last_years = before(settings.date).internationals.groupby("player", observed=True)["date"].max().dt.year
    lapsed = set(last_years.index[last_years < settings.season - _LAPSE_YEARS])
    return [replace(p, capped=False) if p.cricsheet_id in lapsed and not p.overseas else p for p in updated]
