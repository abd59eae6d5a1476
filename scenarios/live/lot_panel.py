"""All that is shown of the lot on the block, as plain data."""

from dataclasses import asdict
from typing import Any

from scenarios.live.day import Snapshot
from scenarios.studies.planning.advice import Adviser, WalkAway
from scenarios.studies.planning.reasons import reason
from strategies.agent.fallbacks import missed_lots

Facts = dict[str, Any]


def lot_panel(now: Snapshot) -> Facts | None:
    """What needs the forecast of the room is None until that is made; the price model gives the price meanwhile."""
    block, walk_away, counsel = now.block, now.walk_away, now.counsel
    if block is None or walk_away is None or counsel.lot is None:
        return None
    place, seat, informed = counsel.lot, counsel.adviser.seat, counsel.informed
    lot, board = seat.auction.lots[place], seat.briefing.board
    ask, row = block.ask_lakh or lot.base_price_lakh, board.players.iloc[place]
    price_at = informed.room.cost_at if informed else board.prices.at
    return {
        "player": block.player,
        "name": lot.player.name,
        "list_no": lot.list_no,
        "set": lot.set_code,
        "position": str(row["position"]),
        "country": lot.player.country,
        "overseas": lot.player.overseas,
        "age": None if (age := lot.player.age(seat.auction.date)) is None else int(age),
        "grade": row["grade"],
        "impact": float(row["impact"]),
        "mark": "locked" if place in seat.brief.lock else "excluded" if place in seat.brief.exclude else None,
        "base_price_lakh": lot.base_price_lakh,
        "ask_lakh": ask,
        "walk_away": asdict(walk_away),
        "sheet_lakh": now.journal.setup.sheet.get(place),
        "frozen": block.figure is not None,
        "refining": not (block.figure or counsel.played or counsel.refined.is_set()),
        "solved_lakh": counsel.solved and counsel.solved.lakh,
        # A correction can leave us less than a figure that was frozen before it.
        "bid": bool(ask <= min(walk_away.lakh, seat.most[place])),
        "expected_lakh": [round(float(price_at(level)[place])) for level in (0.1, 0.5, 0.9)],
        "match": _match(now, place, ask, walk_away),
        "bid_to_lakh": informed and informed.bid_to(place, walk_away),
        "why": informed and reason(informed, place, walk_away),
        "p_win": informed and informed.room.p_win(place, walk_away.lakh),
        "rivals": informed and _rivals(informed, place),
        "fallbacks": informed and _fallbacks(informed, place),
    }


def _match(now: Snapshot, lot: int, ask: int, walk_away: WalkAway) -> Facts | None:
    """Whether to use our card at the ask; or, against a rival's, how far to raise if we lead at the ask."""
    adviser, informed = now.counsel.adviser, now.counsel.informed
    if not adviser.seat.matchable[lot]:
        return None
    ours = bool(adviser.seat.cards[lot])
    raises = not ours and adviser.seat.auction.rules.right_to_match == "final-raise" and ask <= walk_away.lakh
    return {
        "team": adviser.seat.auction.lots[lot].rtm_team,
        "ours": ours,
        "should_match": adviser.should_match(lot, ask, walk_away),
        "raise": asdict(informed.final_raise(lot, ask, walk_away)) if informed and raises else None,
    }


def _rivals(adviser: Adviser, lot: int) -> list[Facts]:
    """`missed` is the last of his kind for whom that team was the underbidder."""
    seat, board = adviser.seat, adviser.seat.briefing.board
    missed = {
        team: board.auction.players[lost].name
        for (team, job), lost in missed_lots(seat.briefing).items()
        if job == board.jobs[lot]
    }
    position, rows = board.players["position"].iloc[lot], []
    for rival in adviser.room.rivals(lot, 4):
        team = board.auction.codes.index(rival.team)
        holes = seat.briefing.strength.side(seat.state.squads[0, team]).holes
        rows.append(asdict(rival) | {"has_hole": position in holes, "missed": missed.get(team)})
    return rows


def _fallbacks(adviser: Adviser, lot: int) -> list[Facts]:
    lots = adviser.seat.auction.lots
    return [
        {
            "name": lots[other.lot].player.name,
            "set": lots[other.lot].set_code,
            "price_lakh": other.price_lakh,
            "wins_lost": float(other.wins_lost),
        }
        for other in adviser.fallbacks(lot)
    ]
