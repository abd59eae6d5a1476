"""Price features from the auction list, in terms that are comparable between auctions of any size or wealth."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd

from simulator.league.arrays import Floats
from simulator.league.auction import Auction
from simulator.league.players import Bowling, Player, Role
from simulator.valuation.prices.market_size import MarketSize

Features = dict[str, Floats]

ORDER = ("list_rank", "depth", "turn", "first_turn", "marquee", "rank_in_kind", "unknown_early")
# The mean log base price in market units was -1.9 to -2.3 on the lists to 2024. A list whose base prices are far lower
# is shifted up to this mean, since its base prices are nominal and its players no worse.
_LOWEST_ASKING = -2.4
# The share of a squad in each role, home and overseas: the mean of the squads after the auctions of 2018 to 2024.
_SQUAD_SHARES = {
    Role.BATTER: (0.129, 0.060),
    Role.KEEPER: (0.082, 0.039),
    Role.ALLROUNDER: (0.229, 0.119),
    Role.BOWLER: (0.233, 0.109),
}


def _numbers(values: Iterable[float | None]) -> Floats:
    return np.array(list(values), dtype=np.float64)


def basics(auction: Auction, market: MarketSize) -> Features:
    """(lots,) each: role, origin and base price, which every list gives."""
    base = np.maximum(auction.base_prices, 1)
    asked = np.log(base / market.unit)
    return {
        "base": asked + max(_LOWEST_ASKING - asked.mean(), 0),
        "base_step": np.log(base / base.min()),
        "base_top": _numbers(base == base.max()),
        "overseas": _numbers(lot.player.overseas for lot in auction.lots),
        "openness": np.full(len(base), market.openness),
        **{role.value: _numbers(lot.player.role is role for lot in auction.lots) for role in Role},
    }


def details(auction: Auction) -> Features:
    """(lots,) each: age, caps, style and last team."""
    players = [lot.player for lot in auction.lots]
    age = _numbers(player.age(auction.date) for player in players)
    overseas, capped = _numbers(p.overseas for p in players), _numbers(p.capped for p in players)
    bowls = _numbers(p.role in (Role.BOWLER, Role.ALLROUNDER) for p in players)
    pace = bowls * _numbers(p.bowling is Bowling.PACE for p in players)
    spin = _numbers(p.role is Role.BOWLER and p.bowling not in (None, Bowling.PACE) for p in players)
    return {
        "age": age,
        "old": np.maximum(age - 31, 0),
        "young": np.maximum(23 - age, 0),
        "capped": capped,
        "capped_home": capped * (1 - overseas),
        "previous_team": _numbers(lot.previous_team is not None for lot in auction.lots),
        "pace": pace,
        "pace_allrounder": pace * _numbers(p.role is Role.ALLROUNDER for p in players),
        "overseas_spinner": spin * overseas,
    }


def shortage(auction: Auction, market: MarketSize) -> Floats:
    """(lots,) how far the squads are short of each player's role and origin, as a share of the open slots."""
    held = Counter((entry.player.role, entry.player.overseas) for entry in auction.held)
    short = {
        (role, overseas): (share * len(auction.held) - held[role, overseas]) / max(market.slots, 1)
        for role, shares in _SQUAD_SHARES.items()
        for overseas, share in zip((False, True), shares, strict=True)
    }
    return _numbers(short[lot.player.role, lot.player.overseas] for lot in auction.lots)


def _kind(player: Player) -> str:
    """Returns what the league groups sets by: role, caps and, for a bowler, pace or spin."""
    return f"{player.role}{player.capped}{player.role is Role.BOWLER and player.bowling is Bowling.PACE}"


def order(auction: Auction, market: MarketSize) -> Features:
    """(lots,) each: features of list order. The league lists first the players whom the teams most want."""
    lots = pd.DataFrame([(lot.set_no, _kind(lot.player)) for lot in auction.lots], columns=["set", "kind"])
    rank, slots = np.arange(1.0, len(lots) + 1), max(market.slots, 1)
    sets = lots.groupby("set")["kind"]
    # A set's turn counts the earlier sets of its kind. A mixed set at the head of the list holds marquee players.
    commonest = lots.value_counts().reset_index().drop_duplicates("set").set_index("set").sort_index()
    marquee = (commonest["count"] <= sets.size() / 2).cummin()
    turn = lots["set"].map((~marquee).groupby(commonest["kind"]).cumsum()).to_numpy(dtype=np.float64)
    return {
        "list_rank": np.log(rank / slots + 0.08),
        "depth": rank / len(lots),
        "turn": np.log1p(np.minimum(turn, 6)),
        "first_turn": _numbers(turn <= 1),
        "marquee": _numbers(turn == 0),
        "rank_in_kind": np.log((lots.groupby("kind").cumcount().to_numpy() + 1) / slots + 0.03),
    }
