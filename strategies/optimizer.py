"""The strongest built-in strategy. Its planner is in `strategies.marginal`."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from simulator.compiled import bound
from simulator.engine.bidder import Bidder, Round, View
from simulator.league.arrays import Flags, Floats
from simulator.league.money import crore
from strategies.agent.limits import final_raises
from strategies.marginal.best_plan import LAYER, LAYERS, record_buys
from strategies.marginal.candidates import Candidates, recall_candidates, shortlist
from strategies.marginal.precompute import OptimizerInputs, OptimizerSettings, precompute
from strategies.marginal.quotas import count_sales
from strategies.marginal.shadow_prices import place_bids, price_lots
from strategies.strategy import Briefing, MakeBidder, Strategy, setting
from strategies.wrappers import PerSeatBidders


@dataclass(frozen=True)
class Optimizer(OptimizerSettings, Strategy):
    """Bids up to the walk-away price, at which the best squad it can still finish is as good with a player as without.

    Money that it keeps counts too, at the brief's price for a win. `boldness` multiplies the walk-away price, and
    `bluff` is how far toward it a final raise goes. `exact` solves the MILP for it at every lot.
    """

    name = "optimizer"
    exact: bool = False
    boldness: float = setting(1.0, 0.6, 1.5)
    bluff: float = setting(0.6, 0.0, 1.0)

    def prepare(self, briefing: Briefing, seats: tuple[int, ...]) -> MakeBidder:
        makers = [partial(OptimizerBidder, self, precompute(briefing, seat, self)) for seat in seats]
        return partial(PerSeatBidders, makers) if len(makers) > 1 else makers[0]


class OptimizerBidder(Bidder):
    """The bidder of one team."""

    def __init__(self, settings: Optimizer, inputs: OptimizerInputs, view: View) -> None:
        super().__init__(view)
        self.settings, self.inputs, self.seat = settings, inputs, int(view.seats[0])
        self.optimizer_state, self.quotas = inputs.optimizer_state.repeat(view.runs), inputs.quotas.repeated(view.runs)
        self.worth = np.zeros(view.runs)
        self.bids, self.raises = np.zeros((2, view.runs, 1), np.float32)
        bidding = self.seat, inputs.caps, float(settings.boldness), settings.cards
        self.place_bids = bound(place_bids, view.terms, view.state, *bidding, self.worth, self.bids)
        self.record_buys = bound(record_buys, view.state, inputs.candidates, self.optimizer_state, inputs.values)
        self.count_sales = bound(count_sales, view.state, self.quotas)
        self.use_candidates(inputs.candidates)

    def use_candidates(self, candidates: Candidates) -> None:
        view, self.candidates, self.optimizer_state["has_plan"] = self.view, candidates, False
        plans, with_lot = np.zeros((view.runs, LAYERS), LAYER), np.zeros(LAYERS, LAYER)
        arrays = self.inputs.strength.tables, self.optimizer_state, plans, with_lot, self.quotas, self.worth
        self.price_lots = bound(price_lots, view.terms, view.state, candidates, *arrays)

    @property
    def shadow_price(self) -> float:
        """The runs that a lakh buys, as the first run stands."""
        own = self.optimizer_state[0]
        rate = self.candidates.rates[own["prices"]["rate_index"]] / own["price_level"]
        return max(float(rate), self.candidates.least_rate)

    def revalue(self, runs: Floats) -> None:
        """Add `runs` (lots,) to each player's value when he is on the block. The alternatives to him keep theirs."""
        self.use_candidates(self.candidates._replace(own_value=self.candidates.own_value + runs))

    def set_opens(self) -> None:
        view, inputs = self.view, self.inputs
        if view.round is Round.RECALL:
            recalled = recall_candidates(inputs.candidates, view.state.owner, inputs.recall_price, view.rounds_left)
            self.use_candidates(recalled)

    def nominations(self) -> Flags:
        view, candidates = self.view, self.candidates
        if view.round is Round.RECALL:
            wanted = np.zeros((view.runs, len(candidates.value) + 1), bool)
            np.put_along_axis(wanted, candidates.ranked.reshape(view.runs, -1), True, axis=1)
            wanted = wanted[:, :-1]
        else:
            wanted = shortlist(self.inputs.briefing.start, candidates.classes, candidates.own_value)[None]
        affordable = view.state.ceiling[:, view.terms.overseas, self.seat] >= view.terms.opening
        return (wanted | self.quotas.nominations(view.state.owner, candidates.own_value)) & affordable

    def limits(self) -> Floats:
        self.price_lots()
        if self.settings.exact:
            from strategies.marginal.exact import exact_limit

            # A player whom the fast mode finds no use for at any price is not worth two solves.
            for run in np.flatnonzero(self.worth).tolist():
                level, estimate = self.optimizer_state["price_level"][run], self.worth[run]
                self.worth[run] = exact_limit(self.inputs, self.candidates, self.view, run, level, estimate)
        if len(self.inputs.lock_reserves.lots):
            terms, state = self.view.terms, self.view.state
            np.minimum(self.worth, self.inputs.lock_reserves.most(terms, state, self.seat, state.lot), out=self.worth)
        self.place_bids()
        return self.bids

    def match_limits(self) -> Floats:
        return self.worth[:, None] * self.settings.cards

    def final_bids(self) -> Floats:
        state, limits = self.view.state, self.worth[:, None].astype(np.float32)
        final_raises(state.offered, state.price, limits, np.float32(self.settings.bluff), self.raises)
        return self.raises

    def avoided_lots(self) -> Flags:
        return np.asarray(self.inputs.caps < self.view.terms.opening)

    def hammer_falls(self) -> None:
        self.record_buys()
        self.count_sales()

    def reasons(self) -> list[str]:
        lot = self.view.state.lot[0]
        value, worth = self.inputs.values[lot], self.worth[0]
        if worth < self.view.terms.opening[lot]:
            return [f"at {value:.0f} runs a season, he is not worth his base price"]
        card = "; it waits to use a card" if self.bids[0, 0] < np.float32(worth) else ""
        return [f"at {value:.0f} runs a season, he is worth up to {crore(worth)}{card}"]
