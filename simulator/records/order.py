"""An order of sale under which the recorded losing bids were legal."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from simulator.league.auction import Auction
from simulator.league.results import LastBid, Sale


def legal_order(auction: Auction, sales: Sequence[Sale], bids: Sequence[LastBid], wanted: Sequence[str]) -> list[str]:
    """The keys of `wanted`, moved only where a team could not otherwise have made a bid that it lost.

    The order is built from the last lot back. Undoing a sale never makes a bid illegal, so taking the latest lot that
    may stand last finds a legal order whenever there is one. Where there is none, the lot keeps its place.
    """
    rules, lowest = auction.rules, min(lot.base_price_lakh for lot in auction.lots)
    overseas = {player.key: player.overseas for player in auction.players}
    sale_of = {sale.player: sale for sale in sales}
    lost = defaultdict(list)
    for bid in bids:
        if bid.player not in sale_of or sale_of[bid.player].team != bid.team:
            lost[bid.player].append(bid)

    purse = {team.code: team.purse_lakh for team in auction.teams}
    size = Counter(held.team for held in auction.held)
    abroad = Counter(held.team for held in auction.held if held.player.overseas)

    def book(sale: Sale, sign: int) -> None:
        purse[sale.team] -= sign * sale.price_lakh
        size[sale.team] += sign
        abroad[sale.team] += sign * overseas[sale.player]

    def legal(bid: LastBid) -> bool:
        reserve = max(0, rules.squad_min - size[bid.team] - 1) * lowest
        has_room = size[bid.team] < rules.squad_max and not (
            overseas[bid.player] and abroad[bid.team] >= rules.overseas_max
        )
        return has_room and bid.lakh <= purse[bid.team] - reserve

    # A bid that was illegal before the first lot is so in every order, and must not drag its lot to the front.
    lost = defaultdict(list, {key: [bid for bid in made if legal(bid)] for key, made in lost.items()})
    for sale in sales:
        book(sale, 1)
    left, order = list(wanted), []
    while left:
        latest = (place for place in range(len(left) - 1, -1, -1) if all(map(legal, lost[left[place]])))
        order.append(left.pop(next(latest, -1)))
        if order[-1] in sale_of:
            book(sale_of[order[-1]], -1)
    return order[::-1]
