"""The price models' training set: every lot of every earlier auction, with its features at the time and its outcome."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np
import pandas as pd

from simulator.league.auction import Auction, Lot, Team
from simulator.league.leagues import IPL
from simulator.league.players import Player, Role
from simulator.league.results import Results, Sale
from simulator.league.rules import Rules
from simulator.records.cache import cached
from simulator.records.past import Past
from simulator.valuation.prices import list_features
from simulator.valuation.prices.form_features import FormFeatures
from simulator.valuation.prices.list_features import Features
from simulator.valuation.prices.market_size import MarketSize, market_size_of

# The share of its weight that a season's pay keeps a year later.
YEARLY_DECAY = 0.65
# The features of one who has never had a contract. His log pay, in units, is about that of the lowest base price.
_NEVER_PAID = {"last_pay": 0.0, "last_fee": 0.0, "peak_pay": 0.0, "contracts": 0.0, "usual_pay": -2.5}


class Salaries:
    """Players' earlier pay, in market units so that inflation cancels. Auctions are added oldest first."""

    def __init__(self) -> None:
        self._pay: dict[str, list[tuple[int, float]]] = defaultdict(list)

    def add(self, auction: Auction, results: Results, unit: float) -> None:
        paid = [(sale.player, sale.price_lakh) for sale in results.sales]
        for key, lakh in paid + [(held.player.key, held.fee_lakh) for held in auction.held]:
            if lakh > 0:
                self._pay[key].append((auction.season, lakh / unit))

    def features(self, auction: Auction, ids: Sequence[str | None]) -> Features:
        """(lots,) each. Sales from before the lists are filed under `ids`, which only those who have played carry."""
        found = np.tile(list(_NEVER_PAID.values()), (len(auction.lots), 1))
        unit = market_size_of(auction).unit
        for row, (lot, known_as) in enumerate(zip(auction.lots, ids, strict=True)):
            contracts = self._pay.get(known_as or "", [])
            if known_as != lot.player.key:
                contracts = contracts + self._pay.get(lot.player.key, [])
            if lot.last_fee_lakh and not (contracts and contracts[-1][0] >= auction.season - 1):
                contracts = [*contracts, (auction.season - 1, lot.last_fee_lakh / unit)]
            if contracts:
                seasons, pay = np.array(contracts).T
                weights = YEARLY_DECAY ** np.maximum(auction.season - seasons - 1, 0)
                decayed = np.sqrt(pay * weights)
                usual = weights @ np.log(pay) / weights.sum()
                found[row] = decayed[-1], np.sqrt(pay[-1]), decayed.max(), weights.sum(), usual
        return dict(zip(_NEVER_PAID, found.T, strict=True))


# The early sales have no purses or squads, so each market is sized from what it bought, out of eight squads of 25.
_EARLY_SLOTS = 200
# Only the last few seasons of early sales are learned from; all of them count as a player's earlier pay.
_EARLY_SEASONS = 4


@dataclass(frozen=True)
class PriceTrainingSet:
    """`features` and `outcomes` have a row a lot; `markets` has one for each auction with a list.

    outcomes: season, listed (false for the early sales, which show no unsold player), sold, and `base` and `price`
    in market units (NaN where unknown or unsold).
    markets: season, openness, and the shares `left` of the budgets, `filled` of the slots and `filled_overseas`.
    """

    key: str
    features: pd.DataFrame
    outcomes: pd.DataFrame
    markets: pd.DataFrame
    salaries: Salaries


def lot_ids(auction: Auction) -> list[str | None]:
    return auction.cricsheet_ids[: len(auction.lots)]


def lot_features(
    auction: Auction, market: MarketSize, form: Features, salaries: Salaries, listed: bool = True
) -> pd.DataFrame:
    """Returns a row for each lot: its `form`, and all else known before the auction. Early sales are not `listed`."""
    ids = [id_ if played else None for id_, played in zip(lot_ids(auction), form["played"], strict=True)]
    columns = form | salaries.features(auction, ids)
    columns |= list_features.basics(auction, market)
    mini, overseas = 1 - market.openness, columns["overseas"]
    columns |= {
        "mini_overseas": mini * overseas,
        "mini_ipl": mini * columns["ipl_matches"],
        "mini_intl": mini * columns["intl_matches"],
        "home_intl": (1 - overseas) * columns["intl_matches"],
        "overseas_ipl": overseas * columns["ipl_worth"],
        "home_minor": (1 - overseas) * columns["minor_worth"],
    }
    if listed:
        columns |= list_features.details(auction) | list_features.order(auction, market)
        columns |= {
            "mini_previous": mini * columns["previous_team"],
            "shortage": list_features.shortage(auction, market),
        }
        # One with no record who is listed early has impressed at trials.
        columns["unknown_early"] = (columns["played"] - 1) * columns["list_rank"]
    return pd.DataFrame(columns)


def early_auctions(sales: pd.DataFrame) -> Iterator[tuple[Auction, Results, MarketSize]]:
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
        openness = min(len(lots) / _EARLY_SLOTS, 0.9)
        market = MarketSize(spent, spent, spent, slots=len(lots), overseas_slots=0, openness=openness)
        yield auction, Results(tuple(sold)), market


def _build(past: Past) -> PriceTrainingSet:
    form, salaries = FormFeatures(past), Salaries()
    features, outcomes, markets = [], [], []
    early = list(early_auctions(past.early_sales))
    for auction, results, market in early[:-_EARLY_SEASONS]:
        salaries.add(auction, results, market.unit)
    training = [(*entry, False) for entry in early[-_EARLY_SEASONS:]]
    training += [(auction, results, market_size_of(auction), True) for auction, results in past.auctions]
    for auction, results, market, listed in training:
        paid = {sale.player: sale.price_lakh for sale in results.sales}
        price = np.array([paid.get(lot.player.key, np.nan) for lot in auction.lots])
        base, sold = auction.base_prices.astype(float), np.isfinite(price)
        lots = lot_features(auction, market, form.features(lot_ids(auction), auction.date), salaries, listed)
        if not listed:
            lots.loc[base == 0, ["base", "base_top"]] = np.nan
            lots["base_step"] = lots["base"] - lots["base"].min()
        features.append(lots)
        money = {"base": np.where(base > 0, base, np.nan) / market.unit, "price": price / market.unit}
        outcomes.append(pd.DataFrame({"season": auction.season, "listed": listed, "sold": sold, **money}))
        salaries.add(auction, results, market.unit)
        if listed:
            overseas = lots["overseas"].to_numpy() @ sold / market.overseas_slots
            left = (market.purse_lakh - price[sold].sum()) / market.budget_lakh
            markets.append((auction.season, market.openness, left, sold.sum() / market.slots, overseas))
    return PriceTrainingSet(
        past.key,
        pd.concat(features or [pd.DataFrame()], ignore_index=True),
        pd.concat(outcomes or [pd.DataFrame()], ignore_index=True),
        pd.DataFrame(markets, columns=["season", "openness", "left", "filled", "filled_overseas"], dtype=np.float64),
        salaries,
    )


def price_training_set(past: Past) -> PriceTrainingSet:
    """The IPL's earlier auctions, and another league's own as well. Players' earlier pay is from their own league."""
    ipl = cached(("price training set", past.mens.key), lambda: _build(past.mens))
    if past.league is IPL:
        return ipl
    if not past.auctions:
        return replace(ipl, salaries=Salaries())
    own = cached(("price training set", past.key), lambda: _build(past))
    tables = ("features", "outcomes", "markets")
    return replace(own, **{n: pd.concat([getattr(ipl, n), getattr(own, n)], ignore_index=True) for n in tables})
