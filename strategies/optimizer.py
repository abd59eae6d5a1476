"""Our best bidder."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from simulator.engine.bidder import Bidder, Round, View
from simulator.engine.state import State, matchable, read_only
from simulator.league.arrays import Flags, Floats
from simulator.league.money import crore
from strategies.planner.finish import enter_buys, price_lots
from strategies.planner.homework import Homework, Judgement, do_homework
from strategies.planner.orders import Orders
from strategies.planner.overlay import Panel
from strategies.planner.prospects import open_book, recalled, shortlist
from strategies.strategy import Briefing, MakeBidder, Strategy, setting

# However the day has gone, prices still to come are expected within these multiples of their forecast.
_LEVELS = (0.4, 2.5)
# Plans made before the prices of a lakh and a place count as settled.
_SETTLING = 20


@dataclass(frozen=True)
class Optimizer(Judgement, Strategy):
    """Bids the price at which the best squad it can still finish with a player is no stronger than without him.

    `boldness` multiplies that price, and `bluff` is how far toward it a final raise goes. `exact` solves the MILP
    for it at every lot. The other settings are those of `Judgement`.
    """

    name = "optimizer"
    exact: bool = False
    boldness: float = setting(1.0, 0.6, 1.5)
    bluff: float = setting(0.6, 0.0, 1.0)

    def prepare(self, briefing: Briefing, seats: tuple[int, ...]) -> MakeBidder:
        return partial(Panel, [partial(_Bidder, self, do_homework(briefing, seat, self)) for seat in seats])


# With no guard against the winner's curse, it bids for expected wins just as the board measures them.
AT_FACE_VALUE = Optimizer(caution=0, deference=0, curse=0)


class _Bidder(Bidder):
    def __init__(self, settings: Optimizer, homework: Homework, view: View) -> None:
        super().__init__(view)
        self.settings, self.homework, self.prospects = settings, homework, homework.prospects
        self.team, state = int(view.seats[0]), view.state
        squad = state.squads[0, self.team, : state.size[0, self.team]]
        self.book, self.work = open_book(view.runs, homework.strength, homework.values, squad)
        self.orders = Orders(homework.orders, view)
        self.worth = np.zeros(view.runs)
        self.level = np.ones(view.runs)
        self.settle_prices()

    def settle_prices(self) -> None:
        """Every run starts alike, so one is planned over and over, and all take the mean of its later prices."""
        view, book, seen = self.view, self.book, []
        # Any lot that it can afford will do to ask about; the last of them matters least to the plan.
        affordable = view.terms.opening <= view.state.ceiling[0, view.terms.overseas, self.team]
        state = read_only(view.state._replace(lot=np.flatnonzero(affordable)[-1:].astype(np.int32)))
        self.read_the_room()
        for _ in range(2 * _SETTLING * len(state.lot)):
            book.reviewed[0] = -1
            self.price_lots(state, np.ones(1, bool), np.zeros(1))
            seen.append([book.rate[0], *book.place[0]])
        if seen:
            rate, *places = np.mean(seen[_SETTLING:], axis=0)
            book.rate[:], book.place[:], book.reviewed[:] = round(rate), places, -1

    def read_the_room(self) -> None:
        """Prices to come rise and fall with the money that is left for them."""
        view, homework, state = self.view, self.homework, self.view.state
        money = np.einsum("rt->r", state.ceiling[:, 0]) / state.purse.shape[1] + view.terms.lowest_base
        elasticity = homework.elasticity * (view.round is not Round.RECALL)
        self.level = np.exp(elasticity * (np.log(np.maximum(money, 1)) - homework.par[state.stage])).clip(*_LEVELS)

    def price_lots(self, state: State, asked: Flags, bonus: Floats) -> Floats:
        worth, books = np.empty(len(asked)), (self.prospects, self.homework.strength.tables, self.book, self.work)
        price_lots(self.view.terms, state, *books, asked, self.level, bonus, worth)
        return worth

    def set_opens(self) -> None:
        view = self.view
        if view.round is Round.RECALL:
            price = view.terms.opening * max(self.settings.rivalry, 1)
            self.prospects = recalled(self.homework.prospects, view.state.owner, price, not view.rounds_left)

    def nominations(self) -> Flags:
        view, prospects = self.view, self.prospects
        if view.round is Round.RECALL:
            wanted = np.zeros((view.runs, len(prospects.value) + 1), bool)
            np.put_along_axis(wanted, prospects.ranked.reshape(view.runs, -1), True, axis=1)
            wanted = wanted[:, :-1]
        else:
            wanted = shortlist(self.homework.briefing.start, prospects.classes, prospects.own_value)[None]
        affordable = view.state.ceiling[:, view.terms.overseas, self.team] >= view.terms.opening
        return (wanted | self.orders.nominations(prospects.own_value)) & affordable

    def limits(self) -> Floats:
        view, homework, state, settings = self.view, self.homework, self.view.state, self.settings
        self.read_the_room()
        worth = self.price_lots(state, *self.orders.verdict())
        if settings.exact:
            from strategies.planner.exact import exact_limit

            # A player whom the fast mode finds no use for at any price is not worth two solves.
            for run in np.flatnonzero(worth).tolist():
                worth[run] = exact_limit(homework, self.prospects, view, run, self.level[run], worth[run])
        base = view.terms.opening[state.lot]
        self.worth = np.minimum(np.maximum(worth * settings.boldness, base * (worth >= base)), homework.caps[state.lot])
        # With a card it lets the others set the price, and bids only so that he does not go unsold.
        limits: Floats = np.where(settings.cards & self.holds_card(), np.minimum(self.worth, base), self.worth)
        return limits[:, None]

    def holds_card(self) -> Flags:
        terms, state = self.view.terms, self.view.state
        holds = terms.rtm_team[state.lot] == self.team
        runs = np.flatnonzero(holds)
        holds[runs] = matchable(terms, state, runs, state.lot[runs])
        return np.asarray(holds)

    def match_limits(self) -> Floats:
        return self.worth[:, None] * self.settings.cards

    def final_bids(self) -> Floats:
        price = self.view.state.price
        return np.asarray(price + self.settings.bluff * (self.worth - price))[:, None]

    def shunned(self) -> Flags:
        return np.asarray(self.homework.caps < self.view.terms.opening)

    def hammer_falls(self) -> None:
        state = self.view.state
        enter_buys(state, self.prospects, self.book, self.homework.values[state.lot])
        self.orders.hammer_falls()

    def reasons(self) -> list[str]:
        lot = self.view.state.lot[0]
        runs, worth = self.homework.values[lot], self.worth[0]
        if worth < self.view.terms.opening[lot]:
            return [f"at {runs:.0f} runs a season, it can finish a better squad without him"]
        card = "; it waits to use a card" if self.settings.cards and self.holds_card()[0] else ""
        return [f"at {runs:.0f} runs a season, he improves its best squad up to {crore(worth)}{card}"]
