"""The tables that simulated runs of an auction give, whoever was bidding."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

import numpy as np
import pandas as pd

from simulator.engine.batches import Effort, gather, run_batches
from simulator.engine.bid_log import BidLog
from simulator.engine.bidder import Round
from simulator.engine.outcome import Outcome
from simulator.engine.room import run_auction
from simulator.engine.setup import AuctionSetup
from simulator.engine.state import LOT, MATCHED, PRICE, TEAM
from simulator.engine.tally import Tally
from simulator.league.arrays import Floats, Ints
from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.squad.season import fields_a_side, no_side_notes, odds, wins
from simulator.squad.strength import SideStrength
from simulator.valuation.board import Board

T = TypeVar("T")
# Among runs with the same side, the most usual bench decides which is typical.
_BENCH = 1e-3

# Is handed every sale of every run, a batch at a time.
SalesSink = Callable[[Iterator[pd.DataFrame]], None]


def play(
    auction_setup: AuctionSetup, digest: Callable[[Outcome], T], effort: Effort, sales: SalesSink | None = None
) -> list[T]:
    """The digest of each batch."""
    if sales is None:
        return gather([(auction_setup, digest)], effort)[0]
    digests: list[T] = []
    job = partial(_with_sales, digest, auction_setup.start.auction)

    def batches() -> Iterator[pd.DataFrame]:
        for _, (digested, table) in run_batches([(auction_setup, job)], effort):
            digests.append(digested)
            yield table

    sales(batches())
    return digests


def _with_sales(digest: Callable[[Outcome], T], auction: Auction, outcome: Outcome) -> tuple[T, pd.DataFrame]:
    return digest(outcome), sales_table(auction, outcome)


def sales_table(auction: Auction, outcome: Outcome) -> pd.DataFrame:
    """Runs count from 1."""
    sales = outcome.sales
    names = pd.Categorical([lot.player.name for lot in auction.lots])
    return pd.DataFrame(
        {
            "run": outcome.sale_runs + 1,
            "list_no": np.array([lot.list_no for lot in auction.lots], int)[sales[:, LOT]],
            "name": names.take(sales[:, LOT]),
            "team": pd.Categorical.from_codes(sales[:, TEAM], pd.Index(auction.codes)),
            "price_lakh": sales[:, PRICE],
            "rtm": sales[:, MATCHED],
        }
    )


def typical_run(strength: SideStrength, squads: Ints) -> tuple[int, Floats]:
    """Of one team's (runs, width) `squads`, that whose side starts most often in all; and (players,) how often."""
    starts = strength.picked(squads)[:, 0]
    share = np.bincount(squads[starts], minlength=len(strength.impact)) / len(squads)
    owned = np.append(np.bincount(squads[squads >= 0], minlength=len(share)) / len(squads), 0)
    return int((share[squads] * starts + _BENCH * owned[squads]).sum(axis=1).argmax()), share


def log_table(auction_setup: AuctionSetup, run: int, seed: int) -> pd.DataFrame:
    """One run, counted from 1, bid by bid."""
    if run < 1:
        raise UserError(f"Runs count from 1, so there is no run {run}.")
    auction = auction_setup.start.auction
    bid_log = BidLog(auction)
    run_auction(auction_setup, range(run - 1, run), seed, bid_log)
    rows = []
    for round_, place, *said in bid_log.entries:
        # A given order is called as one round, but is a real day's, in which the end of the list was accelerated.
        nominated = auction_setup.order is not None and round_ is Round.FULL and place >= auction.lots_called_in_full
        lot = auction.lots[place]
        rows.append(
            (run, str(Round.ACCELERATED if nominated else round_), lot.set_code, lot.list_no, lot.player.name, *said)
        )
    columns = ["run", "round", "set", "list_no", "name", "event", "team", "price_lakh", "why"]
    return pd.DataFrame(rows, columns=columns).astype({"price_lakh": "Int64"})


def player_forecast(board: Board, tally: Tally) -> pd.DataFrame:
    """A row a lot. A player whom no run sold has the price model's own range."""
    auction, lots = board.auction, len(board.auction.lots)
    buyers = np.array(auction.codes)[tally.buyers.argmax(axis=1)]
    return pd.DataFrame(
        {
            "list_no": [lot.list_no for lot in auction.lots],
            "name": [lot.player.name for lot in auction.lots],
            "position": [str(position) for position in board.players["position"][:lots]],
            "impact": board.column("impact")[:lots],
            "base_price_lakh": [lot.base_price_lakh for lot in auction.lots],
            "p_sold": tally.sold / tally.runs,
            **{f"price_p{n}_lakh": tally.price_at(n / 100, board.prices.at(n / 100)).astype(int) for n in (10, 50, 90)},
            "likely_team": pd.Series(buyers).where(tally.sold > 0),
            "p_likely_team": tally.buyers.max(axis=1) / tally.runs,
            "p_rtm": tally.matched / tally.runs,
            "mean_spend_lakh": tally.per_run(tally.price),
        }
    )


def team_forecast(auction: Auction, tally: Tally) -> pd.DataFrame:
    """A row a team: means over the runs, and the range that holds eight in ten of its expected wins.

    A team that cannot field a side has no wins or odds.
    """
    won = wins(tally.strength, auction)
    chances, short = odds(won, auction.rules), shortfall(auction, tally.purse)
    purses = np.array([team.purse_lakh for team in auction.teams])
    low, high = np.quantile(won, [0.1, 0.9], axis=0)
    results = {
        "wins": won.mean(axis=0),
        "wins_low": low,
        "wins_high": high,
        "p_playoffs": chances.playoffs.mean(axis=0),
        "p_title": chances.title.mean(axis=0),
    }
    fielded = fields_a_side(tally.size)
    return pd.DataFrame(
        {
            "team": auction.codes,
            **{name: np.where(fielded, values, np.nan) for name, values in results.items()},
            "spent_lakh": purses - tally.purse.mean(axis=0),
            "left_lakh": tally.purse.mean(axis=0),
            "players": tally.size.mean(axis=0),
            "overseas": tally.overseas.mean(axis=0),
            "p_under_min_spend": (short > 0).mean(axis=0),
            "shortfall_lakh": short.mean(axis=0),
            "p_under_min_squad": (tally.size < auction.rules.squad_min).mean(axis=0),
        }
    )


def shortfall(auction: Auction, left: Ints) -> Floats:
    """(..., teams) lakh by which each side, with this much `left`, is under the minimum spend."""
    limits = np.array([max(auction.rules.purse_limit_lakh or 0, team.purse_lakh) for team in auction.teams])
    return np.asarray(np.maximum(left - (1 - auction.rules.min_spend_share) * limits, 0))


def rule_notes(teams: pd.DataFrame) -> list[str]:
    """Warnings from a `team_forecast`."""
    notes = no_side_notes(teams.loc[teams["wins"].isna(), "team"])
    for column, what in (("p_under_min_spend", "the minimum spend"), ("p_under_min_squad", "the minimum squad")):
        if len(under := teams[teams[column] >= 0.005]):
            shares = ", ".join(f"{team} {share:.0%}" for team, share in zip(under["team"], under[column], strict=True))
            notes.append(f"Share of runs that end under {what}: {shares}.")
    return notes
