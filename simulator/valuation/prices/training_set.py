"""Every lot of every earlier auction, as it looked on its own eve, beside what became of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from simulator.league.auction import Auction, Lot, Team
from simulator.league.players import Player, Role
from simulator.league.results import Results, Sale
from simulator.league.rules import Rules
from simulator.records.cache import cached
from simulator.records.past import Past
from simulator.valuation.prices import list_features
from simulator.valuation.prices.form_features import FormFeatures
from simulator.valuation.prices.market_size import MarketSize, market_size_of
from simulator.valuation.prices.salaries import Salaries

# The early sales come without purses or squads, so each room is sized from what it bought, as eight sides of 25.
_EARLY_PLACES = 200
# Only the last few seasons of early sales are learned from; all of them count as a player's earlier pay.
_EARLY_SEASONS = 4


@dataclass(frozen=True)
class PriceTrainingSet:
    """`features` and `outcomes` have a row a lot; `rooms` has one for each auction with a list.

    outcomes: season, listed (false for the early sales, which show no unsold player), sold, and `base` and `price`
    in units of the room (NaN where unknown or unsold).
    rooms: season, openness, and the shares `left` of the budgets, `filled` of the places and `filled_overseas`.
    """

    key: str
    features: pd.DataFrame
    outcomes: pd.DataFrame
    rooms: pd.DataFrame
    salaries: Salaries


def lot_features(
    auction: Auction, room: MarketSize, form: FormFeatures, salaries: Salaries, listed: bool = True
) -> pd.DataFrame:
    """A row a lot, of all that is known on the eve."""
    ids = [lot.player.cricsheet_id for lot in auction.lots]
    found = form.features(ids, auction.date)
    found |= salaries.features(auction, [id_ if seen else None for id_, seen in zip(ids, found["played"], strict=True)])
    found |= list_features.terms(auction, room)
    mini, overseas = 1 - room.openness, found["overseas"]
    found |= {
        "mini_overseas": mini * overseas,
        "mini_ipl": mini * found["ipl_matches"],
        "mini_intl": mini * found["intl_matches"],
        "home_intl": (1 - overseas) * found["intl_matches"],
        "overseas_ipl": overseas * found["ipl_worth"],
        "home_minor": (1 - overseas) * found["minor_worth"],
    }
    if listed:
        found |= list_features.particulars(auction) | list_features.order(auction, room)
        found |= {"mini_previous": mini * found["previous_team"], "shortage": list_features.shortage(auction, room)}
        # One with no record who is listed early has impressed at trials.
        found["unknown_early"] = (found["played"] - 1) * found["place"]
    return pd.DataFrame(found)


def _early_auctions(sales: pd.DataFrame) -> Iterator[tuple[Auction, Results, MarketSize]]:
    """Each season's sales as a list on which everyone sold, in that season's currency."""
    for season, rows in sales.groupby("season"):
        year, lots, sold = int(str(season)), [], []
        for number, row in enumerate(rows.astype(object).where(rows.notna(), None).to_dict("records")):
            key = row["cricsheet_id"] or f"{year}-{number}"
            role, overseas = Role(row["role"] or Role.ALLROUNDER), row["country"] != "India"
            player = Player(key, row["name"], role, overseas, cricsheet_id=row["cricsheet_id"])
            lots.append(Lot(number, 1, "", player, int(row["base_price"] or 0)))
            sold.append(Sale(key, "", int(row["price"])))
        spent = float(rows["price"].sum())
        # No sale was before New Year's Day, so nothing later than its auction is seen.
        auction = Auction(str(year), date(year, 1, 1), year, Rules(), (Team("", int(spent)),), tuple(lots))
        openness = min(len(lots) / _EARLY_PLACES, 0.9)
        room = MarketSize(spent, spent, spent, places=len(lots), overseas_places=0, openness=openness)
        yield auction, Results(tuple(sold)), room


def _gather(past: Past) -> PriceTrainingSet:
    form, salaries = FormFeatures(past), Salaries()
    features, outcomes, rooms = [], [], []
    early = list(_early_auctions(past.early_sales))
    for auction, results, room in early[:-_EARLY_SEASONS]:
        salaries.add(auction, results, room.unit)
    taught = [(*entry, False) for entry in early[-_EARLY_SEASONS:]]
    taught += [(auction, results, market_size_of(auction), True) for auction, results in past.auctions]
    for auction, results, room, listed in taught:
        paid = {sale.player: sale.price_lakh for sale in results.sales}
        price = np.array([paid.get(lot.player.key, np.nan) for lot in auction.lots])
        base, sold = auction.base_prices.astype(float), np.isfinite(price)
        seen = lot_features(auction, room, form, salaries, listed)
        if not listed:
            seen.loc[base == 0, ["base", "base_top"]] = np.nan
            seen["base_step"] = seen["base"] - seen["base"].min()
        features.append(seen)
        money = {"base": np.where(base > 0, base, np.nan) / room.unit, "price": price / room.unit}
        outcomes.append(pd.DataFrame({"season": auction.season, "listed": listed, "sold": sold, **money}))
        salaries.add(auction, results, room.unit)
        if listed:
            overseas = seen["overseas"].to_numpy() @ sold / room.overseas_places
            left = (room.purse_lakh - price[sold].sum()) / room.budget_lakh
            rooms.append((auction.season, room.openness, left, sold.sum() / room.places, overseas))
    return PriceTrainingSet(
        past.key,
        pd.concat(features or [pd.DataFrame()], ignore_index=True),
        pd.concat(outcomes or [pd.DataFrame()], ignore_index=True),
        pd.DataFrame(rooms, columns=["season", "openness", "left", "filled", "filled_overseas"], dtype=np.float64),
        salaries,
    )


def price_training_set(past: Past) -> PriceTrainingSet:
    """The earlier auctions are men's, so their players are read from the men's record whoever is to be priced."""
    return cached(("price lessons", past.mens.key), lambda: _gather(past.mens))
