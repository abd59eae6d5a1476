"""An order of sale under which the recorded losing bids were legal.

Set order is not sale order: names are drawn within a set, and a player passed over may be bought on recall, which the
record does not mark. In set order a team can therefore seem to bid with money or a place that it no longer had.
"""

from collections.abc import Sequence

from simulator.league.auction import Auction
from simulator.league.results import LastBid, Sale


class Books:
    """Every team's purse and places, as sales are booked and undone."""

    def __init__(self, auction: Auction) -> None:
        self.rules, self.lowest = auction.rules, auction.lowest_base
        self.overseas = {player.key: player.overseas for player in auction.players}
        self.purse = {team.code: team.purse_lakh for team in auction.teams}
        self.size, self.abroad = auction.held_by, auction.overseas_held_by

    def book(self, sale: Sale, sign: int = 1) -> None:
        self.purse[sale.team] -= sign * sale.price_lakh
        self.size[sale.team] += sign
        self.abroad[sale.team] += sign * self.overseas[sale.player]

    def allows(self, bid: LastBid) -> bool:
        rules, size = self.rules, self.size[bid.team]
        full = size >= rules.squad_max or (self.overseas[bid.player] and self.abroad[bid.team] >= rules.overseas_max)
        return not full and bid.lakh <= self.purse[bid.team] - max(0, rules.squad_min - size - 1) * self.lowest

    def allows_without(self, bid: LastBid, sale: Sale) -> bool:
        self.book(sale, -1)
        allowed = self.allows(bid)
        self.book(sale)
        return allowed


def legal_order(auction: Auction, sales: Sequence[Sale], bids: Sequence[LastBid], wanted: Sequence[str]) -> list[str]:
    """The keys of `wanted`, moved only where a team could not otherwise have made a bid that it lost.

    The order is built from the last lot back. Undoing a sale never makes a bid illegal, so always taking a lot that
    may stand last finds a legal order whenever there is one. Where there is none, the lot keeps its place.
    """
    books, sale_of = Books(auction), {sale.player: sale for sale in sales}
    set_of = {lot.player.key: lot.set_no for lot in auction.lots}
    lost: dict[str, list[LastBid]] = {key: [] for key in set_of}
    for bid in bids:
        # A bid that was illegal before the first lot is so in every order, and must not drag others about.
        if not bid.won and books.allows(bid):
            lost[bid.player].append(bid)
    for sale in sales:
        books.book(sale)

    def stand_in(left: list[str], blocked: LastBid) -> str:
        """Who comes after a lot that cannot: one of its set, else the likeliest recall, else the latest that can."""
        free = [key for key in reversed(left) if all(map(books.allows, lost[key]))]
        if not free or set_of[free[0]] == set_of[blocked.player]:
            return free[0] if free else blocked.player
        bought = [sale_of[key] for key in free if key in sale_of and sale_of[key].team == blocked.team]
        if enough := [sale for sale in bought if books.allows_without(blocked, sale)]:
            # Recalled players mostly go uncontested.
            return min(enough, key=lambda sale: len(lost[sale.player])).player
        return bought[0].player if bought else free[0]

    left, order = list(wanted), []
    while left:
        if blocked := next((bid for bid in lost[left[-1]] if not books.allows(bid)), None):
            order.append(left.pop(left.index(stand_in(left, blocked))))
        else:
            order.append(left.pop())
        if order[-1] in sale_of:
            books.book(sale_of[order[-1]], -1)
    return order[::-1]
