"""The franchise agent that values players by the published methods: MVP, grade and lift."""

from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np

from simulator.engine.bidder import BidderGroup
from simulator.engine.room import run_auction
from simulator.engine.setup import AuctionSetup
from simulator.league.arrays import Floats
from simulator.records.cache import cached
from simulator.squad.constraints import Situation
from simulator.valuation.board import Board
from simulator.valuation.lift import lift_with
from simulator.valuation.needs import mvp, requirement_points
from simulator.valuation.weights import grade_points
from strategies.agent.bidder import AgentConfig, baseline_config, going_rate, unsold_discount
from strategies.agent.list_outlook import outlook_of
from strategies.agent.plans import PILOT_RUNS, PILOT_SEED, Plans, opening_plans, revised_plans
from strategies.strategy import Briefing, MakeBidder, Strategy, setting

# MVP is not money, so each ingredient only tilts the expected price, by at most this much either way in the logarithm.
_MVP_TILT, _GRADE_TILT, _LIFT_TILT = 0.2, 0.15, 0.1
# A pair's shrunk log lift is about 0.015, so this moves a limit by a few per cent.
_LIFT_WEIGHT = 1.0
# The standard deviation of a team's noise.
_SPREAD = 0.15
# The squad model wants runs: a player at the average price counts as a regular, and value grows slower than price.
_REGULAR_RUNS, _RETURNS = 50, 0.7


@dataclass(frozen=True)
class Mvp(Strategy):
    """Values by MVP for its needs, grade and lift; bids for the squad that PuLP picks, then for similar fallbacks."""

    name = "mvp"
    mvp: bool = True
    grade: bool = True
    lift: bool = True
    plan: bool = True
    fallbacks: bool = True
    boldness: float = setting(0.85, 0.5, 1.6)
    premium: float = setting(1.35, 1.0, 2.0)

    def prepare(self, briefing: Briefing, seats: tuple[int, ...]) -> MakeBidder:
        plans = tuple(plans.for_seats(seats) for plans in _plans(self, briefing)) if self.plan else ()
        return replace(self.agent_config(briefing, seats), plans=plans).prepare(briefing, seats)

    def agent_config(self, briefing: Briefing, seats: tuple[int, ...]) -> AgentConfig:
        board, squads = briefing.board, briefing.start.state.squads[0]
        tilts = [self.tilts(board, squads[seat][squads[seat] >= 0].tolist()) for seat in seats]
        plain = baseline_config(board, going_rate(board) + np.log(self.boldness))
        weights = {
            "points": self.mvp * 0.3,
            "lift": self.lift * _LIFT_WEIGHT,
            "target": np.log(self.premium) - unsold_discount(board),
        }
        return replace(
            plain,
            spread=_SPREAD,
            weights={**plain.weights, **weights},
            biases={why: np.column_stack([t[why][: len(board.auction.lots)] for t in tilts]) for why in tilts[0]},
            falls_back=self.fallbacks,
            chases=not self.plan,
        )

    def tilts(self, board: Board, squad: list[int]) -> dict[tuple[str, str], Floats]:
        """(players,) what each ingredient adds to the log of a player's worth, for a team that holds `squad`."""
        roles = np.array([player.role.value for player in board.auction.players])
        points = board.players.assign(mvp=mvp(board, requirement_points(board, squad)))["mvp"]
        percentile = points.groupby(roles).rank(pct=True).to_numpy()
        grade = np.clip(grade_points(board) - 1, -1, 1)
        lift = _LIFT_WEIGHT * lift_with(board.pairs, squad, len(roles))
        return {
            ("high MVP in his role", "low MVP in his role"): self.mvp * _MVP_TILT * (2 * percentile - 1),
            ("likely to earn a high grade", "likely to earn a low grade"): self.grade * _GRADE_TILT * grade,
            ("good lift with its squad", "poor lift with its squad"): self.lift * lift.clip(-_LIFT_TILT, _LIFT_TILT),
        }

    def choose(self, briefing: Briefing, team: int, situation: Situation) -> tuple[int, ...]:
        """The best legal squad that the purse buys at expected prices."""
        from simulator.squad.optimiser import best_squad

        board = briefing.board
        rates = np.append(np.exp(going_rate(board)), board.auction.fees)
        worth = rates * np.exp(sum(self.tilts(board, list(situation.held)).values()))
        return best_squad(
            replace(briefing.strength, impact=_REGULAR_RUNS * (worth / board.prices.average_sale) ** _RETURNS),
            situation,
        ).buys


@lru_cache(maxsize=8)
def _plans(strategy: Mvp, briefing: Briefing) -> list[Plans]:
    """Every team's opening and revised plans, cached on disk."""
    # A pilot at the default boldness serves every setting of it, so that tuning solves nothing again.
    pilot = replace(strategy, boldness=Mvp.boldness, premium=Mvp.premium, fallbacks=True)

    def solve() -> list[Plans]:
        start, outlook, choose = briefing.start, outlook_of(briefing), partial(pilot.choose, briefing)
        opening, everyone = opening_plans(start, outlook, choose), tuple(range(len(start.auction.teams)))
        agents = replace(pilot.agent_config(briefing, everyone), plans=(opening,)).prepare(briefing, everyone)
        outcome = run_auction(AuctionSetup(start, (BidderGroup(everyone, agents),)), PILOT_RUNS, PILOT_SEED)
        return [opening, *revised_plans(start, outlook, choose, outcome)]

    board = briefing.board
    if not board.auction.lots:
        return []
    if type(strategy) is not Mvp:
        # The cache follows edits to built-in code only, so a user's subclass is solved afresh.
        return solve()
    return cached((pilot, briefing.digest, board.slack), solve, ("simulator", "strategies"))
