"""The parameters of the `market` bidder, fitted by `scenarios.history.fitting`, and the views and biases they give."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from functools import cache, lru_cache
from math import comb
from pathlib import Path
from statistics import NormalDist
from typing import Any

import numpy as np

from simulator.league.arrays import Flags, Floats
from simulator.league.auction import Auction
from simulator.league.players import Position, Role
from simulator.valuation.board import Board
from simulator.valuation.interfaces import PRICE_LEVELS
from strategies.agent.limits import NORMAL

FITTED = Path(__file__).with_name("market_params.json")
# A value for the cheapest players and one for the dearest. Others are interpolated by `price_level`.
Pair = tuple[float, float]
# `contest` and `threshold` are stated for a room of this many teams.
_TEAMS = 10
# Each role's share of the squads' pay: the mean after the auctions of 2018 to 2024. Keepers' was always 0.15 to 0.17.
_PAY_SHARES = {Role.BATTER: 0.223, Role.KEEPER: 0.160, Role.ALLROUNDER: 0.335, Role.BOWLER: 0.282}
# A list further than this from those shares, in the logarithm, more likely names its roles in another way.
_MAX_SCARCITY = 0.5
# No auction to 2024 left more money unspent than 0.36 of what it spent, so a forecast of more is capped.
_MOST_SLACK = 0.4
# What draws one team to a player more than its rivals. Each is a field of `MarketParams`, with the log's phrases for
# when it raises a limit and when it lowers one.
AFFINITIES = {
    "former": ("its former player", ""),
    "released": ("", "it has just let him go"),
    "vacancy": ("it kept few of his kind", "it kept several of his kind"),
}


@dataclass(frozen=True)
class MarketParams:
    """How real franchises bid. The defaults are the priors of the fit, and serve for an auction with none before it."""

    # Fitted to each team's last bids: the standard deviation of a team's noise, and the weights of its motives.
    spread: Pair = (0.5, 0.4)
    need: Pair = (0.1, 0.1)
    panic: Pair = (0.1, 0.1)
    points: Pair = (0.1, 0.1)
    target: Pair = (0.1, 0.1)
    wealth: Pair = (0.2, 0.4)
    places: Pair = (0.2, 0.0)
    # Fitted to the same bids: the size of each of AFFINITIES, in spreads.
    former: float = 0.5
    released: float = 0.0
    vacancy: float = 0.0

    # The rest are fitted by matching simulated auctions to real ones. The second-highest limit sets a price, so the
    # room's view of a contested player lies this many spreads under his forecast price.
    contest: float = 0.8
    # A player is on the edge of selling when the view lies this many spreads under the lowest value that draws a bid.
    threshold: float = 1.5
    # The teams' noise widens the range of a price, so the room's view keeps only this share of the forecast's range.
    width: float = 0.8
    # More teams can afford a player at a mega auction, so there the log view is this much lower.
    restraint: float = 0.1
    # Elasticity of a contested price to scarcity in the player's role. At 1, a role's total pay ignores its supply.
    scarcity: float = 0.5
    # How far the view of a player who sells at base price can rise from the edge of selling toward a contest.
    lukewarm: float = 0.5
    # See `AgentConfig`, where `inflation` is the weight of that motive.
    reach: float = 1.2
    fill: float = 0.8
    inflation: float = 0.7
    thrift: float = 0.25
    loyalty: float = 1.3
    # This much of the forecast's unspent money is left with teams whose squads fill. The room holds the rest back.
    stranded_mega: float = 0.0
    stranded_mini: float = 0.1
    # Slots left open at the end, as a share of those filled.
    unfilled_mega: float = 0.08
    unfilled_mini: float = 0.05

    def leftovers(self, board: Board) -> Pair:
        """The money and the slots that a room expects to have left, as shares of those that it uses."""
        mega = board.auction.rules.mega
        unspent = min(board.slack, _MOST_SLACK) - (self.stranded_mega if mega else self.stranded_mini)
        return max(unspent, 0.0), self.unfilled_mega if mega else self.unfilled_mini

    def numbers(self, names: Iterable[str]) -> Floats:
        """The named parameters as one vector, for a fit."""
        return np.hstack([getattr(self, name) for name in names])

    def with_numbers(self, names: Iterable[str], numbers: Floats) -> MarketParams:
        """A copy with the named parameters taken from a vector: the inverse of `numbers`."""
        each = iter(numbers.tolist())
        paired = {name: isinstance(getattr(self, name), tuple) for name in names}
        found: dict[str, Any] = {name: (next(each), next(each)) if two else next(each) for name, two in paired.items()}
        return replace(self, **found)


@cache
def market_params_before(day: date) -> MarketParams:
    """The latest set that was fitted on auctions before this day."""
    sets = [found for last, found in sorted(json.loads(FITTED.read_text()).items()) if date.fromisoformat(last) < day]
    return MarketParams().with_numbers(sets[-1], np.hstack(list(sets[-1].values()))) if sets else MarketParams()


def market_params_for(auction: Auction) -> MarketParams:
    """The latest set that was fitted on earlier seasons' auctions, whatever date this one is given."""
    # The auctions for a season are held from the July before it.
    return market_params_before(min(auction.date, date(auction.season - 1, 7, 1)))


def price_level(board: Board) -> Floats:
    """(lots,) 0 for a player expected to cost an eighth of the average sale, up to 1 for eight times it."""
    return np.asarray(np.clip(0.5 + np.log2(board.prices.mean / board.prices.average_sale) / 6, 0, 1))


def role_scarcity(board: Board) -> Floats:
    """(lots,) log: his role's usual share of pay over its share here, held and listed. It is 0 for the average lakh."""
    auction, spend = board.auction, board.prices.p_sold * board.prices.mean + 1e-9
    roles = np.array([list(_PAY_SHARES).index(player.role) for player in auction.players], int)
    pay = np.bincount(roles, np.append(spend, [held.fee_lakh for held in auction.held]))
    listed = roles[: len(spend)]
    short = np.log(np.take(list(_PAY_SHARES.values()), listed) * pay.sum() / pay[listed])
    short = short.clip(-_MAX_SCARCITY, _MAX_SCARCITY)
    return np.asarray(short - short @ spend / max(spend.sum(), 1e-9))


def expected_order_statistic(rank: int, teams: int) -> float:
    """The expected highest (`rank` 1) or second highest (2) of one standard normal draw for each team."""
    below = np.arange(1, len(NORMAL)) / len(NORMAL)
    fewer_above = sum(comb(teams, above) * (1 - below) ** above * below ** (teams - above) for above in range(rank))
    return float(NORMAL[-1] - np.sum(fewer_above * np.diff(NORMAL)))


def interpolate(pair: Pair, dear: Floats) -> Floats:
    """A parameter's value at each `price_level`."""
    return pair[0] + (pair[1] - pair[0]) * dear


@lru_cache(maxsize=4)
def room_views(board: Board, params: MarketParams) -> Floats:
    """(lots, 256) log lakh: equally likely views of each player, chosen so that bidding reproduces his forecast.

    The lowest leave him unsold, the next draw a bid at base price, and the rest start a contest.
    """
    prices, dear = board.prices, price_level(board)[:, None]
    base = board.auction.base_prices.astype(float)[:, None]
    p_sold = np.clip(prices.p_sold, 1e-4, 1 - 1e-4)[:, None]
    p_contest = p_sold * np.maximum((prices.quantiles > 1.05 * base).mean(axis=1, keepdims=True), 1e-3)
    probit = np.vectorize(NormalDist().inv_cdf, otypes=[float])
    sells_from, contest_from = probit(1 - p_sold), probit(1 - p_contest)

    level = 1 - (1 - (np.arange(len(NORMAL)) + 0.5) / len(NORMAL)) / p_sold
    nearest = np.clip(level * len(PRICE_LEVELS), 0, len(PRICE_LEVELS) - 1).astype(int)
    spread, teams = interpolate(params.spread, dear), max(len(board.auction.teams), 2)
    first, second = (expected_order_statistic(rank, teams) - expected_order_statistic(rank, _TEAMS) for rank in (1, 2))
    logs = np.log(prices.quantiles)
    median_contest = np.minimum((1 - p_contest / p_sold / 2) * len(PRICE_LEVELS), len(PRICE_LEVELS) - 1).astype(int)
    middle = np.take_along_axis(logs, median_contest, axis=1)
    contest = middle + params.width * (np.take_along_axis(logs, nearest, axis=1) - middle)
    contest += params.scarcity * role_scarcity(board)[:, None]
    contest -= (params.contest + second) * spread + params.restraint * board.auction.rules.mega
    opening = np.log(base) - (params.contest + second) * spread
    edge = np.log(base) - params.reach - (params.threshold + first) * spread
    along = (NORMAL - sells_from) / np.maximum(contest_from - sells_from, 1e-6)
    # Views fall away steeply below the edge, so that the forecast and not a team's noise decides who sells.
    unsold = edge - 0.3 - 2 * (sells_from - NORMAL)
    alone = edge + (opening - edge) * params.lukewarm * (1 + along) / 2
    return np.asarray(np.where(contest_from <= NORMAL, contest, np.where(along >= 0, alone, unsold)))


def affinities_of(board: Board) -> dict[str, Floats]:
    """(lots, teams) for each of AFFINITIES, signed so that more makes a team keener."""
    last_team, mega = last_teams(board.auction).astype(float), board.auction.rules.mega
    # A mega auction forces a team to give up players whom it wants. Before a mini auction it chooses to.
    return {"former": last_team * mega, "released": -last_team * (not mega), "vacancy": _vacancies(board)}


def last_teams(auction: Auction) -> Flags:
    """(lots, teams) whether he last played for that team."""
    previous = np.array([lot.previous_team or "" for lot in auction.lots], str)
    return np.asarray(previous[:, None] == np.array(auction.codes))


def _vacancies(board: Board) -> Floats:
    """(lots, teams) how many fewer than the average team it holds in his position, home and overseas apart."""
    auction, lots = board.auction, len(board.auction.lots)
    kinds = 2 * board.position_groups + np.array([player.overseas for player in auction.players], int)
    held = np.zeros((2 * len(Position), len(auction.codes)))
    np.add.at(held, (kinds[lots:], np.array([auction.codes.index(entry.team) for entry in auction.held], int)), 1)
    return np.asarray((held.mean(axis=1, keepdims=True) - held)[kinds[:lots]])
