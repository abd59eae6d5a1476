"""The auction day as plain data: what the page is drawn from, and what `GET /api/state` gives."""

from dataclasses import asdict

import numpy as np
from msgspec import to_builtins

from scenarios.history.entries import Fact, Marked, Rated, Sold
from scenarios.live.day import Day, Snapshot
from scenarios.live.debrief import debrief
from scenarios.live.finder import up_next
from scenarios.live.plan_bidder import sheet_in_force
from scenarios.live.practice import Practice
from scenarios.live.wording import Facts, name_of, off_ladder, outcome
from scenarios.studies.planning.advice import Adviser, WalkAway
from scenarios.studies.planning.reasons import reason
from scenarios.studies.planning.team_context import TeamContext
from simulator.league.auction import Auction
from simulator.squad.shapes import POSITIONS
from strategies.agent.state import missed_lots

_UP_NEXT, _BEST_LEFT = 8, 2


def panels(day: Day) -> Facts:
    """The data of every panel of the page, as of one consistent state."""
    with day.locked():
        now, coming = day.now, up_next(day)[:_UP_NEXT]
        question = day.question if isinstance(day, Practice) else None
        news = day.news if isinstance(day, Practice) else ""
        review = debrief(day) if isinstance(day, Practice) and not question else None
    seat, informed, effective = now.seat, now.advice.informed, now.journal.effective
    no_side = informed is not None and not informed.room.fields_a_side
    auction, wins = day.auction, {} if no_side else now.journal.wins
    just_sold = isinstance(next(reversed(effective.facts.values()), None), Sold)
    return {
        "auction": auction.name,
        "team": seat.team,
        "revision": effective.revision,
        "working": not (now.advice.forecast_made.is_set() and now.advice.refined.is_set()),
        "trouble": now.advice.trouble,
        "lot": lot_panel(now),
        "up_next": [] if now.block else [_upcoming_lot(now, lot) for lot in coming],
        "teams": _teams(seat),
        "limits": {"players": auction.rules.squad_max, "overseas": auction.rules.overseas_max},
        "side": _side(now),
        "best_left": _best_left(seat),
        "sold": len(effective.progress.sales),
        "price_change": _price_change(now),
        "outlook": informed.room.outlook if informed and not no_side else None,
        "wins": [wins[number] for number in (0, *effective.facts) if number in wins],
        "entries": [_entry(auction, number, fact) for number, fact in effective.facts.items()],
        "instructions": _instructions(now),
        "takes_underbidder": just_sold and not (now.block or day.setup.practice),
        "practice": day.setup.practice,
        "question": question and asdict(question),
        "news": news,
        "debrief": review,
    }


def _entry(auction: Auction, number: int, fact: Fact) -> Facts:
    return {
        "number": number,
        "name": name_of(auction, fact.player),
        "outcome": outcome(fact),
        "remark": off_ladder(auction, fact.player, fact.price_lakh) if isinstance(fact, Sold) else "",
        **to_builtins(fact),
    }


def _instructions(now: Snapshot) -> list[Facts]:
    """The locks and exclusions of unsold players and the day's ratings, each with the line that takes it back."""
    auction, brief, facts = now.journal.auction, now.journal.brief, now.journal.effective.facts.values()
    sold = {sale.player for sale in now.journal.progress.sales}
    marks = [Marked(auction.players[lot].key, "lock") for lot in brief.lock]
    marks += [Marked(auction.players[lot].key, "exclude") for lot in brief.exclude]
    ratings = {fact.player: fact for fact in facts if isinstance(fact, Rated)}.values()
    standing: list[tuple[Fact, str]] = [(mark, f"free @{mark.player}") for mark in marks if mark.player not in sold]
    standing += [(rated, f"rate @{rated.player} reset") for rated in ratings if rated != Rated(rated.player)]
    return [{"name": name_of(auction, f.player), "outcome": outcome(f), "take_back": line} for f, line in standing]


def _upcoming_lot(now: Snapshot, index: int) -> Facts:
    adviser = now.advice.adviser
    lot, board = adviser.seat.auction.lots[index], adviser.seat.briefing.board
    return {
        "player": lot.player.key,
        "name": lot.player.name,
        "list_no": lot.list_no,
        "set": lot.set_code,
        "position": POSITIONS[board.positions[index]].value,
        "base_price_lakh": lot.base_price_lakh,
        "expected_lakh": int(adviser.expected[index]),
        "walk_away": asdict(now.advice.ahead.get(index) or adviser.quick(index)),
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
            "squad": [players[index].name for index in state.squads[0, team, : state.size[0, team]]],
        }
        for team, code in enumerate(seat.auction.codes)
    ]


def _side(now: Snapshot) -> list[Facts]:
    """In batting order of positions. A hole has no name."""
    side, players = now.advice.side, now.seat.auction.players
    rows: list[Facts] = [
        {"position": position.value, "name": players[index].name, "overseas": players[index].overseas}
        for position, index in zip(side.positions, side.players, strict=True)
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
            for lot in ranked[seat.strength.positions[ranked] == index][:_BEST_LEFT]
        ]
        for index, position in enumerate(POSITIONS)
    }


def _price_change(now: Snapshot) -> float | None:
    """What has been paid over the pre-auction mean forecast for the same players, as a share of it."""
    sales, board = now.journal.progress.sales, now.seat.briefing.board
    forecast = board.prices.mean[[board.auction.index_of[sale.player] for sale in sales]].sum()
    return float(sum(sale.price_lakh for sale in sales) / forecast - 1) if forecast else None


def lot_panel(now: Snapshot) -> Facts | None:
    """The lot on the block. Figures that need the room forecast are None until it is ready."""
    block, walk_away, advice = now.block, now.walk_away, now.advice
    if block is None or walk_away is None or advice.lot is None:
        return None
    index, seat, informed = advice.lot, advice.adviser.seat, advice.informed
    lot, board = seat.auction.lots[index], seat.briefing.board
    ask, row = block.ask_lakh or lot.base_price_lakh, board.players.iloc[index]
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
        "mark": "locked" if index in seat.brief.lock else "excluded" if index in seat.brief.exclude else None,
        "base_price_lakh": lot.base_price_lakh,
        "ask_lakh": ask,
        "walk_away": asdict(walk_away),
        "sheet_lakh": sheet_in_force(now.journal).get(index),
        "frozen": now.frozen is not None,
        "refining": not (now.frozen or advice.played or advice.refined.is_set()),
        # A correction can leave us less than a figure that was frozen before it.
        "bid": bool(ask <= min(walk_away.lakh, seat.most[index])),
        "expected_lakh": [round(float(board.prices.at(level)[index])) for level in (0.1, 0.5, 0.9)],
        "match": _match(now, index, ask, walk_away),
        "to_win_lakh": informed and int(informed.to_win[index]),
        "why": informed and reason(informed, index, walk_away),
        "p_win": informed and informed.room.p_win(index, walk_away.lakh),
        "rivals": informed and _rivals(informed, index),
        "fallbacks": informed and _fallbacks(informed, index),
    }


def _match(now: Snapshot, lot: int, ask: int, walk_away: WalkAway) -> Facts | None:
    """Whether to use our card at the ask; or, against a rival's, how far to raise if we lead at the ask."""
    adviser, informed = now.advice.adviser, now.advice.informed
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
    """The likeliest rival bidders. `missed` is the last player of this role for whom one was the underbidder."""
    seat, board = adviser.seat, adviser.seat.briefing.board
    missed = {
        team: board.auction.players[lost].name
        for (team, role), lost in missed_lots(seat.briefing).items()
        if role == board.position_groups[lot]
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
            "walk_away_lakh": other.walk_away_lakh,
            "wins_lost": float(other.wins_lost),
        }
        for other in adviser.fallbacks(lot)
    ]
