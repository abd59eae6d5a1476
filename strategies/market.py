"""The default rival."""

from dataclasses import dataclass

from strategies.planner.agent import Character
from strategies.planner.habits import Habits, between, dearness, habits_for, room_views
from strategies.planner.ties import TIES, ties_of
from strategies.strategy import Briefing, MakeBidder, Strategy

FITTED_MOTIVES = ("need", "panic", "points", "target", "wealth", "places")


@dataclass(frozen=True)
class Market(Strategy):
    """Bids as real franchises have: the room's view and its own, needs, fallbacks, old ties, pace and panic."""

    name = "market"
    habits: Habits | None = None

    def character(self, briefing: Briefing, seats: tuple[int, ...]) -> Character:
        board, dear = briefing.board, dearness(briefing.board)
        habits = self.habits or habits_for(board.auction)
        unspent, unfilled = habits.leftovers(board)
        weights = {motive: between(getattr(habits, motive), dear) for motive in FITTED_MOTIVES}
        spread, ties = between(habits.spread, dear), ties_of(board)
        return Character(
            views=room_views(board, habits),
            spread=spread,
            weights={**weights, "inflation": habits.inflation},
            tastes={TIES[name]: getattr(habits, name) * spread[:, None] * ties[name][:, list(seats)] for name in TIES},
            reach=habits.reach,
            fill=habits.fill,
            thrift=habits.thrift,
            unspent=unspent,
            unfilled=unfilled,
            loyalty=habits.loyalty,
            chases=True,
        )

    def prepare(self, briefing: Briefing, seats: tuple[int, ...]) -> MakeBidder:
        return self.character(briefing, seats).prepare(briefing, seats)
