"""Each team's captain, whom a search for trades does not offer. No match file names him, so they are model-labelled."""

from pathlib import Path

import pandas as pd

from simulator.league.auction import Auction

CAPTAINS_FILE = Path(__file__).with_name("captains.csv")


def captains(auction: Auction) -> set[int]:
    """Indices in `auction.players` of those who led the team that holds them, in the last season on file before it."""
    rows = pd.read_csv(CAPTAINS_FILE)
    rows = rows[(rows["league"] == auction.league.competition) & (rows["season"] < auction.season)]
    last = rows.sort_values("season").groupby("team")["key"].last()
    return {auction.index_of[held.player.key] for held in auction.held if last.get(held.team) == held.player.key}
