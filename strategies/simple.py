"""The easy way to write a strategy: one method, which gives one team's limit for the player on the block."""

from __future__ import annotations

import copy
import traceback
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from inspect import getfile
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from simulator.engine.bidder import Bidder, Round, View
from simulator.league.arrays import Flags, Floats, Ints
from simulator.league.errors import UserError, unknown
from simulator.league.players import Position, Role
from simulator.valuation.board import Board
from strategies.planner.overlay import Panel
from strategies.strategy import Briefing, MakeBidder, Strategy


@dataclass(frozen=True)
class Seat:
    """What one team sees. Many auctions run at once, so each figure is an array with an entry for each run."""

    view: View
    board: Board
    facts: dict[str, NDArray[Any]]
    lot: Ints

    def __getitem__(self, fact: str) -> NDArray[Any]:
        """A fact about the player on the block, such as `seat["impact"]` or `seat["expected_price"]`."""
        if fact not in self.facts:
            raise unknown("fact about a player", fact, self.facts)
        return np.asarray(self.facts[fact][self.lot])

    @property
    def team(self) -> str:
        return self.board.auction.codes[self.view.seats[0]]

    @property
    def round(self) -> Round:
        return self.view.round

    @property
    def purse(self) -> Ints:
        """Lakh left."""
        return self.view.state.purse[:, self.view.seats[0]]

    @property
    def rival_purses(self) -> Ints:
        """(runs, rivals) lakh."""
        return np.delete(self.view.state.purse, self.view.seats[0], axis=1)

    @property
    def size(self) -> Ints:
        return self.view.state.size[:, self.view.seats[0]]

    @property
    def places(self) -> Ints:
        return self.view.terms.squad_max - self.size

    @property
    def overseas_places(self) -> Ints:
        return self.view.terms.overseas_max - self.view.state.overseas[:, self.view.seats[0]]

    @property
    def price(self) -> Ints:
        """Lakh: the winning bid, when a right to match is in play."""
        return self.view.state.price

    def holds(self, job: str) -> Ints:
        """How many players of a role or position it has, such as `"bowler"` or `"spinner"`."""
        if job not in (jobs := [*map(str, Role), *map(str, Position)]):
            raise unknown("role or position", job, jobs)
        does = np.append((self.facts["role"] == job) | (self.facts["position"] == job), False)
        return np.asarray(does[self.view.state.squads[:, self.view.seats[0]]].sum(axis=1))


class SimpleStrategy(Strategy):
    """Give `limit`. The other answers follow from it, unless they are given too."""

    @abstractmethod
    def limit(self, seat: Seat) -> ArrayLike:
        """The most that the team will bid, in lakh."""

    def nominates(self, seat: Seat) -> ArrayLike:
        """Whether it wants this player called, in an accelerated round or a recall."""
        return np.asarray(self.limit(seat)) >= seat["base_price"]

    def match_limit(self, seat: Seat) -> ArrayLike:
        """The most at which it uses a right-to-match card."""
        return self.limit(seat)

    def final_bid(self, seat: Seat) -> ArrayLike:
        """What it raises to, when it leads and the old team says that it will match."""
        return self.limit(seat)

    def prepare(self, briefing: Briefing, seats: tuple[int, ...]) -> MakeBidder:
        return partial(Panel, [partial(_Bidder, self, briefing.board, _facts(briefing.board))] * len(seats))


def _facts(board: Board) -> dict[str, NDArray[Any]]:
    """Each is (players,), and read-only. A held player has no price."""
    auction, held = board.auction, np.full(len(board.auction.held), np.nan)
    facts = {str(name): column.to_numpy() for name, column in board.players.items()}
    for name in ("name", "role", "overseas", "capped"):
        facts[name] = np.array([getattr(player, name) for player in auction.players])
    facts["position"] = np.array([*map(str, Position)])[board.positions]
    facts["age"] = np.array([player.age(auction.date) for player in auction.players], float)
    facts["previous_team"] = np.array(
        [*(lot.previous_team or "" for lot in auction.lots), *(h.team for h in auction.held)]
    )
    facts["base_price"] = np.append([lot.base_price_lakh for lot in auction.lots], held)
    facts["set_no"] = np.append([lot.set_no for lot in auction.lots], held)
    facts["expected_price"], facts["p_sold"] = (
        np.append(board.prices.at(0.5), held),
        np.append(board.prices.p_sold, held),
    )
    for fact in facts.values():
        fact.flags.writeable = False
    return facts


class _Bidder(Bidder):
    def __init__(self, strategy: SimpleStrategy, board: Board, facts: dict[str, NDArray[Any]], view: View) -> None:
        super().__init__(view)
        # Its own copy, so that whatever it remembers cannot pass between seats, batches or workers.
        self.strategy, self.seat = copy.deepcopy(strategy), Seat(view, board, facts, view.state.lot)

    def limits(self) -> Floats:
        return self._ask(self.strategy.limit, self.view.state.lot)[:, None]

    def match_limits(self) -> Floats:
        return self._ask(self.strategy.match_limit, self.view.state.lot)[:, None]

    def final_bids(self) -> Floats:
        return self._ask(self.strategy.final_bid, self.view.state.lot)[:, None]

    def nominations(self) -> Flags:
        view = self.view
        able = (view.state.owner < 0) & (
            view.state.ceiling[:, view.terms.overseas, view.seats[0]] >= view.terms.opening
        )
        for lot in np.flatnonzero(able.any(axis=0)):
            able[:, lot] &= self._ask(self.strategy.nominates, np.full(view.runs, lot)) > 0
        return able

    def _ask(self, question: Callable[[Seat], ArrayLike], lots: Ints) -> Floats:
        # A run with nothing on the block is shown another's lot; its answer is not used.
        lots = np.where(lots < 0, lots.max(), lots)
        try:
            with np.errstate(all="ignore"):
                answer = question(replace(self.seat, lot=lots))
                if answer is None:
                    raise TypeError(f"{question.__name__} returned nothing")
                return np.broadcast_to(np.asarray(answer, np.float32), self.view.runs)
        except Exception as error:
            lot = self.seat.board.auction.lots[lots[0]]
            where = f"for {self.seat.team} on lot {lot.list_no} ({lot.player.name})"
            raise failure(self.strategy.name, where, error, getfile(self.strategy.limit)) from error


def failure(strategy: str, doing: str, error: Exception, file: str) -> UserError:
    """The message for an error in a user's strategy, pointing at the last line of `file` that ran."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    line = f", line {lines[-1]}" if lines else ""
    hint = (
        " Each figure is an array over many runs: use np.where in place of if." if "truth value" in str(error) else ""
    )
    return UserError(f"Strategy {strategy} failed {doing}, at {file}{line}. {type(error).__name__}: {error}{hint}")
