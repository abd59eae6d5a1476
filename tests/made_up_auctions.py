"""Random auctions, bidders with limits fixed beforehand, and a plain check of the rules that shares no engine code."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from functools import partial

import numpy as np

from simulator.engine.bidder import Bidder, BidderGroup, Round
from simulator.engine.setup import AuctionSetup, StartingState
from simulator.league.auction import Auction, Held, Lot, Team
from simulator.league.players import Player, Role
from simulator.league.rules import Rules

LADDERS = [((0, 5), (100, 10), (200, 20), (500, 25)), ((0, 1),), ((0, 7), (45, 30), (50, 11)), ((0, 100),)]
KEEP_LIMITS = [(), (("total", 3), ("capped", 2), ("uncapped", 1)), (("capped_home", 1), ("overseas", 1), ("home", 2))]


def player(number, overseas=False, capped=False):
    return Player(f"p{number}", f"P{number}", list(Role)[number % 4], bool(overseas), bool(capped))


def auction_of(bases, purses, *, holders=None, cards=0, held=(), abroad=(), capped=(), **rules):
    """Lot n is Pn, in a set of its own. The teams are A, B, C and so on."""
    teams = tuple(Team(chr(65 + seat), purse, cards) for seat, purse in enumerate(purses))
    lots = tuple(
        Lot(n + 1, n, f"S{n}", player(n, n in abroad, n in capped), base, rtm_team=(holders or {}).get(n))
        for n, base in enumerate(bases)
    )
    return Auction("made up", date(2024, 11, 24), 2025, Rules(**{"squad_min": 0, **rules}), teams, lots, tuple(held))


def random_auction(seed):
    rng = np.random.default_rng(seed)

    def one_of(*options):
        return options[rng.integers(len(options))]

    lots, teams, squad_max = one_of(0, 1, 6, 20, 40, 40), one_of(1, 2, 3, 4, 6, 18), one_of(1, 3, 6, 12)
    rules = Rules(
        squad_min=int(rng.integers(squad_max + 1)),
        squad_max=squad_max,
        overseas_max=one_of(0, 1, 2, 8),
        increments_lakh=one_of(*LADDERS),
        right_to_match=one_of("none", "match", "final-raise"),
        called_in_full=one_of(None, 0, lots // 2),
        recall_rounds=one_of(0, 1, 2),
        keep_max=one_of(*KEEP_LIMITS),
    )
    codes = [f"T{seat}" for seat in range(teams)]
    franchises = tuple(Team(code, one_of(0, 35, 150, 600, 2000, 2000), one_of(0, 1, 3)) for code in codes)
    sets = np.sort(rng.integers(5, size=lots)).tolist()
    listed = tuple(
        Lot(n + 1, sets[n], "S", player(n, *rng.random(2) < 0.4), one_of(20, 30, 47, 125), None, one_of(None, *codes))
        for n in range(lots)
    )
    holding_teams = [code for code in codes for _ in range(rng.integers(min(squad_max, 2) + 1))]
    held = tuple(Held(code, player(lots + n, capped=rng.random() < 0.5)) for n, code in enumerate(holding_teams))
    return Auction("random", date(2024, 11, 24), 2025, rules, franchises, listed, held)


@dataclass
class Answers:
    """`limits`, `matches` and `raises` are (runs, lots, teams) lakh; `names` is (rounds, runs, lots, teams).

    A limit rises by `warming` lakh for each round that has opened, so that recalls find buyers.
    """

    limits: np.ndarray
    matches: np.ndarray
    raises: np.ndarray
    names: np.ndarray
    warming: int = 0

    @classmethod
    def fixed(cls, limits, matches=None, raises=None):
        """One run, in which nobody is nominated."""
        tables = [np.array([limits if given is None else given], float) for given in (limits, matches, raises)]
        return cls(*tables, np.zeros((3, *tables[0].shape), bool))

    @classmethod
    def random(cls, auction, runs, seed):
        rng, shape = np.random.default_rng(seed), (runs, len(auction.lots), len(auction.teams))
        limits, matches, raises = rng.integers(0, [[[[most]]] for most in (260, 500, 450)], (3, *shape))
        limits *= rng.random((*shape[:2], 1)) < 0.7
        return cls(limits, matches, raises, rng.random((3, *shape)) < 0.6 / shape[2], warming=15)

    def auction_setup(self, auction, start=None):
        """The odd and the even seats have a bidder group each."""
        seats = range(len(auction.teams))
        bidder_groups = tuple(
            BidderGroup(tuple(seats[first::2]), partial(_Scripted, self)) for first in (0, 1) if seats[first:]
        )
        return AuctionSetup(start or StartingState(auction), bidder_groups)


class _Scripted(Bidder):
    def __init__(self, answers, view):
        super().__init__(view)
        self.answers, self.first_round = answers, view.rounds_left

    def _read(self, table):
        return table[np.arange(self.view.runs), self.view.state.lot][:, self.view.seats]

    def limits(self):
        return self._read(self.answers.limits) + self.answers.warming * (self.first_round - self.view.rounds_left)

    def match_limits(self):
        return self._read(self.answers.matches)

    def final_bids(self):
        return self._read(self.answers.raises)

    def nominations(self):
        assert self.view.round is not Round.FULL
        return self.answers.names[self.view.rounds_left][:, :, self.view.seats].any(axis=2)


def sales_by_run(outcome):
    """For each run, a list of (lot, team, price, matched)."""
    state = outcome.state
    return [[tuple(sale) for sale in rows[:sold].tolist()] for rows, sold in zip(state.ledger, state.sold, strict=True)]


class Books:
    """One run's purses, squads and cards, kept in plain Python."""

    def __init__(self, auction):
        self.auction, self.rules, self.sales = auction, auction.rules, []
        self.purse, self.cards = [t.purse_lakh for t in auction.teams], [t.rtm_cards for t in auction.teams]
        self.squad = [[held.player for held in auction.held if held.team == code] for code in auction.codes]
        self.kept = [list(squad) for squad in self.squad]
        self.unsold = set(range(len(auction.lots)))
        self.lowest = min((lot.base_price_lakh for lot in auction.lots), default=0)

    def has_room(self, team, lot):
        abroad = sum(p.overseas for p in [*self.squad[team], self.auction.lots[lot].player])
        return len(self.squad[team]) < self.rules.squad_max and abroad <= self.rules.overseas_max

    def most(self, team, lot):
        still_needed = max(self.rules.squad_min - len(self.squad[team]) - 1, 0)
        return self.purse[team] - still_needed * self.lowest if self.has_room(team, lot) else 0

    def may_match(self, team, lot):
        def kinds(p):
            home = [] if p.overseas else ["home", "capped_home"] if p.capped else ["home"]
            return ["total", "capped" if p.capped else "uncapped", *(home or ["overseas"])]

        listed, kept = self.auction.lots[lot], Counter(kind for p in self.kept[team] for kind in kinds(p))
        room = all(kept[kind] < most for kind, most in self.rules.keep_max if kind in kinds(listed.player))
        entitled = self.rules.right_to_match != "none" and listed.rtm_team == self.auction.codes[team]
        return entitled and self.cards[team] > 0 and room

    def within_reach(self, team):
        """Whom a team under the minimum could still take, cheapest first."""
        bases = {lot: self.auction.lots[lot].base_price_lakh for lot in sorted(self.unsold)}
        able = [lot for lot, base in bases.items() if base <= self.purse[team] and self.has_room(team, lot)]
        return sorted(able, key=bases.get) if len(self.squad[team]) < self.rules.squad_min else []

    def next_rung(self, price):
        ladder = self.rules.increments_lakh
        start, step = [band for band in ladder if band[0] <= price][-1]
        return min([start + ((price - start) // step + 1) * step, *(later for later, _ in ladder if later > price)])

    def sell(self, lot, team, price, matched):
        self.unsold.remove(lot)
        self.sales.append((lot, team, price, matched))
        self.purse[team] -= price
        self.squad[team].append(self.auction.lots[lot].player)
        if matched:
            self.cards[team] -= 1
            self.kept[team].append(self.auction.lots[lot].player)


def assert_legal(auction, outcome):
    for run, sales in enumerate(sales_by_run(outcome)):
        books = Books(auction)
        for lot, team, price, matched in sales:
            base = auction.lots[lot].base_price_lakh
            assert lot in books.unsold
            assert price == base or (price > base and books.next_rung(price - 1) == price)
            assert price <= books.most(team, lot) or (price == base and lot in books.within_reach(team))
            assert not matched or books.may_match(team, lot)
            books.sell(lot, team, price, matched)
        assert books.purse == outcome.state.purse[run].tolist()
        for team, squad in enumerate(outcome.state.squads[run].tolist()):
            assert [auction.players[index] for index in squad if index >= 0] == books.squad[team]
            assert not books.within_reach(team)
