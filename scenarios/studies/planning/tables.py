"""The plan's tables about players and positions. The column `place` holds a playing position."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple

import numpy as np
import pandas as pd

from scenarios.studies.planning.advice import Adviser
from scenarios.studies.planning.room_forecast import RoomForecast
from scenarios.studies.planning.targets import starters_bought
from scenarios.studies.planning.team_context import TeamContext
from scenarios.studies.planning.walk_away import WalkAway
from simulator.league.money import crore
from simulator.squad.shapes import POSITIONS
from simulator.valuation.lift import lift_with
from simulator.valuation.needs import mvp, requirement_points

_NOMINATED, _SCOUTED = 15, 10
# The least chance of ending up ours, or of being sold at all, at which a player is listed.
_MIN_CHANCE_LISTED = 0.03


def price_list(adviser: Adviser, priced: Mapping[int, WalkAway]) -> pd.DataFrame:
    """A row for each of `auction.lots`, in that order. Those that are not `priced` have the quick price."""
    seat, room, lots = adviser.seat, adviser.room, adviser.seat.auction.lots
    forecast = seat.briefing.board.prices
    prices = [priced.get(lot) or adviser.quick(lot) for lot in range(len(lots))]
    locked = np.isin(np.arange(len(lots)), seat.brief.lock)
    unpriced = seat.needs_scouting & ~locked & (seat.most > 0)
    bids = pd.DataFrame(
        [(price.lakh, price.low_lakh, price.high_lakh) for price in prices],
        columns=["walk_away_lakh", "walk_away_low_lakh", "walk_away_high_lakh"],
        dtype="Int64",
    )
    bids.loc[unpriced] = pd.NA
    return pd.DataFrame(
        {
            "list_no": [lot.list_no for lot in lots],
            "name": pd.Series([lot.player.name for lot in lots], dtype=str),
            "place": [str(POSITIONS[index]) for index in seat.strength.positions[: len(lots)]],
            "overseas": seat.strength.overseas[: len(lots)],
            "set": [lot.set_code for lot in lots],
            "base_price_lakh": [lot.base_price_lakh for lot in lots],
            "expected_lakh": adviser.expected,
            "expected_low_lakh": np.rint(forecast.at(0.1)).astype(int),
            "expected_high_lakh": np.rint(forecast.at(0.9)).astype(int),
            "to_win_lakh": adviser.to_win,
            **bids,
            "p_win": np.where(unpriced, np.nan, [room.p_win(lot, price.lakh) for lot, price in enumerate(prices)]),
            "basis": np.select([locked, unpriced], ["locked", "needs scouting"], [price.basis for price in prices]),
            "impact": seat.strength.impact[: len(lots)],
        }
    )


def target_table(adviser: Adviser, lots: list[int], prices: pd.DataFrame, reasons: Mapping[int, str]) -> pd.DataFrame:
    """The targets by position, and within one by expected gain: wins added times the chance of winning him."""
    seat, room = adviser.seat, adviser.room
    rivals = [[f"{one.team} (card)" if one.has_card else one.team for one in room.rivals(lot)] for lot in lots]
    others = [[seat.auction.players[other.lot].name for other in adviser.fallbacks(lot)] for lot in lots]
    table = prices.loc[lots].assign(
        wins_added=[room.wins_over(lot) for lot in lots],
        rivals=pd.Series(rivals, lots, object),
        fallbacks=pd.Series(others, lots, object),
        if_lost=[_if_lost(adviser, lot, prices) for lot in lots],
        why=[reasons[lot] for lot in lots],
        our_card=seat.cards[lots],
    )
    expected_gain = (table["wins_added"] * table["p_win"]).fillna(0) + np.isin(lots, seat.brief.lock)
    table = table.iloc[np.lexsort((-expected_gain, seat.strength.positions[lots]))]
    return table.assign(choice=table.groupby("place").cumcount() + 1)


def _if_lost(adviser: Adviser, lot: int, prices: pd.DataFrame) -> str:
    rows = fallback_table(adviser, [lot], prices)
    others = [f"{name}, up to {crore(lakh)}" for name, lakh in zip(rows["name"], rows["walk_away_lakh"], strict=True)]
    return "; ".join(others) or "Nobody is close among those due later."


def fallback_table(adviser: Adviser, lots: Sequence[int], prices: pd.DataFrame) -> pd.DataFrame:
    """A row for each fallback of each of these lots. His walk-away price is for when the target has been lost."""
    name, due, expected, limit = (prices[column] for column in ("name", "set", "expected_lakh", "walk_away_lakh"))
    rows = [
        (
            *(name[lot], name[other.lot], due[other.lot], other.similarity, other.price_lakh),
            *(max(other.walk_away_lakh, limit[other.lot]), other.wins_lost, expected[lot] - other.price_lakh),
        )
        for lot in lots
        for other in adviser.fallbacks(lot)
    ]
    columns = ["target", "name", "set", "similarity", "expected_lakh", "walk_away_lakh", "wins_lost", "saved_lakh"]
    return pd.DataFrame(rows, columns=columns)


def rival_table(adviser: Adviser, lots: Sequence[int]) -> pd.DataFrame:
    """A row for each likely rival for each of these lots."""
    players = adviser.seat.auction.players
    rows = [(players[lot].name, *astuple(rival)) for lot in lots for rival in adviser.room.rivals(lot)]
    return pd.DataFrame(rows, columns=["name", "team", "p_keenest", "can_pay_lakh", "has_card"])


def place_table(room: RoomForecast) -> pd.DataFrame:
    """A row a position. Its budget is what we spend there on average, cover included."""
    seat = room.seat
    positions, side = seat.strength.positions[: len(seat.most)], seat.side
    bought = (room.end.owner == seat.index) & (seat.state.owner[0] < 0)
    paid = np.where(bought, room.prices, 0)
    spent = np.array([paid[:, positions == index].sum(axis=1) for index in range(len(POSITIONS))])
    starting = dict(zip(side.players, side.positions, strict=True))
    return pd.DataFrame(
        {
            "place": [str(position) for position in POSITIONS],
            "holes": [side.holes.count(position) for position in POSITIONS],
            "budget_lakh": spent.mean(axis=1).astype(int),
            "budget_low_lakh": np.quantile(spent, 0.1, axis=1).astype(int),
            "budget_high_lakh": np.quantile(spent, 0.9, axis=1).astype(int),
            "in_the_side_now": [
                [seat.auction.players[player].name for player, at in starting.items() if at is position]
                for position in POSITIONS
            ],
            "starters_to_buy": starters_bought(room),
            "all_to_buy": np.bincount(positions, bought.mean(axis=0), len(POSITIONS)),
        }
    )


def nomination_table(adviser: Adviser, prices: pd.DataFrame) -> pd.DataFrame:
    """The players who are called only if a team nominates them, and whom we would bid for."""
    seat, room, start = adviser.seat, adviser.room, adviser.seat.briefing.start
    wanted = (prices["walk_away_lakh"].fillna(0).to_numpy() > 0) | (room.p_ours >= _MIN_CHANCE_LISTED)
    wanted &= (seat.most > 0) & (prices["basis"] != "needs scouting").to_numpy()
    wanted[start.to_come[: start.called_in_full]] = False
    lots = np.flatnonzero(wanted)
    lots = lots[np.argsort(-room.p_ours[lots], kind="stable")][: 3 * _NOMINATED]
    table = prices.loc[lots, ["list_no", "name", "place", "overseas", "base_price_lakh", "expected_lakh"]].assign(
        wins_added=[room.wins_over(lot) for lot in lots.tolist()], p_ours=room.p_ours[lots]
    )
    return table.iloc[np.argsort(-(table["wins_added"] * table["p_ours"]).to_numpy(), kind="stable")[:_NOMINATED]]


def scouting_table(adviser: Adviser, prices: pd.DataFrame) -> pd.DataFrame:
    """The players with too little record to price, on whom the room is likely to spend most."""
    seat, room = adviser.seat, adviser.room
    sold, spend = (~np.isnan(room.prices)).mean(axis=0), np.nan_to_num(room.prices).mean(axis=0)
    lots = np.flatnonzero(seat.needs_scouting & (seat.most > 0) & (sold >= _MIN_CHANCE_LISTED))
    lots = lots[np.argsort(-spend[lots], kind="stable")][:_SCOUTED]
    return prices.loc[lots, ["list_no", "name", "place", "base_price_lakh", "expected_lakh"]].assign(p_sold=sold[lots])


def published_measures(seat: TeamContext) -> pd.DataFrame:
    """A row a player: MVP for this squad's needs, grade, and lift with this squad (1 is none)."""
    board, squad = seat.briefing.board, seat.squad.tolist()
    lift = np.exp(lift_with(board.pairs, squad, len(board.players)))
    return pd.DataFrame(
        {"mvp": mvp(board, requirement_points(board, squad)), "grade": board.players["grade"], "lift": lift}
    )
