"""A player's role and country as his matches show them, for a list that leaves them out."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

from simulator.league.players import Role
from simulator.records.folders.countries import country_name, is_country

if TYPE_CHECKING:
    import pandas as pd

HOME_LEAGUES = {
    "India": ("sma",),
    "Australia": ("bbl", "wbb"),
    "England": ("ntb", "hnd"),
    "South Africa": ("ctc", "msl", "sat"),
    "New Zealand": ("ssm",),
    "West Indies": ("cpl",),
    "Sri Lanka": ("lpl", "mct"),
    "Bangladesh": ("bpl",),
    "Pakistan": ("psl",),
    "Ireland": ("ipt",),
    "Nepal": ("npl",),
    "USA": ("mlc",),
    "UAE": ("ilt",),
}
_COUNTRY_OF_LEAGUE = {league: country for country, leagues in HOME_LEAGUES.items() for league in leagues}
# Judgement: in his recent matches a bowler averages most of an over, and an all-rounder also bats in the top eight.
_RECENT_MATCHES, _BALLS_BOWLED, _LOWEST_POSITION = 40, 4, 8


@dataclass(frozen=True)
class Profile:
    role: Role
    country: str | None


def _role(matches: "pd.DataFrame") -> Role:
    recent = matches.tail(_RECENT_MATCHES)
    if recent["bowl_balls"].mean() < _BALLS_BOWLED:
        return Role.KEEPER if recent["stumpings"].any() else Role.BATTER
    positions = recent["bat_position"][recent["bat_position"] > 0]
    return Role.ALLROUNDER if len(positions) and positions.mean() <= _LOWEST_POSITION else Role.BOWLER


def _country(matches: "pd.DataFrame") -> str | None:
    """The last nation that he played for, or else the country in whose leagues he has played most."""
    nations = [name for name in map(country_name, matches["team"][matches["international"]]) if is_country(name)]
    leagues = [_COUNTRY_OF_LEAGUE[league] for league in matches["competition"] if league in _COUNTRY_OF_LEAGUE]
    return nations[-1] if nations else max(dict.fromkeys(leagues), key=leagues.count, default=None)


def profiles(ids: Collection[str], day: date, gender: str) -> dict[str, Profile]:
    """By Cricsheet id, for those who played before `day`."""
    if not ids:
        return {}
    from simulator.records.past import before  # a complete list does not pay for loading the matches

    rows = before(day, gender).appearances
    wanted = ["player", "team", "competition", "international", "bat_position", "bowl_balls", "stumpings"]
    careers = rows.loc[rows["player"].isin(list(ids)), wanted].groupby("player", observed=True)
    return {str(player): Profile(_role(matches), _country(matches)) for player, matches in careers}
