"""How well names are linked to Cricsheet, against the shipped (model-labelled) ids: `python benchmarks/linking.py`.

Each list has its ids removed, and is linked with the help of earlier auctions only. A link to a player who has no
shipped id counts as wrong.
"""

import sys
from collections import Counter

from simulator.league.auction import Auction
from simulator.records.auctions import completed_names, open_auction, open_results, shipped_auctions
from simulator.records.links.linked import with_ids
from simulator.records.links.linking import LAST_FITTED_SEASON, link

TARGET_SEASONS, SOLD_LINKED, WRONG = (2023, 2025, 2026), 0.97, 0.005


def count(auction: Auction) -> Counter[str]:
    truth = {player.key: player.cricsheet_id for player in auction.players}
    links = link(with_ids(auction, dict.fromkeys(truth)), set(truth), shipped_auctions())
    results = open_results(auction.name)
    sold = [sale.player for sale in (results.sales if results else ()) if truth[sale.player]]
    made = [lot.player.key for lot in auction.lots if lot.player.key in links.ids]
    return Counter(
        sold=len(sold),
        found=sum(links.ids.get(key) == truth[key] for key in sold),
        made=len(made),
        wrong=sum(links.ids[key] != truth[key] for key in made),
        doubtful=len({doubt.key for doubt in links.doubts}),
    )


def show(label: str, n: Counter[str]) -> None:
    found = f"{n['found']}/{n['sold']} ({n['found'] / n['sold']:.1%})"
    wrong = f"{n['wrong']}/{n['made']} ({n['wrong'] / n['made']:.2%})"
    print(f"{label:<18} sold players linked {found:<17} wrong links {wrong:<16} doubtful {n['doubtful']}")


if __name__ == "__main__":
    total = Counter[str]()
    for auction in map(open_auction, completed_names()):
        counts = count(auction)
        show(auction.name + " (fitted)" * (auction.season <= LAST_FITTED_SEASON), counts)
        if auction.season in TARGET_SEASONS:
            total.update(counts)
    show(", ".join(map(str, TARGET_SEASONS)), total)
    print(f"Targets, for those three together: {SOLD_LINKED:.0%} linked, and under {WRONG:.1%} wrong.")
    sys.exit(total["found"] < SOLD_LINKED * total["sold"] or total["wrong"] >= WRONG * total["made"])
