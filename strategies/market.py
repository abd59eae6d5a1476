"""The default rival."""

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
    """Bids as real franchises have: the room's view and its own, needs, fallbacks, old ties, pace and panic."""

    name = "market"
    market_params: MarketParams | None = None

    def agent_config(self, briefing: Briefing, seats: tuple[int, ...]) -> AgentConfig:
        board, dear = briefing.board, price_level(briefing.board)
        market_params = self.market_params or market_params_for(board.auction)
        unspent, unfilled = market_params.leftovers(board)
        weights = {motive: interpolate(getattr(market_params, motive), dear) for motive in FITTED_MOTIVES}
        spread, ties = interpolate(market_params.spread, dear), affinities_of(board)
        return AgentConfig(
            views=room_views(board, market_params),
            spread=spread,
            weights={**weights, "inflation": market_params.inflation},
            biases={
                AFFINITIES[name]: getattr(market_params, name) * spread[:, None] * ties[name][:, list(seats)]
                for name in AFFINITIES
            },
            reach=market_params.reach,
            fill=market_params.fill,
            thrift=market_params.thrift,
            unspent=unspent,
            unfilled=unfilled,
            loyalty=market_params.loyalty,
            chases=True,
        )

    def prepare(self, briefing: Briefing, seats: tuple[int, ...]) -> MakeBidder:
        return self.agent_config(briefing, seats).prepare(briefing, seats)
