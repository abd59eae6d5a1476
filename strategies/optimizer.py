"""Our best bidder."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from simulator.engine.bidder import Bidder, Round, View
from simulator.engine.state import NOBODY
from simulator.league.arrays import Flags, Floats
from simulator.league.money import crore
from simulator.squad.brief import Brief
from simulator.squad.constraints import Constraint, Count, Situation, most_for, standing_orders
from simulator.squad.strength import SideStrength
from simulator.valuation.lift import lift_with
from simulator.valuation.weights import GRADE_RUNS, LIFT_RUNS, grade_points
from strategies.planner.finish import Prospects, enter_buys, price_lots
from strategies.planner.habits import habits_before
from strategies.planner.mind import MONEY, room_at_par
from strategies.planner.orders import Orders
from strategies.planner.overlay import Panel
from strategies.planner.prospects import open_book, prospects_of, recalled, shortlist
from strategies.strategy import Briefing, MakeBidder, Strategy, setting

# More than any player is worth, so that the plan is built around one who is locked.
_LOCK_RUNS = 300


@dataclass(frozen=True)
class Optimizer(Strategy):
    """Bids the price at which the best squad it can still finish with a player is no stronger than without him.

    `rivalry` is what it expects to pay for those to come, against their forecast. `caution` is how far it discounts a
    player who may not be picked. `curse` is the runs that it takes off a player for each halving of the price that
    the room was expected to pay. `bluff` is how far toward its limit it goes with a final raise.
    """

    name = "optimizer"
    grade: bool = True
    lift: bool = True
    fallbacks: bool = True
    learning: bool = True
    cards: bool = True
    exact: bool = False
    rivalry: float = setting(1.2, 0.6, 2.5)
    boldness: float = setting(1.0, 0.6, 1.5)
    caution: float = setting(0.0, 0.0, 1.0)
    curse: float = setting(0.0, 0.0, 15.0)
    bluff: float = setting(0.6, 0.0, 1.0)

    def prepare(self, briefing: Briefing, seats: tuple[int, ...]) -> MakeBidder:
        kind = _Exact if self.exact else _Fast
        return partial(Panel, [partial(kind, self, self.homework(briefing, seat)) for seat in seats])

    def homework(self, briefing: Briefing, seat: int) -> "Homework":
        board, start = briefing.board, briefing.start
        auction, lots, code = board.auction, len(board.auction.lots), board.auction.codes[seat]
        brief, squad = briefing.briefs.get(code, Brief()), start.state.squads[0, seat, : start.state.size[0, seat]]
        strength = SideStrength.of(board, brief, briefing.horizon)
        constraints = brief.constraints(auction, code, strength)

        values = strength.values.copy()
        if "p_picked" in board.players:
            values *= board.column("p_picked") ** self.caution
        values += self.grade * GRADE_RUNS * grade_points(board) + self.lift * LIFT_RUNS * lift_with(
            board.pairs, squad.tolist(), len(values)
        )
        base, sold = start.terms.opening, board.prices.p_sold
        typical = np.exp(np.log(board.prices.quantiles).mean(axis=1))
        # With a card it need only match the winner's bid, not beat his limit.
        carded = self.cards * (start.terms.rtm_team == seat) * (start.state.cards[0, seat] > 0)
        price = np.maximum(
            sold * typical * np.where(carded, min(self.rivalry, 1), self.rivalry) + (1 - sold) * base, base
        )
        caps = np.array([most_for(lot, constraints, int(start.state.purse[0, seat])) for lot in range(lots)], float)
        caps[[lot for lot in brief.exclude if lot < lots]] = 0
        value = np.where(caps >= base, values[:lots] + _LOCK_RUNS * np.isin(np.arange(lots), brief.lock), 0)
        hoped = np.where(caps >= price, value, 0)

        habits = habits_before(auction.date)
        duties = standing_orders(Situation(auction, squad.tolist(), 0, base, caps > 0))[2:]
        return Homework(
            briefing, strength, constraints, values, value, caps,
            forecast=sold * typical + (1 - sold) * base,
            prospects=prospects_of(start, seat, strength, hoped, price, self.fallbacks),
            orders=[*duties, *(row for row in constraints if isinstance(row, Count))],
            par=room_at_par(briefing, *habits.leftovers(auction.rules))[:, MONEY],
            elasticity=self.learning * habits.inflation,
        )  # fmt: skip


@dataclass(frozen=True)
class Homework:
    """One seat's preparation. `values` are (players,) runs; `value` (with its locks), `caps` and `forecast` are (lots,)."""

    briefing: Briefing
    strength: SideStrength
    constraints: list[Constraint]
    values: Floats
    value: Floats
    caps: Floats
    forecast: Floats
    prospects: Prospects
    orders: list[Count]
    par: Floats
    elasticity: float


class _Fast(Bidder):
    def __init__(self, settings: Optimizer, homework: Homework, view: View) -> None:
        super().__init__(view)
        self.settings, self.homework, self.prospects = settings, homework, homework.prospects
        self.team, state = int(view.seats[0]), view.state
        squad = state.squads[0, self.team, : state.size[0, self.team]]
        self.book, self.work = open_book(view.runs, homework.strength, homework.values, squad)
        self.orders = Orders(homework.orders, view)
        self.worth = np.zeros(view.runs)
        self.level = np.ones(view.runs)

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
            wanted = shortlist(self.homework.briefing.start, prospects.classes, self.homework.value)[None]
        affordable = view.state.ceiling[:, view.terms.overseas, self.team] >= view.terms.opening
        return (wanted | self.orders.nominations(self.homework.value)) & affordable

    def limits(self) -> Floats:
        view, homework, lot = self.view, self.homework, self.view.state.lot
        if homework.elasticity and view.round is not Round.RECALL:
            money = np.einsum("rt->r", view.state.ceiling[:, 0]) / view.state.purse.shape[1] + view.terms.lowest_base
            self.level = np.exp(homework.elasticity * (np.log(money) - homework.par[view.state.stage])).clip(0.4, 2.5)
        else:
            self.level[:] = 1
        allowed, bonus = self.orders.verdict()
        self.worth = self.indifference(allowed, homework.value[lot], bonus)
        if self.settings.curse:
            # Winning at a price far under the forecast is news that the room knows something.
            shaded = self.shaded(np.maximum(self.worth, 1))
            again = (self.worth >= view.terms.opening[lot]) & (shaded < homework.value[lot])
            self.worth = np.where(again, self.indifference(again, shaded, bonus), self.worth)
        base = view.terms.opening[lot]
        self.worth = np.minimum(
            np.maximum(self.worth * self.settings.boldness, base * (self.worth >= base)), homework.caps[lot]
        )
        # With a card it lets the others set the price, and bids only so that he does not go unsold.
        waits = self.settings.cards & self.holds_card()
        return np.where(waits, np.minimum(self.worth, base), self.worth)[:, None]

    def indifference(self, asked: Flags, value: Floats, bonus: Floats) -> Floats:
        limits, view = np.empty(self.view.runs), self.view
        tables = self.homework.strength.tables
        price_lots(
            view.terms,
            view.state,
            self.prospects,
            tables,
            self.book,
            self.work,
            asked,
            self.level,
            value,
            bonus,
            limits,
        )
        return limits

    def shaded(self, price: Floats) -> Floats:
        """(runs,) the lot's value, if the room lets him go at this price."""
        lot = self.view.state.lot
        halvings = np.log2(self.homework.forecast[lot] * self.level / np.maximum(price, self.view.terms.opening[lot]))
        return np.asarray(self.homework.value[lot] - self.settings.curse * np.maximum(halvings, 0))

    def holds_card(self) -> Flags:
        terms, state = self.view.terms, self.view.state
        holds = (terms.rtm_team[state.lot] == self.team) & (state.cards[:, self.team] > 0)
        runs = np.flatnonzero(holds)
        holds[runs] = ~(terms.keep_groups[state.lot[runs]] & (state.keep_room[runs, self.team] < 1)).any(axis=1)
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


class _Exact(_Fast):
    """Solves the MILP at each lot of each run, but for those that the fast mode finds not worth a place at any price."""

    def indifference(self, asked: Flags, value: Floats, bonus: Floats) -> Floats:
        from dataclasses import replace

        from simulator.squad.optimiser import walk_away_price

        limits, homework, state = super().indifference(asked, value, bonus), self.homework, self.view.state
        start, prospects = homework.briefing.start, self.prospects
        for run in np.flatnonzero((limits != 0) & (state.lot != NOBODY)):
            lot, group = int(state.lot[run]), run if prospects.recall else prospects.group[state.stage[run]]
            listed = np.isin(np.arange(len(prospects.value)), prospects.ranked[group])
            gone = state.owner[run] >= 0 if prospects.recall else state.owner[run] != NOBODY
            gone[: lot * prospects.last_round] = True
            values = homework.values.copy()
            values[lot] += value[run] - homework.value[lot]
            situation = Situation(
                start.auction,
                state.squads[run, self.team, : state.size[run, self.team]].tolist(),
                int(state.purse[run, self.team]),
                np.maximum(prospects.price * self.level[run], start.terms.opening),
                (listed | (start.terms.opening == start.terms.lowest_base) * (not prospects.last_round)) & ~gone,
            )
            limits[run] = walk_away_price(replace(homework.strength, impact=values), situation, lot)
        return limits
