"""The whole day as plain data: what the page is drawn from, and what `GET /api/state` gives."""

from dataclasses import asdict

import numpy as np
from msgspec import to_builtins

from scenarios.history.entries import Sold
from scenarios.live.day import Day, Snapshot
from scenarios.live.debrief import debrief
from scenarios.live.finder import up_next
from scenarios.live.lot_panel import Facts, lot_panel
from scenarios.live.practice import Practice
from scenarios.live.wording import name_of, outcome
from scenarios.studies.planning.team_context import TeamContext
from simulator.squad.shapes import POSITIONS

_UP_NEXT, _BEST_LEFT = 8, 2


def panels(day: Day) -> Facts:
    with day.still():
        now, coming = day.now, up_next(day)[:_UP_NEXT]
        question = day.question if isinstance(day, Practice) else None
        looked_back = debrief(day) if isinstance(day, Practice) and not question else None
    seat, informed, standing = now.seat, now.counsel.informed, now.journal.standing
    no_side = informed is not None and not informed.room.fields_a_side
    auction, wins = day.auction, {} if no_side else now.journal.wins
    just_sold = isinstance(next(reversed(standing.facts.values()), None), Sold)
    return {
        "auction": auction.name,
        "team": seat.team,
        "revision": standing.revision,
        "working": not now.counsel.finished.is_set(),
        "trouble": now.counsel.trouble,
        "lot": lot_panel(now),
        "up_next": [] if now.block else [_coming(now, lot) for lot in coming],
        "teams": _teams(seat),
        "limits": {"players": auction.rules.squad_max, "overseas": auction.rules.overseas_max},
        "side": _side(seat),
        "best_left": _best_left(seat),
        "sold": len(standing.progress.sales),
        "price_change": _price_change(now),
        "outlook": informed.room.outlook if informed and not no_side else None,
        "wins": [wins[number] for number in (0, *standing.facts) if number in wins],
        "entries": [
            {"number": number, "name": name_of(auction, fact.player), "outcome": outcome(fact), **to_builtins(fact)}
            for number, fact in standing.facts.items()
        ],
        "takes_underbidder": just_sold and not (now.block or day.setup.practice),
        "practice": day.setup.practice,
        "question": question and asdict(question),
        "debrief": looked_back,
    }


def _coming(now: Snapshot, place: int) -> Facts:
    adviser, informed = now.counsel.adviser, now.counsel.informed
    lot, board = adviser.seat.auction.lots[place], adviser.seat.briefing.board
    return {
        "name": lot.player.name,
        "list_no": lot.list_no,
        "set": lot.set_code,
        "position": POSITIONS[board.positions[place]].value,
        "base_price_lakh": lot.base_price_lakh,
        "expected_lakh": round(float((informed.expected if informed else board.prices.at(0.5))[place])),
        "walk_away": asdict(now.counsel.ahead.get(place) or adviser.quick(place)),
    }


def _teams(seat: TeamContext) -> list[Facts]:
    state, players = seat.state, seat.auction.players
    return [
        {
            "team": code,
            "purse_lakh": int(state.purse[0, team]),
            "most_lakh": int(state.ceiling[0, 0, team]),
            "players": int(state.size[0, team]),
            "overseas": int(state.overseas[0, team]),
            "cards": int(state.cards[0, team]),
            "squad": [players[place].name for place in state.squads[0, team, : state.size[0, team]]],
        }
        for team, code in enumerate(seat.auction.codes)
    ]


def _side(seat: TeamContext) -> list[Facts]:
    """In batting order of positions. A hole has no name."""
    side, players = seat.side, seat.auction.players
    rows: list[Facts] = [
        {"position": position.value, "name": players[place].name, "overseas": players[place].overseas}
        for position, place in zip(side.positions, side.players, strict=True)
    ]
    rows += [{"position": hole.value, "name": None, "overseas": False} for hole in side.holes]
    return sorted(rows, key=lambda row: POSITIONS.index(row["position"]))


def _best_left(seat: TeamContext) -> dict[str, list[Facts]]:
    lots, values, left = seat.auction.lots, seat.strength.values, seat.for_sale.copy()
    left &= ~np.isin(np.arange(len(lots)), seat.brief.exclude)
    if on_block := seat.briefing.progress.on_block:
        left[seat.auction.index_of[on_block]] = False
    ranked = np.flatnonzero(left)[np.argsort(-values[: len(lots)][left], kind="stable")]
    return {
        position.value: [
            {"name": lots[lot].player.name, "overseas": lots[lot].player.overseas, "impact": float(values[lot])}
            for lot in ranked[seat.strength.positions[ranked] == kind][:_BEST_LEFT]
        ]
        for kind, position in enumerate(POSITIONS)
    }


def _price_change(now: Snapshot) -> float | None:
    """What has been paid over the eve's mean forecast for the same players, as a share of it."""
    sales, board = now.journal.progress.sales, now.seat.briefing.board
    forecast = board.prices.mean[[board.auction.index_of[sale.player] for sale in sales]].sum()
    return float(sum(sale.price_lakh for sale in sales) / forecast - 1) if forecast else None
