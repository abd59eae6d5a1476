"""How quickly squads are scored and chosen, and whether plans fit real prices: `python benchmarks/squads.py`.

Times are CPU time, the solver's included.
"""

import os
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from scenarios.studies.opening import open_board
from simulator.records.auctions import completed_names, open_results
from simulator.squad.constraints import Situation
from simulator.squad.market import asking_prices
from simulator.squad.optimiser import best_squad, walk_away_price
from simulator.squad.season import odds, wins
from simulator.squad.strength import SideStrength

SQUADS = 1_000_000


def cpu(work: Callable[..., object], *arguments: object) -> float:
    start = sum(os.times()[:4])
    work(*arguments)
    return sum(os.times()[:4]) - start


def scoring() -> None:
    board = open_board("2025")
    auction, strength = board.auction, SideStrength.of(board)
    sold = np.argsort(-board.prices.p_sold)[:240].astype(np.int16)
    squads = np.random.default_rng(0).permuted(np.tile(sold, (SQUADS // 10, 1)), axis=1).reshape(SQUADS, 24)
    runs = strength.runs(squads).reshape(-1, 10)
    times = cpu(strength.runs, squads), cpu(wins, runs, auction), cpu(odds, wins(runs, auction), auction.rules)
    print("µs a squad: strength {:.2f}, wins {:.2f}, odds {:.2f}".format(*(each / SQUADS * 1e6 for each in times)))


def solving(name: str, copies: int) -> None:
    """On a list with so many `copies` of each lot, a little apart in value and price."""
    board, rng = open_board(name), np.random.default_rng(0)
    lots, noise, real = len(board.auction.lots), float(copies > 1), SideStrength.of(board)
    auction = replace(board.auction, lots=board.auction.lots * copies)
    rows = np.r_[np.tile(np.arange(lots), copies), lots : len(real.impact)]
    impact = real.impact[rows] + rng.normal(0, 5 * noise, len(rows))
    strength = SideStrength(impact, real.positions[rows], real.overseas[rows], auction.rules)
    prices = np.tile(asking_prices(board.auction, board.prices), copies) * rng.lognormal(0, noise / 10, lots * copies)
    seats = [Situation.on_the_eve(auction, code, (prices / 5).round() * 5) for code in auction.codes]
    best = np.mean([cpu(best_squad, strength, seat) for seat in seats])
    walk = np.mean([cpu(walk_away_price, strength, seat, 0) for seat in seats])
    print(f"{name}, {lots * copies:,} lots: best squad {best * 1e3:.0f} ms, walk-away price {walk * 1e3:.0f} ms")


def at_real_prices(level: float | None) -> None:
    """Each team's plan at one bid over the real hammer price, or the base price if he went unsold."""
    fits = []
    for name in completed_names():
        board, results = open_board(name), open_results(name)
        auction, strength = board.auction, SideStrength.of(board)
        real = np.array([lot.base_price_lakh for lot in auction.lots])
        for sale in results.sales if results else ():
            real[auction.index_of[sale.player]] = auction.rules.ladder.above(sale.price_lakh)
        for code in auction.codes:
            seat = Situation.on_the_eve(auction, code, asking_prices(auction, board.prices, level))
            fits.append(real[list(best_squad(strength, seat).buys)].sum() <= seat.purse_lakh)
    print(f"Planned at price level {level or 'mean'}: {sum(fits)} of {len(fits)} plans fit the purse at real prices")


if __name__ == "__main__":
    scoring()
    for auction_name, times_as_long in (("2026", 1), ("2025", 1), ("2025", 10)):
        solving(auction_name, times_as_long)
    for price_level in (0.5, None, 0.75):
        at_real_prices(price_level)
