"""The bid-by-bid log of one run, reconstructed from the limits that decided each sale."""

from dataclasses import dataclass, field
from typing import NamedTuple

from simulator.engine.bidder import Round
from simulator.engine.observers import ObservedRoom, Observer, Process, RoomEvent
from simulator.engine.random_keys import random_bits
from simulator.engine.state import NOBODY
from simulator.league.auction import Auction
from simulator.league.money import crore


class LogEntry(NamedTuple):
    """One line of the log.

    `event` is called, bids, stops, stays out, keeps its card, claims, raises, matches, declines, sold or unsold.
    """

    round: Round
    lot: int
    event: str
    team: str | None = None
    price_lakh: int | None = None
    why: str = ""


@dataclass
class BidLog(Observer):
    """Logs the first run of the batch that it watches."""

    auction: Auction
    entries: list[LogEntry] = field(default_factory=list)

    def watch(self, room: ObservedRoom) -> Process:
        writers = {
            RoomEvent.LIMITS_IN: self._log_bidding,
            RoomEvent.MATCH_OFFERED: self._log_claim,
            RoomEvent.HAMMER_FALLS: self._log_hammer,
        }
        while event := (yield room.timeline.wait_for(*writers)):
            if room.state.lot[0] != NOBODY:
                writers[event](room)

    def _log_bidding(self, room: ObservedRoom) -> None:
        terms, state = room.terms, room.state
        lot, leader, price = int(state.lot[0]), int(state.leader[0]), int(state.price[0])
        limits, opening, why = room.bids[0].tolist(), int(terms.opening[lot]), _reasons(room)
        base = self.auction.lots[lot].base_price_lakh
        unexplained = f"the bids on record do not give his price, so bidding opens at {crore(opening)}"
        self.entries.append(LogEntry(room.round, lot, "called", None, base, unexplained * (opening != base)))
        # A given order is a real day's, on which every team with a limit is known to have bid: the lowest goes first.
        turns = limits
        if room.order_is_drawn:
            lot_key = random_bits(room.rng_keys("turns to bid")[:1], terms.lot_keys[[lot]])[0]
            turns = random_bits(lot_key, terms.team_keys)[0].tolist()
        last_two = [leader, int(state.underbidder[0])]
        bids = [] if leader == NOBODY else self._bid_sequence(opening, price, limits, turns, last_two)
        bidding = {team for team, _ in bids}
        for team, limit in enumerate(limits):
            if team not in bidding:
                beaten = f"others got to its limit of {crore(limit)} first" if limit >= opening else ""
                self._add("stays out", team, None, beaten, why[team])
        last_bid: dict[int, int] = {}
        for turn, (team, bid) in enumerate(bids):
            self._add("bids", team, bid, "" if team in last_bid else why[team])
            last_bid[team] = bid
            ask = bids[turn + 1][1] if turn + 1 < len(bids) else self.auction.rules.ladder.above(bid)
            for outbid in [rival for rival in last_bid if rival != team and limits[rival] < ask]:
                self._add("stops", outbid, last_bid.pop(outbid), f"its limit is {crore(limits[outbid])}", why[outbid])

    def _log_claim(self, room: ObservedRoom) -> None:
        if (lot := room.state.offered[0]) == NOBODY:
            return
        holder, price = int(room.terms.rtm_team[lot]), int(room.state.price[0])
        if (most := int(room.bids[0, holder])) >= price:
            self._add("claims", holder, price, "right to match")
        else:
            self._add("keeps its card", holder, None, f"it would match only up to {crore(most)}" if most > 0 else "")

    def _log_hammer(self, room: ObservedRoom) -> None:
        state, matched = room.state, room.matched[0]
        lot, buyer, price = int(state.lot[0]), int(state.leader[0]), int(state.price[0])
        if room.round is Round.CLOSING:
            self.entries.append(LogEntry(room.round, lot, "called", None, price))
            self._add("sold", buyer, price, f"it must have {room.terms.squad_min} players")
            return
        if buyer == NOBODY:
            self.entries.append(LogEntry(room.round, lot, "unsold"))
            return
        if state.offered[0] != NOBODY:  # the last entry is the old team's claim
            holder = int(room.terms.rtm_team[lot])
            if price != self.entries[-1].price_lakh:
                self._add("raises", int(state.underbidder[0]) if matched else buyer, price, "its one final bid")
            if matched:
                self._add("matches", holder, price)
            else:
                self._add("declines", holder, price, f"it would match only up to {crore(int(room.match_limit[0]))}")
        self._add("sold", buyer, price, "by right to match" if matched else "")

    def _add(self, event: str, team: int, price: int | None, *why: str) -> None:
        round_, lot = self.entries[-1][:2]
        self.entries.append(LogEntry(round_, lot, event, self.auction.codes[team], price, "; ".join(filter(None, why))))

    def _bid_sequence(
        self, opening: int, price: int, limits: list[int], turns: list[int], last_two: list[int]
    ) -> list[tuple[int, int]]:
        """(team, bid) in order, worked back from the winner and the underbidder.

        The first two teams by `turns` bid against each other, and the next joins when one of them drops out.
        """
        asks = [opening, *(int(rung) for rung in self.auction.rules.ladder.rungs(price) if opening < rung <= price)]
        teams = last_two[: len(asks)]
        for ask in reversed(asks[:-2]):
            able = (team for team, limit in enumerate(limits) if limit >= ask and team != teams[-1])
            teams.append(min(able, key=turns.__getitem__))
        return list(zip(reversed(teams), asks, strict=True))


def _reasons(room: ObservedRoom) -> dict[int, str]:
    """Why each team has its limit: a rule, where one binds, and else what its bidder says."""
    terms, state, lot = room.terms, room.state, room.state.lot[0]
    why = {int(s): r for bidder in room.bidders for s, r in zip(bidder.view.seats, bidder.reasons(), strict=True)}
    for team, ceiling in enumerate(state.ceiling[0, terms.overseas[lot]].tolist()):
        reserve = f" and still reach {terms.squad_min} players" if ceiling < state.purse[0, team] else ""
        if state.size[0, team] >= terms.squad_max:
            why[team] = "its squad is full"
        elif terms.overseas[lot] and state.overseas[0, team] >= terms.overseas_max:
            why[team] = "its overseas places are full"
        elif ceiling < terms.opening[lot]:
            why[team] = f"it cannot pay for him{reserve}"
        elif room.bids[0, team] == ceiling:
            why[team] = f"{crore(ceiling)} is all that it can spend{reserve}; {why[team]}".rstrip("; ")
    return why
