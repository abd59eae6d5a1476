"""The leagues that hold auctions. Whatever differs between them is stated here, and nowhere else."""

from dataclasses import dataclass

from simulator.league.errors import unknown_name_error
from simulator.league.rules import Rules


@dataclass(frozen=True)
class League:
    """`competition` is the code, in the match record, of the tournament that its auctions buy for. Players are rated
    on that tournament's scale, and only the league's own earlier auctions say what they have been paid.

    `rules` are its standing rules, from which a folder's start. `auction_prefix` begins each shipped auction's name.
    """

    competition: str
    home_country: str
    rules: Rules
    auction_prefix: str

    @property
    def name(self) -> str:
        return self.competition.upper()

    @property
    def gender(self) -> str:
        """Whose matches are read."""
        return self.rules.gender


IPL = League("ipl", "India", Rules(), auction_prefix="")
WPL = League(
    "wpl",
    "India",
    Rules(
        squad_min=15,
        squad_max=18,
        overseas_max=6,
        increments_lakh=((0, 5), (100, 10), (200, 20)),
        gender="female",
        season_matches=8,
        playoff_places=3,
    ),
    auction_prefix="wpl-",
)
# By competition. In these competitions a season is a calendar year, and teams are named by their codes.
LEAGUES = {league.competition: league for league in (IPL, WPL)}
# Folders, journals and the match record store a gender, and each gender has one league.
LEAGUE_OF_GENDER = {league.gender: league for league in LEAGUES.values()}


def find_league(text: str) -> League:
    """The league that a user means by `ipl` or `WPL`."""
    if league := LEAGUES.get(text.strip().lower()):
        return league
    raise unknown_name_error("league", text, LEAGUES)
