"""Who counts as capped at a coming auction, from the international matches played since he was last listed."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import pandas as pd

from simulator.league.auction import Auction
from simulator.league.players import Player
from simulator.records.folders.settings import Settings
from simulator.records.past import before


def with_new_caps(players: Sequence[Player], source: Auction, day: date) -> list[Player]:
    """The players, capped if they have played a Test, ODI or T20 international between `source` and `day`.

    Only countries whose players `source` calls capped count, which leaves out the associate nations.
    """
    rows = before(day, source.rules.gender).internationals
    countries = {player.country for player in source.players if player.capped}
    ids = set(rows["player"][rows["date"] >= pd.Timestamp(source.date)])
    return [replace(p, capped=True) if p.cricsheet_id in ids and p.country in countries else p for p in players]


def with_caps_updated(
    players: Sequence[Player], source: Auction, settings: Settings, league: Sequence[Auction]
) -> list[Player]:
    return with_new_caps(players, source, settings.date)
