"""The `replay` study: a past auction run from its recorded bids, with its buys judged in hindsight."""

from pathlib import Path

import numpy as np
import pandas as pd

from scenarios.history.buys import buy_tables, curse_verdict
from scenarios.history.hindsight import hindsight, hindsight_runs
from scenarios.history.record import AuctionRecord, open_record
from scenarios.reports.findings import Chart, Findings, TableView
from scenarios.studies.forecast import SalesSink, log_table, sales_table, shortfall
from scenarios.studies.opening import DEFAULT_MODELS, Models, board_notes, board_provenance, open_board
from simulator.engine.outcome import Outcome
from simulator.engine.room import run_auction
from simulator.engine.state import LOT
from simulator.league.auction import Auction
from simulator.league.money import crore
from simulator.squad.season import fields_a_side, no_side_notes, wins
from simulator.squad.strength import SideStrength
from simulator.valuation.board import Board

_TEAM_COLUMNS = ("team", "wins", "hindsight_wins", "players", "overseas", "spent_lakh", "left_lakh")
_SALE_COLUMNS = ("name", "team", "price_lakh", "forecast_p50_lakh", "impact", "surplus_wins", "underbidder", "rtm")
_SALE_KEY = ["name", "team", "price_lakh"]
_PRICE_AND_RANGE = ("price_lakh", "forecast_p10_lakh", "forecast_p90_lakh")
_BUY_COLUMNS = ("name", "team", "price_lakh", "matches", "wins_added", "surplus_wins")
_RETURN_COLUMNS = ("team", "wins_per_crore", "best_buy", "worst_buy", "wins_added")


def replay(
    auction: str | Path, *, sales: SalesSink | None = None, log: bool = False, models: Models = DEFAULT_MODELS
) -> Findings:
    """The recorded bids, run through the room. For a strategy in one of the seats, see `takeover`."""
    record = open_record(auction)
    board, setup = open_board(record.auction, models, classified=False), record.replay()
    outcome = run_auction(setup, range(1), 0)
    if sales:
        sales(iter([sales_table(record.auction, outcome)]))
    sold, teams = _sales(board, record, outcome), real_teams(board, outcome)
    in_hindsight = buy_tables(board, record.results)
    tables = {"teams": teams.sort_values("wins", ascending=False, ignore_index=True), "sales": sold, **in_hindsight}
    tables["dearest"] = dearest = sold.nlargest(25, "price_lakh").reset_index(drop=True)
    if in_hindsight:
        buys = in_hindsight["buys"][[*_SALE_KEY, "wins_added", "surplus_wins"]].drop_duplicates(_SALE_KEY)
        tables["dearest"] = dearest.merge(buys, how="left", on=_SALE_KEY)
    tables["purses"] = _purses(board, sold)
    spent, matched = crore(sold["price_lakh"].sum()), sold["rtm"].sum()
    views = {
        "teams": TableView(
            "What each squad was worth in wins, on the eve and in hindsight; neither is the league table",
            tuple(c for c in _TEAM_COLUMNS if c in teams),
        ),
        "dearest": TableView(
            "The dearest sales, beside the forecast on the eve",
            tuple(c for c in _SALE_COLUMNS if c in tables["dearest"] and (matched or c != "rtm")),
            10,
        ),
    }
    answer = [f"{len(sold)} players sold for {spent}" + (f", {matched} of them by right to match." if matched else ".")]
    if in_hindsight:
        tables["overpaid"] = in_hindsight["buys"].query("surplus_wins < 0")[::-1].reset_index(drop=True)
        views["overpaid"] = TableView(
            "Overpaid in hindsight; surplus is wins beyond what that money bought on average", _BUY_COLUMNS, 8
        )
        views["returns"] = TableView("What the money returned", _RETURN_COLUMNS)
        views["winners_curse"] = TableView("The winner's curse, with 95% intervals")
        best, worst = in_hindsight["buys"].iloc[0], in_hindsight["buys"].iloc[-1]
        answer.append(f"In hindsight the best buy was {_buy(best)}, and the worst {_buy(worst)}.")
        answer.append(curse_verdict(in_hindsight["winners_curse"]))
    if log:
        tables["log"] = log_table(setup, 1, 0)
    return Findings(
        title=f"The {record.auction.name} auction, as it happened",
        answer=answer,
        tables=tables,
        views=views,
        charts=[
            Chart("ranges", "Real prices, and the range forecast on the eve", "dearest", "name", *_PRICE_AND_RANGE),
            Chart("lines", "Purses through the day", "purses", "sale", "purse_lakh", series="team"),
        ],
        wins_of="each squad as it was really bought, against the other real squads; they are estimates, not results",
        notes=[
            *no_side_notes(teams.loc[teams["wins"].isna(), "team"]),
            *_rule_notes(record.auction, teams),
            *record_notes(record),
            *board_notes(board),
        ],
        provenance=board_provenance(board),
    )


def real_teams(board: Board, outcome: Outcome) -> pd.DataFrame:
    """A row for each team at the end of a replay. It has wins in hindsight once the season has been played."""
    auction, state = board.auction, outcome.state
    expected = wins(SideStrength.of(board).runs_at_prices(state.squads[0], state.paid[0]), auction)
    teams = pd.DataFrame({"team": auction.codes, "wins": expected})
    if hindsight(board):
        teams["hindsight_wins"] = wins(hindsight_runs(board, state.squads[0]), auction)
    teams.loc[~fields_a_side(state.size), teams.columns[1:]] = float("nan")
    return teams.assign(
        players=state.size[0],
        overseas=state.overseas[0],
        spent_lakh=auction.purses - state.purse[0],
        left_lakh=state.purse[0],
        shortfall_lakh=shortfall(auction, state.purse[0]).round().astype(int),
    )


def record_notes(record: AuctionRecord) -> list[str]:
    """Notes on the parts of the record that had to be inferred."""
    notes = []
    if record.results.order_inferred:
        notes.append("The order of sale is not on record, and is inferred.")
    if unexplained := len(record.completed.unexplained):
        sales = f"{unexplained} {'sale' if unexplained == 1 else 'sales'}"
        notes.append(f"In {sales} the bids on record do not give the price, and how it was reached is inferred.")
    return notes


def _rule_notes(auction: Auction, teams: pd.DataFrame) -> list[str]:
    spend = [
        f"{team['team']} by {crore(team['shortfall_lakh'])}" for _, team in teams.iterrows() if team["shortfall_lakh"]
    ]
    squad = teams["team"][teams["players"] < auction.rules.squad_min].tolist()
    broken = (("spend", spend), (f"squad of {auction.rules.squad_min}", squad))
    return [f"Ended under the minimum {what}: {', '.join(named)}." for what, named in broken if named]


def _sales(board: Board, record: AuctionRecord, outcome: Outcome) -> pd.DataFrame:
    lots, bids = outcome.sales[:, LOT], record.losing_bids[outcome.sales[:, LOT]]
    table = sales_table(record.auction, outcome).drop(columns="run").astype({"name": str, "team": str, "rtm": bool})
    return table.assign(
        impact=board.column("impact")[lots],
        base_price_lakh=[record.auction.lots[lot].base_price_lakh for lot in lots],
        underbidder=pd.Series(np.array(record.auction.codes)[bids.argmax(axis=1)]).where(bids.max(axis=1) > 0),
        bids_inferred=np.isin(lots, record.completed.unexplained),
        **{f"forecast_p{n}_lakh": board.prices.at(n / 100)[lots] for n in (10, 50, 90)},
    )


def _purses(board: Board, sold: pd.DataFrame) -> pd.DataFrame:
    spent = (
        sold.pivot(columns="team", values="price_lakh").reindex(columns=list(board.auction.codes)).fillna(0).cumsum()
    )
    left = -spent + board.auction.purses
    return left.assign(sale=range(1, len(left) + 1)).melt("sale", var_name="team", value_name="purse_lakh")


def _buy(buy: pd.Series) -> str:
    gave = f"{buy['wins_added']:+z.1f} wins" if buy["matches"] else "no match that season"
    return f"{buy['name']} ({buy['team']}, {crore(buy['price_lakh'])}, {gave})"
