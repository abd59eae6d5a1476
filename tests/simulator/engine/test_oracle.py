"""The engine against an auctioneer who asks for one bid at a time, and against theory."""

from collections import Counter

import numpy as np
import pytest

from simulator.engine.calling_order import draw_sets
from simulator.engine.random_keys import name_keys, random_bits, run_keys
from simulator.engine.room import run_auction
from simulator.engine.setup import StartingState
from tests.made_up_auctions import Answers, Books, auction_of, random_auction, sales_by_run


class Oracle(Books):
    """Takes from the engine only its luck: the draw, and the numbers that settle ties and the closing order."""

    def __init__(self, auction, answers, run, seed, seen):
        super().__init__(auction)
        self.answers, self.run, self.seen, self.teams = answers, run, seen, range(len(auction.teams))
        self.keys = {purpose: run_keys(seed, purpose, range(run, run + 1)) for purpose in ("draw", "ties", "closing")}

    def hold(self):
        start, rules, lots = StartingState(self.auction), self.rules, self.auction.lots
        drawn = draw_sets(start, start.to_come, start.sets, self.keys["draw"])[0].tolist()
        in_full = {lot.set_no for lot in lots if rules.called_in_full is None or lot.list_no <= rules.called_in_full}
        for lot in drawn:
            if lots[lot].set_no in in_full:
                self.call(lot, 0)
            elif self.answers.names[rules.recall_rounds, self.run, lot].any():
                self.seen["accelerated"] += self.call(lot, 1)
        for recall in range(1, rules.recall_rounds + 1):
            for lot in sorted(self.unsold):
                if self.answers.names[rules.recall_rounds - recall, self.run, lot].any():
                    self.seen["recalled"] += self.call(lot, 1 + recall)
        turn = random_bits(self.keys["closing"], name_keys(self.auction.codes))[0].tolist()
        for team in sorted(self.teams, key=turn.__getitem__, reverse=True):
            while able := self.within_reach(team):
                self.sell(able[0], team, lots[able[0]].base_price_lakh, 0)
                self.seen["made up"] += 1
        return self.sales

    def call(self, lot, round_):
        def answer(table, team, more=0):
            return min(table[self.run, lot, team] + more, self.most(team, lot))

        limits = [answer(self.answers.limits, team, round_ * self.answers.warming) for team in self.teams]
        price, paddles, ask = None, [], self.auction.lots[lot].base_price_lakh
        while len(paddles) != 1 and (up := [team for team in self.teams if limits[team] >= ask]):
            price, paddles, ask = ask, up, self.next_rung(ask)
        if not paddles:
            return False
        luck = random_bits(self.keys["ties"], name_keys([self.auction.lots[lot].player.key]))[0]
        winner = max(paddles, key=random_bits(luck, name_keys(self.auction.codes))[0].__getitem__)
        self.seen["tied"] += len(paddles) > 1
        for holder in self.teams:
            if holder == winner or (most := answer(self.answers.matches, holder)) < price:
                continue
            if not self.may_match(holder, lot):
                entitled = self.auction.lots[lot].rtm_team == self.auction.codes[holder] and self.cards[holder]
                self.seen["keeps too many"] += bool(entitled) and self.rules.right_to_match != "none"
                continue
            if self.rules.right_to_match == "final-raise":
                while self.next_rung(price) <= answer(self.answers.raises, winner):
                    price = self.next_rung(price)
            self.seen[self.rules.right_to_match if most >= price else "declined"] += 1
            if most >= price:
                self.sell(lot, holder, price, 1)
                return True
        self.sell(lot, winner, price, 0)
        return True


def test_the_engine_agrees_with_the_oracle_sale_for_sale():
    seen = Counter()
    for seed in range(200):
        auction = random_auction(seed)
        answers = Answers.random(auction, 3, seed)
        expected = [Oracle(auction, answers, run, seed, seen).hold() for run in range(3)]
        assert sales_by_run(run_auction(answers.auction_setup(auction), range(3), seed)) == expected, seed
    kinds = ("accelerated", "recalled", "made up", "tied", "match", "final-raise", "declined", "keeps too many")
    assert min(seen[kind] for kind in kinds) >= 20, seen


@pytest.mark.parametrize("teams", [2, 5, 10])
def test_the_price_is_the_expected_second_highest_value(teams):
    # Of n values uniform on 0 to V, the second highest averages V (n - 1) / (n + 1); the next lakh adds a half.
    runs, top = 40_000, 1000
    values = np.random.default_rng(teams).uniform(0, top, (runs, 1, teams))
    auction = auction_of([1], [top] * teams, increments_lakh=((0, 1),), recall_rounds=0)
    answers = Answers(values, values, values, np.zeros((1, *values.shape), bool))
    _, buyers, prices, _ = run_auction(answers.auction_setup(auction), range(runs), 0).sales.T
    assert prices.mean() == pytest.approx(top * (teams - 1) / (teams + 1) + 0.5, abs=4 * prices.std() / runs**0.5)
    assert (buyers == values[:, 0].argmax(axis=1)).mean() > 0.99
