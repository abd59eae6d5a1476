"""What the franchises got for their money: best and worst buys, wins per crore, and the winner's curse."""

import numpy as np
import pandas as pd

from scenarios.history.hindsight import hindsight
from simulator.league.arrays import Floats, Ints
from simulator.league.auction import Auction
from simulator.league.money import LAKH_PER_CRORE, money_in_use
from simulator.league.results import Results
from simulator.squad.season import runs_per_win
from simulator.valuation.board import Board

_RESAMPLES, _INTERVAL = 2000, (0.025, 0.975)


def real_squads(auction: Auction, results: Results) -> Ints:
    """(teams, width) the players held and bought, as indices into `auction.players`, padded with -1."""
    squads = {code: auction.squad(code) for code in auction.codes}
    for sale in results.sales:
        squads[sale.team].append(auction.index_of[sale.player])
    width = max(map(len, squads.values()), default=0)
    return np.array([squad + [-1] * (width - len(squad)) for squad in squads.values()], dtype=np.int64)


def buy_tables(board: Board, results: Results) -> dict[str, pd.DataFrame]:
    """`buys`, `returns` (a row a team) and `winners_curse`; nothing until the season has been played.

    A buy is credited only with league matches that he really played. His `surplus_wins` are those beyond what the
    same money returned, on average, in this auction.
    """
    auction, actual = board.auction, hindsight(board)
    if actual is None or not results.sales:
        return {}
    indices = [auction.index_of[sale.player] for sale in results.sales]
    buys = pd.DataFrame(
        {
            "name": [auction.players[index].name for index in indices],
            "team": [sale.team for sale in results.sales],
            "price_lakh": [sale.price_lakh for sale in results.sales],
            "impact": board.column("impact")[indices],
            "matches": actual.matches[indices],
            "realised_runs": actual.earned[indices],
            "wins_added": actual.earned[indices] / runs_per_win(auction),
        }
    )
    buys["surplus_wins"] = buys["wins_added"] - buys["price_lakh"] * buys["wins_added"].sum() / buys["price_lakh"].sum()
    buys["contested"] = buys["price_lakh"] > [auction.lots[index].base_price_lakh for index in indices]
    buys = buys.sort_values("surplus_wins", ascending=False, kind="stable", ignore_index=True)
    return {"buys": buys, "returns": _returns(buys), "winners_curse": winners_curse(buys)}


def _returns(buys: pd.DataFrame) -> pd.DataFrame:
    teams = buys.groupby("team", as_index=False).agg(
        spent_lakh=("price_lakh", "sum"),
        wins_added=("wins_added", "sum"),
        best_buy=("name", "first"),
        worst_buy=("name", "last"),
    )
    teams.insert(1, "wins_per_crore", teams["wins_added"] / teams["spent_lakh"] * LAKH_PER_CRORE)
    return teams.sort_values("wins_per_crore", ascending=False, kind="stable", ignore_index=True)


def winners_curse(buys: pd.DataFrame) -> pd.DataFrame:
    """Returns the wins per crore of contested and of uncontested lots, with 95% bootstrap intervals.

    `buys` may be those of several auctions.
    """
    rng = np.random.default_rng(0)
    rates: dict[str, tuple[int, float, Floats]] = {}
    for label, group in (("contested", buys[buys["contested"]]), ("at base price", buys[~buys["contested"]])):
        if len(group):
            wins, crore = group["wins_added"].to_numpy(), group["price_lakh"].to_numpy() / LAKH_PER_CRORE
            drawn = rng.integers(len(group), size=(_RESAMPLES, len(group)))
            rates[label] = len(group), wins.sum() / crore.sum(), wins[drawn].sum(axis=1) / crore[drawn].sum(axis=1)
    if len(rates) == 2:
        (_, rate, resampled), (_, base_rate, base_resampled) = rates.values()
        rates["difference"] = len(buys), rate - base_rate, resampled - base_resampled
    rows = [(label, lots, rate, *np.quantile(resampled, _INTERVAL)) for label, (lots, rate, resampled) in rates.items()]
    return pd.DataFrame(rows, columns=["kind", "lots", "wins_per_crore", "wins_per_crore_low", "wins_per_crore_high"])


def curse_verdict(curse: pd.DataFrame) -> str:
    """The `winners_curse` table in a sentence."""
    if len(curse) < 3:
        return "The winner's curse cannot be measured without both contested and uncontested lots."
    contested, uncontested, gap = curse.to_dict("records")
    verdict = "the two cannot be told apart, so no winner's curse shows"
    if gap["wins_per_crore_high"] < 0 or gap["wins_per_crore_low"] > 0:
        less = gap["wins_per_crore"] < 0
        verdict = "contests returned less, a winner's curse" if less else "contests returned more, so no winner's curse"
    return (
        f"Contested lots returned {contested['wins_per_crore']:.3f} wins per {money_in_use().hundred} and those at "
        f"base price {uncontested['wins_per_crore']:.3f}: {verdict}."
    )
