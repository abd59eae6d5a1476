"""Our best bidder."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from simulator.compiled import bound
from simulator.engine.bidder import Bidder, Round, View
from simulator.league.arrays import Flags, Floats
from simulator.league.money import crore
from strategies.planner.book import Prospects, enter_buys
from strategies.planner.finish import price_lots
from strategies.planner.homework import Homework, Judgement, do_homework
from strategies.planner.orders import count_sales
from strategies.planner.overlay import Panel
from strategies.planner.paddle import final_raises, place_bids
from strategies.planner.prospects import recalled, shortlist, workings
from strategies.strategy import Briefing, MakeBidder, Strategy, setting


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
        makers = [partial(_Bidder, self, do_homework(briefing, seat, self)) for seat in seats]
        return partial(Panel, makers) if len(makers) > 1 else makers[0]


# With no guard against the winner's curse, it bids for expected wins just as the board measures them.
AT_FACE_VALUE = Optimizer(caution=0, deference=0, curse=0)


class _Bidder(Bidder):
    def __init__(self, settings: Optimizer, homework: Homework, view: View) -> None:
        super().__init__(view)
        self.settings, self.homework, self.team = settings, homework, int(view.seats[0])
        self.book, self.orders = homework.book.repeated(view.runs), homework.orders.repeated(view.runs)
        self.worth = np.zeros(view.runs)
        self.bids, self.raises = np.zeros((2, view.runs, 1), np.float32)
        manner = self.team, homework.caps, float(settings.boldness), settings.cards
        self.place_bids = bound(place_bids, view.terms, view.state, *manner, self.worth, self.bids)
        self.enter_buys = bound(enter_buys, view.state, homework.prospects, self.book, homework.values)
        self.count_sales = bound(count_sales, view.state, self.orders)
        self.look_to(homework.prospects)

    def look_to(self, prospects: Prospects) -> None:
        view, books = self.view, (self.homework.strength.tables, self.book, workings(), self.orders)
        self.prospects = prospects
        self.price_lots = bound(price_lots, view.terms, view.state, prospects, *books, self.worth)

    def set_opens(self) -> None:
        view, homework = self.view, self.homework
        if view.round is Round.RECALL:
            self.look_to(recalled(homework.prospects, view.state.owner, homework.recall_price, view.rounds_left))

    def nominations(self) -> Flags:
        view, prospects = self.view, self.prospects
        if view.round is Round.RECALL:
            wanted = np.zeros((view.runs, len(prospects.value) + 1), bool)
            np.put_along_axis(wanted, prospects.ranked.reshape(view.runs, -1), True, axis=1)
            wanted = wanted[:, :-1]
        else:
            wanted = shortlist(self.homework.briefing.start, prospects.classes, prospects.own_value)[None]
        affordable = view.state.ceiling[:, view.terms.overseas, self.team] >= view.terms.opening
        return (wanted | self.orders.nominations(view.state.owner, prospects.own_value)) & affordable

    def limits(self) -> Floats:
        self.price_lots()
        if self.settings.exact:
            from strategies.planner.exact import exact_limit

            # A player whom the fast mode finds no use for at any price is not worth two solves.
            for run in np.flatnonzero(self.worth).tolist():
                level, estimate = self.book.level[run], self.worth[run]
                self.worth[run] = exact_limit(self.homework, self.prospects, self.view, run, level, estimate)
        self.place_bids()
        return self.bids

    def match_limits(self) -> Floats:
        return self.worth[:, None] * self.settings.cards

    def final_bids(self) -> Floats:
        return final_raises(self.view.state, self.worth[:, None].astype(np.float32), self.settings.bluff, self.raises)

    def shunned(self) -> Flags:
        return np.asarray(self.homework.caps < self.view.terms.opening)

    def hammer_falls(self) -> None:
        self.enter_buys()
        self.count_sales()

    def reasons(self) -> list[str]:
        lot = self.view.state.lot[0]
        runs, worth = self.homework.values[lot], self.worth[0]
        if worth < self.view.terms.opening[lot]:
            return [f"at {runs:.0f} runs a season, it can finish a better squad without him"]
        card = "; it waits to use a card" if self.bids[0, 0] < np.float32(worth) else ""
        return [f"at {runs:.0f} runs a season, he improves its best squad up to {crore(worth)}{card}"]
