"""Inferring the missing bids of a real sale, where those on record do not lead to its price."""

from dataclasses import replace
from typing import TypeVar

import numpy as np

from scenarios.history.recorded import RecordedSales
from simulator.engine.state import NOBODY
from simulator.league.errors import UserError
from simulator.league.money import crore

Record = TypeVar("Record", bound=RecordedSales)


def infer_missing_bids(record: Record) -> Record:
    """The record, with the losing bids, declined matches and openings that make a replay give every real price."""
    ceilings, holders = record.bidding_power
    ladder, final_raise = record.auction.rules.ladder, record.auction.rules.right_to_match == "final-raise"
    bids = np.minimum(record.losing_bids, ceilings)
    unexplained: list[int] = []
    inferred: set[tuple[int, int]] = set()
    declined: set[int] = set()
    openings: dict[int, int] = {}
    for lot in np.flatnonzero(record.winner != NOBODY).tolist():
        price, base = int(record.price[lot]), record.auction.lots[lot].base_price_lakh
        row, matched = bids[lot], record.matched[lot]
        leader = winner = int(record.winner[lot])
        if matched:
            leader = _matched_rival(record, lot)
            if row[leader] < price:
                inferred.add((lot, leader))
            row[leader] = price
            # The team that matched had no need to bid, but would not have let him go unsold.
            row[winner] = base if price > base else 0
        others = np.where(np.arange(len(row)) == leader, 0, row)
        under, last_losing = int(others.argmax()), ladder.legal_bid(price - 1, base)
        hammer = ladder.above(int(others[under])) if others[under] >= base else base
        reachable = hammer < price == ladder.legal_bid(price, base)
        if hammer == price or (reachable and matched and final_raise):
            continue
        unexplained.append(lot)
        if reachable and matched:
            row[winner] = last_losing
        elif reachable and final_raise and under == holders[lot] and row[under] >= base:
            # The old team's figure is the bid that it offered to match, so its own bids stopped short of that.
            rung_before = ladder.legal_bid(row[under] - 1, base)
            row[under] = 0
            if row.max() < rung_before:
                row[under] = rung_before
            declined.add(lot)
        elif reachable and others[under] >= base and ceilings[lot, under] >= last_losing:
            row[under] = last_losing
            inferred.add((lot, under))
        else:
            openings[lot] = price
    return replace(
        record,
        losing_bids=bids,
        is_complete=True,
        unexplained=tuple(unexplained),
        inferred=frozenset(inferred),
        declined=frozenset(declined),
        openings=openings,
    )


def _matched_rival(record: RecordedSales, lot: int) -> int:
    """Whose bid was matched: of those who could pay the price, the highest on record, or else the richest."""
    ceilings, winner = record.bidding_power.ceilings[lot], record.winner[lot]
    able = [team for team, most in enumerate(ceilings) if team != winner and most >= record.price[lot]]
    if not able:
        raise UserError(
            f"{record.auction.codes[winner]} cannot have matched {crore(record.price[lot])} for "
            f"{record.auction.players[lot].name}: no other side could bid that when he came up. "
            "Check his rtm and sale_order."
        )
    return max(able, key=lambda team: (record.losing_bids[lot, team], ceilings[team]))
