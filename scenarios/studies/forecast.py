"""Plays one auction many times, and makes the forecast tables of its players and teams, whoever was bidding."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from scenarios.compare.digest import Digest, Scoring
from scenarios.compare.harness import Case, compare, play_batches
from simulator.engine.batches import Effort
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
from simulator.squad.season import fields_a_side, no_side_notes, odds
from simulator.squad.strength import SideStrength
from simulator.valuation.board import Board

# The weight of the bench in choosing a typical run. It only breaks ties between runs with the same side.
_BENCH = 1e-3

# A function that consumes every sale of every run, as one table for each batch.
SalesSink = Callable[[Iterator[pd.DataFrame]], None]


def play(setup: AuctionSetup, scoring: Scoring, effort: Effort, sales: SalesSink | None = None) -> Digest:
    """The digest of one setup's runs. Their sales are streamed to `sales`, and are never all in memory."""
    if sales is None:
        [digest] = compare([Case(setup, scoring)], effort)
        return digest
    batches: list[Digest] = []
    with_sales = replace(scoring, parts=[*scoring.parts, partial(sales_table, setup.start.auction)])

    def tables() -> Iterator[pd.DataFrame]:
        for _, [batch] in play_batches([Case(setup, with_sales)], effort):
            batches.append(batch)
            yield batch.parts.pop(pd.DataFrame)

    sales(tables())
    return Digest.join(batches)


def sales_table(auction: Auction, outcome: Outcome) -> pd.DataFrame:
    """A row for each sale. Runs count from 1."""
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
    """The run of one team's (runs, width) `squads` with the most usual side, and (players,) how often each starts."""
    starts = strength.picked(squads)[:, 0]
    share = np.bincount(squads[starts], minlength=len(strength.impact)) / len(squads)
    owned = np.append(np.bincount(squads[squads >= 0], minlength=len(share)) / len(squads), 0)
    return int((share[squads] * starts + _BENCH * owned[squads]).sum(axis=1).argmax()), share


def log_table(setup: AuctionSetup, run: int, seed: int) -> pd.DataFrame:
    """One run, counted from 1, bid by bid."""
    if run < 1:
        raise UserError(f"Runs count from 1, so there is no run {run}.")
    auction = setup.start.auction
    bid_log = BidLog(auction)
    run_auction(setup, range(run - 1, run), seed, bid_log)
    rows = []
    for round_, index, *said in bid_log.entries:
        # A given order is called as one round, but is a real day's, in which the end of the list was accelerated.
        nominated = setup.order is not None and round_ is Round.FULL and index >= auction.lots_called_in_full
        lot = auction.lots[index]
        rows.append(
            (run, str(Round.ACCELERATED if nominated else round_), lot.set_code, lot.list_no, lot.player.name, *said)
        )
    columns = ["run", "round", "set", "list_no", "name", "event", "team", "price_lakh", "why"]
    return pd.DataFrame(rows, columns=columns).astype({"price_lakh": "Int64"})


def player_forecast(board: Board, tally: Tally) -> pd.DataFrame:
    """A row for each lot. A player whom no run sold has the price model's own range."""
    auction, lots = board.auction, len(board.auction.lots)
    buyers = np.array(auction.codes)[tally.buyers.argmax(axis=1)]
    return pd.DataFrame(
        {
            "list_no": [lot.list_no for lot in auction.lots],
            "name": [lot.player.name for lot in auction.lots],
            "position": [str(position) for position in board.players["position"][:lots]],
            "impact": board.column("impact")[:lots],
            "base_price_lakh": auction.base_prices,
            "expected_lakh": board.prices.forecast_lakh,
            "p_sold": tally.sold / tally.runs,
            **{f"price_p{n}_lakh": tally.price_at(n / 100, board.prices.at(n / 100)).astype(int) for n in (10, 50, 90)},
            "likely_team": pd.Series(buyers).where(tally.sold > 0),
            "p_likely_team": tally.buyers.max(axis=1) / tally.runs,
            "p_rtm": tally.matched / tally.runs,
            "mean_spend_lakh": tally.per_run(tally.price),
        }
    )


def team_forecast(auction: Auction, digest: Digest) -> pd.DataFrame:
    """A row for each team: means over the runs, and the 10th and 90th percentiles of its expected wins.

    A team that cannot field a side has no wins or odds.
    """
    won = digest.wins
    chances, short = odds(won, auction.rules), shortfall(auction, digest.purse)
    low, high = np.quantile(won, [0.1, 0.9], axis=0)
    results = {
        "wins": won.mean(axis=0),
        "wins_low": low,
        "wins_high": high,
        "p_playoffs": chances.playoffs.mean(axis=0),
        "p_title": chances.title.mean(axis=0),
    }
    fielded = fields_a_side(digest.size)
    return pd.DataFrame(
        {
            "team": auction.codes,
            **{name: np.where(fielded, values, np.nan) for name, values in results.items()},
            "spent_lakh": auction.purses - auction.expected_kept_lakh - digest.purse.mean(axis=0),
            "left_lakh": digest.purse.mean(axis=0),
            "players": digest.size.mean(axis=0),
            "overseas": digest.overseas.mean(axis=0),
            "p_under_min_spend": (short > 0).mean(axis=0),
            "shortfall_lakh": short.mean(axis=0),
            "p_under_min_squad": (digest.size < auction.rules.squad_min).mean(axis=0),
        }
    )


def shortfall(auction: Auction, left: Ints) -> Floats:
    """(..., teams) lakh by which each team, with this much `left`, is under the minimum spend."""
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
