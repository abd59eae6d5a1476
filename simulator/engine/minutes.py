"""One run taken down bid by bid, unfolded from the limits that settled it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from simulator.engine.bidder import Bidder, Round
from simulator.engine.state import NOBODY, State, Terms
from simulator.league.arrays import Flags, Ints
from simulator.league.auction import Auction
from simulator.league.money import crore


class Entry(NamedTuple):
    """`event` is called, bids, stops, stays out, claims, raises, matches, declines, sold or unsold."""

    round: Round
    lot: int
    event: str
    team: str | None = None
    price_lakh: int | None = None
    why: str = ""


@dataclass
class Minutes:
    auction: Auction
    entries: list[Entry] = field(default_factory=list)

    def bidding(self, round_: Round, terms: Terms, state: State, sheet: Ints, bidders: Sequence[Bidder]) -> None:
        lot, leader = int(state.lot[0]), int(state.leader[0])
        if lot == NOBODY:
            return
        codes, limits, opening = self.auction.codes, sheet[0].tolist(), int(terms.opening[lot])
        base = self.auction.lots[lot].base_price_lakh
        why = {int(s): r for bidder in bidders for s, r in zip(bidder.view.seats, bidder.reasons(), strict=True)}
        for team, limit in enumerate(limits):
            ceiling = int(state.ceiling[0, terms.overseas[lot], team])
            if state.size[0, team] >= terms.squad_max:
                why[team] = "its squad is full"
            elif terms.overseas[lot] and state.overseas[0, team] >= terms.overseas_max:
                why[team] = "its overseas places are full"
            elif limit == ceiling:
                why[team] = f"{crore(ceiling)} is all that it may spend; {why[team]}".rstrip("; ")

        def note(event: str, team: int, price: int | None, reason: str = "") -> None:
            self.entries.append(Entry(round_, lot, event, codes[team], price, reason))

        inferred = "the bids below the price are not all on record" if opening != base else ""
        self.entries.append(Entry(round_, lot, "called", None, base, inferred))
        bids = (
            [] if leader == NOBODY else self._unfold(opening, int(state.price[0]), limits, leader, state.underbidder[0])
        )
        last_bid = {team: price for team, price in bids}
        for team, limit in enumerate(limits):
            if team not in last_bid:
                note(
                    "stays out",
                    team,
                    None,
                    f"overtaken before it could bid; {why[team]}" if limit >= opening else why[team],
                )
        seen = set()
        for turn, (team, price) in enumerate(bids):
            note("bids", team, price, "" if team in seen else why[team])
            seen.add(team)
            if turn and last_bid[(outbid := bids[turn - 1][0])] < price:
                note("stops", outbid, last_bid[outbid], f"its limit is {crore(limits[outbid])}; {why[outbid]}")

    def match(self, state: State, holder: int, taken: bool) -> None:
        last, price = self.entries[-1], int(state.price[0])
        bid = next(entry for entry in reversed(self.entries) if entry.event == "bids")
        team = self.auction.codes[holder]
        self.entries.append(Entry(last.round, last.lot, "claims", team, bid.price_lakh, "right to match"))
        if price != bid.price_lakh:
            self.entries.append(Entry(last.round, last.lot, "raises", bid.team, price, "its one final bid"))
        self.entries.append(Entry(last.round, last.lot, "matches" if taken else "declines", team, price))

    def hammer(self, round_: Round, state: State, matched: Flags) -> None:
        lot, team = int(state.lot[0]), int(state.leader[0])
        if lot != NOBODY and team == NOBODY:
            self.entries.append(Entry(round_, lot, "unsold"))
        elif lot != NOBODY:
            why = "by right to match" if matched[0] else ""
            self.entries.append(Entry(round_, lot, "sold", self.auction.codes[team], int(state.price[0]), why))

    def _unfold(self, opening: int, price: int, limits: list[int], leader: int, under: int) -> list[tuple[int, int]]:
        """(team, bid) in order. Working back from the winner, each rung goes to the weakest side able to bid it."""
        asks = [opening, *(int(rung) for rung in self.auction.rules.ladder.rungs(price) if opening < rung <= price)]
        teams = [leader, int(under)][: len(asks)]
        for ask in reversed(asks[:-2]):
            able = (team for team, limit in enumerate(limits) if limit >= ask and team != teams[-1])
            teams.append(min(able, key=limits.__getitem__))
        return list(zip(reversed(teams), asks, strict=True))
