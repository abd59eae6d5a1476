"""The easy way to write a strategy: one method, which gives one team's limit for the player on the block."""

from __future__ import annotations

import copy
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from simulator.engine.bidder import Bidder, Round, View
from simulator.engine.random_keys import uniforms
from simulator.league.arrays import Flags, Floats, Ints
from simulator.league.errors import UserError, unknown_name_error
from simulator.league.players import Position, Role
from simulator.valuation.board import Board
from strategies.strategy import Briefing, MakeBidder, Strategy
from strategies.user_errors import describe_lot, source_of, strategy_error
from strategies.wrappers import PerSeatBidders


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
            if isinstance(getattr(Seat, str(fact), None), property):
                raise UserError(f"{fact} is not a fact about the player: write seat.{fact}.")
            raise unknown_name_error("fact about a player", str(fact), self.facts)
        return np.asarray(self.facts[fact][self.lot])

    @property
    def team(self) -> str:
        return self.board.auction.codes[int(self.view.seats[0])]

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
        """Open squad slots."""
        return self.view.terms.squad_max - self.size

    @property
    def overseas_places(self) -> Ints:
        return self.view.terms.overseas_max - self.view.state.overseas[:, self.view.seats[0]]

    @property
    def price(self) -> Ints:
        """Lakh: the winning bid, when a right to match is in play."""
        return self.view.state.price

    @property
    def luck(self) -> Floats:
        """A number from 0 to 1 that follows from the seed, the run, the team and the player."""
        keys = self.view.rng_keys(f"whim of {self.team}") ^ self.view.terms.lot_keys[self.lot]
        return uniforms(keys, np.zeros(1, np.uint64))[:, 0]

    def holds(self, job: str) -> Ints:
        """How many players of a role or position it has, such as `"bowler"` or `"spinner"`."""
        if job not in (known := [*map(str, Role), *map(str, Position)]):
            raise unknown_name_error("role or position", job, known)
        does = np.append((self.facts["role"] == job) | (self.facts["position"] == job), False)
        return np.asarray(does[self.view.state.squads[:, self.view.seats[0]]].sum(axis=1))


class SimpleStrategy(Strategy):
    """A strategy that need only define `limit`. The other answers follow from it, unless they are overridden."""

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
        return partial(PerSeatBidders, [partial(_Bidder, self, briefing.board, _facts(briefing.board))] * len(seats))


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
    facts["base_price"] = np.append(auction.base_prices, held)
    facts["set_no"] = np.append([lot.set_no for lot in auction.lots], held)
    facts["expected_price"] = np.append(board.prices.at(0.5), held)
    facts["p_sold"] = np.append(board.prices.p_sold, held)
    for fact in facts.values():
        fact.flags.writeable = False
    return facts


class _Bidder(Bidder):
    def __init__(self, strategy: SimpleStrategy, board: Board, facts: dict[str, NDArray[Any]], view: View) -> None:
        super().__init__(view)
        # Its own copy, so that whatever it remembers cannot pass between seats, batches or workers.
        self.strategy = copy.deepcopy(strategy)
        self.seat = Seat(view, board, facts, view.state.lot)

    def limits(self) -> Floats:
        return self._ask(self.strategy.limit, self.view.state.lot)[:, None]

    def match_limits(self) -> Floats:
        return self._ask(self.strategy.match_limit, self.view.state.lot)[:, None]

    def final_bids(self) -> Floats:
        return self._ask(self.strategy.final_bid, self.view.state.lot)[:, None]

    def nominations(self) -> Flags:
        view = self.view
        affordable = view.state.ceiling[:, view.terms.overseas, view.seats[0]] >= view.terms.opening
        able = (view.state.owner < 0) & affordable
        for lot in np.flatnonzero(able.any(axis=0)):
            able[:, lot] &= self._ask(self.strategy.nominates, np.full(view.runs, lot)) > 0
        return able

    def _ask(self, question: Callable[[Seat], ArrayLike], lots: Ints) -> Floats:
        # A run with nothing on the block is shown another's lot; its answer is not used.
        lots = np.where(lots < 0, lots.max(), lots)
        try:
            return self._answer(question, lots)
        except Exception as error:
            # Runs have different players on the block, so each is put up alone to find the one at fault.
            lot = next((lot for lot in dict.fromkeys(lots.tolist()) if self._fails(question, lot)), lots[0])
            doing = describe_lot(self.seat.board.auction, self.view.seats, lot)
            raise strategy_error(self.strategy.name, doing, error, source_of(self.strategy), question) from error

    def _answer(self, question: Callable[[Seat], ArrayLike], lots: Ints) -> Floats:
        with np.errstate(all="ignore"):
            answer = question(replace(self.seat, lot=lots))
            if answer is None:
                raise TypeError(f"{question.__name__} returned nothing")
            numbers = np.asarray(answer, np.float32)
        if numbers.shape not in ((), (len(lots),)):
            raise ValueError(f"{question.__name__} should give one number for each run, not shape {numbers.shape}")
        return np.broadcast_to(numbers, len(lots))

    def _fails(self, question: Callable[[Seat], ArrayLike], lot: int) -> bool:
        try:
            self._answer(question, np.full(self.view.runs, lot))
        except Exception:
            return True
        return False
