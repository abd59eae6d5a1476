"""One run taken down bid by bid, unfolded from the limits that settled it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from simulator.engine.bidder import Bidder, Round
from simulator.engine.random_keys import Keys, random_bits
from simulator.engine.state import NOBODY, State, Terms
from simulator.league.arrays import Flags, Ints
from simulator.league.auction import Auction
from simulator.league.money import crore


class LogEntry(NamedTuple):
    """`event` is called, bids, stops, stays out, keeps its card, claims, raises, matches, declines, sold or unsold."""

    round: Round
    lot: int
    event: str
    team: str | None = None
    price_lakh: int | None = None
    why: str = ""


@dataclass
class BidLog:
    auction: Auction
    entries: list[LogEntry] = field(default_factory=list)

    def bidding(
        self, round_: Round, terms: Terms, state: State, sheet: Ints, bidders: Sequence[Bidder], luck: Keys | None
    ) -> None:
        """Sides come in by turns drawn with the run's `luck` (1,). With None the weakest come first, so all bid."""
        lot, leader = int(state.lot[0]), int(state.leader[0])
        if lot == NOBODY:
            return
        limits, opening, why = sheet[0].tolist(), int(terms.opening[lot]), _reasons(terms, state, sheet, bidders)
        base = self.auction.lots[lot].base_price_lakh
        unexplained = f"the bids on record do not give his price, so bidding opens at {crore(opening)}"
        self.entries.append(LogEntry(round_, lot, "called", None, base, unexplained * (opening != base)))
        price, under = int(state.price[0]), int(state.underbidder[0])
        turns = (
            limits
            if luck is None
            else random_bits(random_bits(luck, terms.lot_keys[[lot]])[0], terms.team_keys)[0].tolist()
        )
        bids = [] if leader == NOBODY else self._unfold(opening, price, limits, turns, [leader, under])
        in_it = {team for team, _ in bids}
        for team, limit in enumerate(limits):
            if team not in in_it:
                beaten = f"others got to its limit of {crore(limit)} first" if limit >= opening else ""
                self._note("stays out", team, None, beaten, why[team])
        last_bid: dict[int, int] = {}
        for turn, (team, bid) in enumerate(bids):
            self._note("bids", team, bid, "" if team in last_bid else why[team])
            last_bid[team] = bid
            ask = bids[turn + 1][1] if turn + 1 < len(bids) else self.auction.rules.ladder.above(bid)
            for outbid in [rival for rival in last_bid if rival != team and limits[rival] < ask]:
                self._note("stops", outbid, last_bid.pop(outbid), f"its limit is {crore(limits[outbid])}", why[outbid])

    def claim(self, state: State, holder: int, most: int) -> None:
        """The old team, which would match up to `most`, is asked whether it will use a card."""
        if most >= state.price[0]:
            self._note("claims", holder, int(state.price[0]), "right to match")
        else:
            self._note("keeps its card", holder, None, f"it would match only up to {crore(most)}" if most > 0 else "")

    def match(self, state: State, leader: int, holder: int, most: int) -> None:
        price = int(state.price[0])
        if price != self.entries[-1].price_lakh:
            self._note("raises", leader, price, "its one final bid")
        if most >= price:
            self._note("matches", holder, price)
        else:
            self._note("declines", holder, price, f"it would match only up to {crore(most)}")

    def closing(self, state: State) -> None:
        """A side that is short of the minimum has taken a player."""
        if (lot := int(state.lot[0])) != NOBODY:
            self.entries.append(LogEntry(Round.CLOSING, lot, "called", None, int(state.price[0])))
            why = f"it must have {self.auction.rules.squad_min} players"
            self._note("sold", int(state.leader[0]), int(state.price[0]), why)

    def hammer(self, round_: Round, state: State, matched: Flags) -> None:
        lot, team = int(state.lot[0]), int(state.leader[0])
        if lot != NOBODY and team == NOBODY:
            self.entries.append(LogEntry(round_, lot, "unsold"))
        elif lot != NOBODY:
            why = "by right to match" if matched[0] else ""
            self.entries.append(LogEntry(round_, lot, "sold", self.auction.codes[team], int(state.price[0]), why))

    def _note(self, event: str, team: int, price: int | None, *why: str) -> None:
        round_, lot = self.entries[-1][:2]
        self.entries.append(LogEntry(round_, lot, event, self.auction.codes[team], price, "; ".join(filter(None, why))))

    def _unfold(
        self, opening: int, price: int, limits: list[int], turns: list[int], last: list[int]
    ) -> list[tuple[int, int]]:
        """(team, bid) in order, worked back from the `last` two bidders.

        A lot is a duel between the first two in turn who can still bid; the next comes in when one of them drops out.
        """
        asks = [opening, *(int(rung) for rung in self.auction.rules.ladder.rungs(price) if opening < rung <= price)]
        teams = last[: len(asks)]
        for ask in reversed(asks[:-2]):
            able = (team for team, limit in enumerate(limits) if limit >= ask and team != teams[-1])
            teams.append(min(able, key=turns.__getitem__))
        return list(zip(reversed(teams), asks, strict=True))


def _reasons(terms: Terms, state: State, sheet: Ints, bidders: Sequence[Bidder]) -> dict[int, str]:
    """Why each team has its limit: a rule, where one binds, and else what its bidder says."""
    lot = state.lot[0]
    why = {int(s): r for bidder in bidders for s, r in zip(bidder.view.seats, bidder.reasons(), strict=True)}
    for team, ceiling in enumerate(state.ceiling[0, terms.overseas[lot]].tolist()):
        reserve = f" and still reach {terms.squad_min} players" if ceiling < state.purse[0, team] else ""
        if state.size[0, team] >= terms.squad_max:
            why[team] = "its squad is full"
        elif terms.overseas[lot] and state.overseas[0, team] >= terms.overseas_max:
            why[team] = "its overseas places are full"
        elif ceiling < terms.opening[lot]:
            why[team] = f"it cannot pay for him{reserve}"
        elif sheet[0, team] == ceiling:
            why[team] = f"{crore(ceiling)} is all that it can spend{reserve}; {why[team]}".rstrip("; ")
    return why
