"""The backtest of `simulate`: each auction's forecast, made from earlier data only, against its real results."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from scenarios.history.price_scores import forecast_outcomes, price_outcomes, price_scores
from scenarios.history.record import AuctionRecord, open_record
from scenarios.reports.findings import Chart, Findings, TableView
from scenarios.studies.forecast import player_forecast
from scenarios.studies.opening import DEFAULT_MODELS, Models, auctions_provenance, open_board, several
from simulator.engine.batches import Effort, gather
from simulator.engine.bid_log import BidLog
from simulator.engine.outcome import Outcome
from simulator.engine.room import run_auction
from simulator.engine.setup import AuctionSetup
from simulator.engine.state import NOBODY, PRICE
from simulator.engine.tally import Tally
from simulator.league.arrays import Floats
from simulator.league.money import crore
from simulator.records.auctions import completed_names
from simulator.records.past import known_before
from simulator.valuation.board import Board
from simulator.valuation.prices.catalogue import price_model
from simulator.valuation.registry import PRICE_MODELS
from strategies.catalogue import DEFAULT_FIELD, strategy_from
from strategies.strategy import Briefing, Strategy, seat_teams

SIMULATED = "simulate"
BASELINES = ("base-price", "quick-trees")
# Bidders are counted from the bid-by-bid log, which is slow, so in this many runs only.
_LOGGED_RUNS = 3
_SCORES = ("roc_area", "r2_log_price", "mae_lakh", "inside_share", "buyer_share")
_STARS = ("stars", "star_mae_lakh", "star_bias_lakh", "star_inside_share")
_VIEWS = {
    "overall": TableView("Beside the baselines", ("model", *_SCORES)),
    "by_auction": TableView("The simulation, auction by auction", ("auction", *_SCORES)),
    "stars": TableView("Players forecast above 4 crore"),
    "totals": TableView("Totals, simulated and real"),
    "contests": TableView("Contests, simulated and real"),
    "misses": TableView("The worst misses", rows=10),
    "coefficients": TableView("Hedonic coefficients", rows=40),
}
_RANGE = ("price_p50_lakh", "price_p10_lakh", "price_p90_lakh")
_CHARTS = (
    Chart("scatter", "Forecast chance against what happened", "calibration", "p_forecast", "p_real", series="event"),
    Chart(
        "scatter", "Median simulated price against real price", "sales", "price_p50_lakh", "price_lakh", series="kind"
    ),
    Chart("ranges", "The worst misses", "misses", "name", *_RANGE, "price_lakh"),
)
_KEY = (
    "Inside is the share of real prices in the 10-90% range. Buyer is how often the likeliest team bought him. "
    "Bias and error are forecast less real. Bidders are for each lot sold."
)


def backtest_market(
    auctions: str | Sequence[str | Path] = (),
    *,
    field: str | Strategy = DEFAULT_FIELD,
    beside: Sequence[str] = (),
    effort: Effort = Effort(),
    models: Models = DEFAULT_MODELS,
) -> Findings:
    """Scores the simulation, by default on every IPL auction. `beside` names more price models to score."""
    records, bidders = [open_record(name) for name in several(auctions) or completed_names()], strategy_from(field)
    names = [*BASELINES, *(PRICE_MODELS.entries if "all" in beside else beside), models.prices]
    others = {name: price_model(name) for name in names if isinstance(name, str)}
    boards = [open_board(record.auction, models) for record in records]
    setups = [seat_teams(Briefing(board), bidders) for board in boards]
    outcomes, totals, contests, terms = [], [], [], []
    played = gather([(setup, _digest) for setup in setups], effort)
    for record, board, setup, digests in zip(records, boards, setups, played, strict=True):
        auction, tally = record.auction, Tally.join(tally for tally, _ in digests)
        outcomes.append(_simulated(record, board, tally))
        totals.append(_totals(record, tally))
        contests.append(_contests(record, setup, tally, np.concatenate([top for _, top in digests]), effort.seed))
        past = known_before(auction)
        alone = {name: model.forecast(auction, past) for name, model in others.items() if name != models.prices}
        alone = {f"{models.names['prices']} prices": board.prices, **alone}
        outcomes += [forecast_outcomes(auction, record.results, f).assign(model=name) for name, f in alone.items()]
        fitted = {name: model for name, model in others.items() if hasattr(model, "coefficients")}
        terms += [m.coefficients(auction, past).assign(model=name, auction=auction.name) for name, m in fitted.items()]

    lots = pd.concat(outcomes, ignore_index=True)
    scores = pd.concat([_scores(rows).assign(model=name) for name, rows in lots.groupby("model", sort=False)])
    scores = scores[["model", *scores.columns.drop("model")]].reset_index(drop=True)
    ours = lots[lots["model"] == SIMULATED].dropna(axis=1, how="all").drop(columns="model")
    overall = scores[scores["auction"] == scores["auction"].iloc[-1]].reset_index(drop=True)
    by_auction = scores[scores["model"] == SIMULATED].drop(columns=["model", "r2_geometric"]).reset_index(drop=True)
    tables = {
        "scores": scores,
        "overall": overall,
        "by_auction": by_auction,
        "stars": by_auction[["auction", *_STARS]],
        "totals": pd.DataFrame(totals),
        "contests": pd.DataFrame(contests),
        "misses": _misses(ours),
        "calibration": _calibration(ours),
        "sales": ours[ours["sold"]].reset_index(drop=True),
    }
    has_stars = by_auction["stars"].any()
    if terms:
        tables["coefficients"] = pd.concat(terms, ignore_index=True)
    return Findings(
        title="Forecasts of past auctions, each from earlier ones only",
        answer=[_headline(overall.iloc[0])],
        tables=tables,
        views={name: view for name, view in _VIEWS.items() if name in tables and (name != "stars" or has_stars)},
        charts=list(_CHARTS),
        notes=[_KEY],
        provenance={
            **auctions_provenance([record.auction for record in records]),
            **models.names,
            "runs": effort.runs,
            "seed": effort.seed,
        },
    )


def _digest(outcome: Outcome) -> tuple[Tally, Floats]:
    """The tally, and (runs,) the lakh paid for the ten dearest."""
    return Tally.from_outcome(outcome), np.sort(outcome.state.ledger[:, :, PRICE], axis=1)[:, -10:].sum(axis=1)


def _simulated(record: AuctionRecord, board: Board, tally: Tally) -> pd.DataFrame:
    players = player_forecast(board, tally)
    columns = (
        players[name].to_numpy(float) for name in ("p_sold", "price_p10_lakh", "price_p50_lakh", "price_p90_lakh")
    )
    buyer = pd.Series(np.array(record.auction.codes)[record.winner]).where(record.winner != NOBODY)
    outcomes = price_outcomes(record.auction, record.results, *columns)
    return outcomes.assign(model=SIMULATED, team=buyer).join(players[["likely_team", "expected_lakh"]])


def _scores(outcomes: pd.DataFrame) -> pd.DataFrame:
    scores, sales = price_scores(outcomes), outcomes[outcomes["sold"] & outcomes["team"].notna()]
    right = sales["team"] == sales["likely_team"]
    shares = {**right.groupby(sales["auction"]).mean(), **right.groupby(sales["kind"]).mean(), "pooled": right.mean()}
    return scores.assign(buyer_share=scores["auction"].map(shares))


def _totals(record: AuctionRecord, tally: Tally) -> dict[str, object]:
    sold, spent = tally.sold.sum() / tally.runs, tally.per_run(tally.price).sum()
    real_sold, real_spent = (record.winner != NOBODY).sum(), record.price.sum()
    return {
        "auction": record.auction.name,
        "sold": sold,
        "real_sold": real_sold,
        "sold_error_share": sold / real_sold - 1,
        "spent_lakh": spent,
        "real_spent_lakh": real_spent,
        "spent_error_share": spent / real_spent - 1,
    }


def _contests(
    record: AuctionRecord, setup: AuctionSetup, tally: Tally, dearest: Floats, seed: int
) -> dict[str, object]:
    sold, base = record.winner != NOBODY, setup.start.terms.opening
    logs = [BidLog(record.auction) for _ in range(_LOGGED_RUNS)]
    for run, bid_log in enumerate(logs):
        run_auction(setup, range(run, run + 1), seed, bid_log)
    bidders = sum(len({(e.lot, e.team) for e in bid_log.entries if e.event == "bids"}) for bid_log in logs)
    return {
        "auction": record.auction.name,
        "at_base_share": tally.times[tally.price == base[tally.lot]].sum() / max(tally.times.sum(), 1),
        "real_at_base_share": (record.price == base)[sold].mean(),
        "top_ten_lakh": dearest.mean(),
        "real_top_ten_lakh": np.sort(record.price)[-10:].sum(),
        "bidders": bidders / max(sum(e.event == "sold" for bid_log in logs for e in bid_log.entries), 1),
        "real_bidders": 1 + (record.losing_bids[sold] > 0).sum(axis=1).mean() if record.results.bids else np.nan,
    }


def _misses(outcomes: pd.DataFrame) -> pd.DataFrame:
    """Returns the 25 largest errors in expected spend. An unsold player's real price is 0."""
    miss = (outcomes["price_lakh"].fillna(0) - outcomes["p_sold"] * outcomes["price_p50_lakh"]).abs()
    columns = ["auction", "name", "price_lakh", *_RANGE, "p_sold", "expected_lakh"]
    return outcomes.loc[miss.nlargest(25).index, columns].reset_index(drop=True)


def _calibration(outcomes: pd.DataFrame) -> pd.DataFrame:
    tenths = outcomes.groupby((outcomes["p_sold"] * 10).astype(int).clip(upper=9))
    rows = [("he sells", len(lots), lots["p_sold"].mean(), lots["sold"].mean()) for _, lots in tenths]
    sales = outcomes[outcomes["sold"]]
    for level in (10, 50, 90):
        # Many sales are at base price exactly, so only players forecast above it at this level can test the level.
        above = sales[sales[f"price_p{level}_lakh"] > sales["base_price_lakh"]]
        if len(above):
            under = (above["price_lakh"] <= above[f"price_p{level}_lakh"]).mean()
            rows.append(("his price is at most that quantile", len(above), level / 100, under))
    return pd.DataFrame(rows, columns=["event", "lots", "p_forecast", "p_real"])


def _headline(score: pd.Series) -> str:
    return (
        f"Over {score['sold']:,} sales the median simulated price missed by {crore(score['mae_lakh'])} on average, "
        f"{score['inside_share']:.0%} of prices fell in the 10-90% range, and the likeliest team was the buyer "
        f"{score['buyer_share']:.0%} of the time. The ROC area for who sells is {score['roc_area']:.2f}."
    )
