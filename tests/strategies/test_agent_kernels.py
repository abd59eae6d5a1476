"""The franchise agent's kernels against plain NumPy versions, at every lot of an auction."""

from dataclasses import replace

import numpy as np
import pytest

from simulator.engine.bidder import BidderGroup
from simulator.engine.random_keys import mix_keys
from simulator.engine.room import run_auction
from simulator.engine.setup import AuctionSetup
from simulator.engine.state import TO_COME
from simulator.valuation.needs import requirement_points
from strategies.agent.bidder import Agent
from strategies.agent.limits import MOTIVES, NORMAL
from strategies.market import Market
from strategies.strategy import bidder_groups

SEATS, RUNS = (1, 8), range(2)
# The kernels may take log and exp from tables, which are within 0.2% and 0.4%.
LOG_ERROR, LIMIT_ERROR = 0.003, 0.015


def plain_funds(terms, state, run, seats):
    """Log money, home slots and overseas slots, of the average of these teams."""
    slots = terms.squad_max - state.size[run, seats]
    overseas = np.minimum(slots, terms.overseas_max - state.overseas[run, seats]).mean()
    money = state.ceiling[run, 0, seats].mean() + terms.lowest_base
    return np.log([money, slots.mean() - 0.8 * overseas + 0.5, overseas + 0.5])


def plain_team(board, outlook, terms, state, run, seat):
    """A team's figures from its whole squad, where the kernel adds one player at a time."""
    squad = state.squads[run, seat, : state.size[run, seat]]
    holes = outlook.regulars - np.bincount(outlook.position[squad], outlook.quality[squad], len(outlook.regulars))
    owed = np.maximum(outlook.duties - np.bincount(outlook.duty[squad], minlength=len(outlook.duties)), 0)
    points, slots = requirement_points(board, squad.tolist()), terms.squad_max - len(squad)
    spare = state.purse[run, seat] - (owed.sum() - (owed > 0)) * terms.lowest_base
    return {
        "holes": holes,
        "mean_hole": holes.mean(),
        "points": points / points.mean() - 1,
        "ceiling": state.ceiling[run, :, seat],
        "other_slots": slots - 1,
        "below_minimum": len(squad) < terms.squad_min,
        "owed": owed,
        "spendable": np.where((owed > 0) | (slots > owed.sum()), spare, 0),
    }


def plain_limit(agent, run, index):
    """The limit if the team bids, and how far its log value is above the least at which it does."""
    terms, state, outlook, arrays = agent.view.terms, agent.view.state, agent.outlook, agent.arrays
    seat, lot, stage = SEATS[index], state.lot[run], state.stage[run]
    overseas, position, duty = terms.overseas[lot], outlook.position[lot], outlook.duty[lot]
    team, expected = plain_team(agent.board, outlook, terms, state, run, seat), arrays.expected_funds[stage]
    own, room = plain_funds(terms, state, run, [seat]), plain_funds(terms, state, run, slice(None))
    with np.errstate(over="ignore"):
        key = int(getattr(mix_keys, "py_func", mix_keys)(agent.agent_state.view_keys[run], terms.lot_keys[lot]))
    partners = outlook.partners[lot]
    motives = {
        "need": team["holes"][position] - team["mean_hole"],
        "panic": max(team["holes"][position], 0) * outlook.scarcity[stage, position],
        "points": outlook.skills[lot] @ team["points"],
        "wealth": own[0] - room[0],
        "places": own[1 + overseas] - room[1 + overseas],
        "lift": outlook.partner_lift[lot, (partners >= 0) & (state.owner[run, partners] == seat)].sum(),
        "target": lot in agent.targets[run][index],
        "inflation": room[0] - expected["log_money"],
        "noise": NORMAL[key * int(agent.agent_state.team_keys[index]) % 2**64 // 2**56],
    }
    log_value = arrays.views[lot, key % arrays.views.shape[1]] + arrays.bias[lot, index]
    log_value += sum(arrays.weights[lot, MOTIVES.index(name)] * size for name, size in motives.items())
    reach = arrays.reach + arrays.fill * (room[1 + overseas] - expected["log_slots"][overseas])
    reach += (team["owed"][duty] > 0) * agent.urgency[0] + team["below_minimum"] * agent.urgency[1]
    ceiling = team["ceiling"][overseas]
    paced = max(ceiling - team["other_slots"] * arrays.keep_back[stage], 0.3 * ceiling, 2 * terms.lowest_base)
    limit = min(max(np.exp(log_value), terms.opening[lot]), paced, team["spendable"][duty])
    return limit, log_value + reach - np.log(terms.opening[lot])


class Compared(Agent):
    """Records the kernels' answers beside the plain ones."""

    def __init__(self, board, found, *arguments):
        super().__init__(*arguments)
        self.board, self.found = board, found
        self.targets = [[set() for _ in SEATS] for _ in RUNS]

    def limits(self):
        limits = super().limits()
        for run, index in np.ndindex(limits.shape):
            if self.view.state.lot[run] >= 0:
                self.found["limits"].append((limits[run, index], *plain_limit(self, run, index)))
        return limits

    def hammer_falls(self):
        super().hammer_falls()
        terms, state, kept = self.view.terms, self.view.state, self.agent_state
        for run in np.flatnonzero((state.lot >= 0) & (state.leader >= 0)):
            self.compare_funds(kept.room[run], plain_funds(terms, state, run, slice(None)))
            for index, seat in enumerate(SEATS):
                team = kept.teams[run, index]
                for name, figure in plain_team(self.board, self.outlook, terms, state, run, seat).items():
                    self.found["figures"].append(np.abs(team[name] - figure).max())
                self.compare_funds(team["funds"], plain_funds(terms, state, run, [seat]))
                self.retarget(run, seat, self.targets[run][index])
                flagged = set(np.flatnonzero(kept.targets[:, run, 0] & 1 << index))
                self.found["targets"].append((flagged, set(self.targets[run][index])))

    def compare_funds(self, funds, plain):
        self.found["funds"].append(np.abs([funds["log_money"], *funds["log_slots"]] - plain).max())

    def retarget(self, run, seat, targets):
        state, outlook, lot = self.view.state, self.outlook, self.view.state.lot[run]
        if state.leader[run] != seat and (lot in targets or state.underbidder[run] == seat):
            affordable = outlook.price <= state.ceiling[run, self.view.terms.overseas, seat]
            open_to_it = set(np.flatnonzero(affordable & (state.owner[run] == TO_COME))) - targets
            targets.update([other for other in outlook.fallbacks[lot] if other in open_to_it][:1])


@pytest.fixture(scope="module")
def found(eve):
    found = {"limits": [], "figures": [], "funds": [], "targets": []}
    config = Market().agent_config(eve, SEATS)
    arguments = replace(config, weights={**config.weights, "lift": 5.0, "target": 0.3}).prepare(eve, SEATS).args
    compared = BidderGroup(SEATS, lambda view: Compared(eve.board, found, *arguments, view))
    rivals = bidder_groups(eve, {seat: Market() for seat in range(10) if seat not in SEATS})
    run_auction(AuctionSetup(eve.start, (compared, *rivals)), RUNS, 0)
    return found


def test_limits_match_the_plain_version(found):
    limits, plain, margin = np.array(found["limits"]).T
    bids, stays_out = margin > LIMIT_ERROR, margin < -LIMIT_ERROR
    assert min(bids.sum(), stays_out.sum()) > 50
    assert limits[bids] == pytest.approx(plain[bids], rel=LIMIT_ERROR)
    assert not limits[stays_out].any()


def test_needs_and_funds_after_each_sale_match_those_computed_from_the_whole_squad(found):
    assert max(found["figures"]) < 1e-4
    assert max(found["funds"]) < LOG_ERROR


def test_fallback_targets_match_the_plain_version(found):
    flagged, plain = zip(*found["targets"], strict=True)
    assert len(plain[-1]) > 3
    assert flagged == plain
