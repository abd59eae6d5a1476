"""What earlier auctions made of each player. Pay is in the units of its own room, so that inflation drops out."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from simulator.league.auction import Auction
from simulator.league.results import Results
from simulator.valuation.prices.list_features import Features

# The share of its weight that a season's pay keeps a year later.
FADE = 0.65
# The features of one who has never had a contract. His log pay, in units, is about that of the lowest base price.
_NEVER_PAID = {"last_pay": 0.0, "last_fee": 0.0, "peak_pay": 0.0, "contracts": 0.0, "usual_pay": -2.5}


class Salaries:
    """Filled auction by auction, oldest first, and read before each is added."""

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
        for row, (lot, known_as) in enumerate(zip(auction.lots, ids, strict=True)):
            contracts = self._pay.get(known_as or "", [])
            if known_as != lot.player.key:
                contracts = contracts + self._pay.get(lot.player.key, [])
            if contracts:
                seasons, pay = np.array(contracts).T
                weights = FADE ** np.maximum(auction.season - seasons - 1, 0)
                faded = np.sqrt(pay * weights)
                usual = weights @ np.log(pay) / weights.sum()
                found[row] = faded[-1], np.sqrt(pay[-1]), faded.max(), weights.sum(), usual
        return dict(zip(_NEVER_PAID, found.T, strict=True))
