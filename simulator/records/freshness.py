"""How recent the match data behind a result is."""

from datetime import date

from simulator.league.leagues import LEAGUE_OF_GENDER
from simulator.records.matches.record import whole_record

# Some T20 is played in every month of the year, and a season of each auction league in every year.
STALE_DAYS = 45
LEAGUE_STALE_DAYS = 365

_REMEDY = "Add newer matches from cricsheet.org with `warroom import`."


def match_data_notes(auction_date: date, gender: str = "male") -> list[str]:
    """The line that dates the match data, then a warning if it is stale for an auction on this day."""
    record = whole_record(gender)
    latest, league = record.latest(auction_date), LEAGUE_OF_GENDER[gender].competition
    if latest is None:
        return [f"There is no match data from before {auction_date}, so every player is rated as a newcomer."]
    notes = [f"Match data to {latest}, from Cricsheet (ODC-By 1.0)."]
    league_latest = record.latest(auction_date, league)
    if (gap := (auction_date - latest).days) > STALE_DAYS:
        notes.append(f"Warning: the match data is stale, ending {gap:,} days before this auction. {_REMEDY}")
    elif league_latest and (auction_date - league_latest).days > LEAGUE_STALE_DAYS:
        notes.append(f"Warning: the {league.upper()} match data is stale, ending on {league_latest}. {_REMEDY}")
    return notes
