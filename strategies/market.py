"""The default rival: the franchise agent with parameters fitted to real auctions."""

from dataclasses import dataclass

from strategies.agent.bidder import AgentConfig
from strategies.agent.market_params import (
    AFFINITIES,
    MarketParams,
    affinities_of,
    interpolate,
    market_params_for,
    price_level,
    room_views,
)
from strategies.strategy import Briefing, MakeBidder, Strategy

FITTED_MOTIVES = ("need", "panic", "points", "target", "wealth", "places")


@dataclass(frozen=True)
class Market(Strategy):
    """Bids as real franchises have: the room's view and its own, needs, fallbacks, old affinities, pace and panic."""

    name = "market"
    market_params: MarketParams | None = None

    def agent_config(self, briefing: Briefing, seats: tuple[int, ...]) -> AgentConfig:
        board, dear = briefing.board, price_level(briefing.board)
        params = self.market_params or market_params_for(board.auction)
        unspent, unfilled = params.leftovers(board)
        weights = {motive: interpolate(getattr(params, motive), dear) for motive in FITTED_MOTIVES}
        spread, affinities = interpolate(params.spread, dear), affinities_of(board)
        return AgentConfig(
            views=room_views(board, params),
            spread=spread,
            weights={**weights, "inflation": params.inflation},
            biases={
                AFFINITIES[name]: getattr(params, name) * spread[:, None] * affinities[name][:, list(seats)]
                for name in AFFINITIES
            },
            reach=params.reach,
            fill=params.fill,
            thrift=params.thrift,
            unspent=unspent,
            unfilled=unfilled,
            loyalty=params.loyalty,
            chases=True,
        )

    def prepare(self, briefing: Briefing, seats: tuple[int, ...]) -> MakeBidder:
        return self.agent_config(briefing, seats).prepare(briefing, seats)
