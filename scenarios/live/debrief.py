"""The debrief of a finished practice: the user's auction compared with the plan's."""

from itertools import pairwise

from scenarios.history.entries import Answered, Asked, EffectiveEntries, Passed, Sold
from scenarios.live.plan_bidder import sheet_in_force
from scenarios.live.practice import Practice
from scenarios.live.wording import Facts, name_of
from simulator.engine.setup import StartingState
from simulator.squad.season import fields_a_side

# What was done, the price at which it was, and our limit.
_Departure = tuple[str, int, int]


def debrief(day: Practice) -> Facts:
    """Our squad and the plan's in the same auction, and each lot where we departed from our walk-away price."""
    effective, planned = day.now.journal.effective, EffectiveEntries().after(day.by_the_plan.hammers)
    return {
        "ours": _squad_summary(day, effective),
        "plan": _squad_summary(day, planned),
        "departures": _departures(day, effective),
        "skipped": _skipped(day, effective, planned),
    }


def _skipped(day: Practice, effective: EffectiveEntries, planned: EffectiveEntries) -> list[str]:
    """The plan's buys, dearest first, whom the user skipped without being asked to bid."""
    answers = effective.answers
    seen = {effective.hammers[answer.call].player for answer in answers}
    seen |= {sale.player for sale in effective.progress.sales if sale.team == day.setup.team}
    gone_by = {hammer.player for hammer in effective.hammers[: _handed_over(answers)]} - seen
    sales = sorted(planned.progress.sales, key=lambda sale: -sale.price_lakh)
    return [name_of(day.auction, s.player) for s in sales if s.team == day.setup.team and s.player in gone_by]


def _squad_summary(day: Practice, effective: EffectiveEntries) -> Facts:
    """The buys, dearest first, and the expected wins among the rivals' final squads; none if we cannot field a side."""
    auction, seat, end = day.auction, day.now.seat, StartingState(day.auction, effective.progress).state
    answers, wins = effective.answers, seat.league_wins(end)[0]
    handed_over = _handed_over(answers)
    answered = {answer.call for answer in answers}

    def buyer(call: int) -> str:
        if not answers or (handed_over is not None and call >= handed_over):
            return "plan"
        return "you" if call in answered else "minimum"

    buys: list[Facts] = [
        {"name": name_of(auction, sale.player), "price_lakh": sale.price_lakh, "by": buyer(call)}
        for call, sale in enumerate(effective.hammers)
        if isinstance(sale, Sold) and sale.team == seat.team
    ]
    has_side = bool(fields_a_side(end.size)[seat.index])
    return {
        "players": int(end.size[0, seat.index]),
        "wins": float(wins[seat.index]) if has_side else None,
        "rank": 1 + int((wins > wins[seat.index]).sum()) if has_side else None,
        "spent_lakh": sum(buy["price_lakh"] for buy in buys),
        "buys": sorted(buys, key=lambda buy: -buy["price_lakh"]),
    }


def _departures(day: Practice, effective: EffectiveEntries) -> list[Facts]:
    """Each lot on which an answer went against the page's advice at the time; largest gap first."""
    auction, sheet, handed_over = day.auction, sheet_in_force(day.now.journal), _handed_over(effective.answers)
    turns: dict[int, list[tuple[Asked, Answered]]] = {}
    for (_, _, asked), (_, _, answer) in pairwise(effective.kept):
        # The plan bid for the lot on which it took over, whatever we had answered.
        if isinstance(asked, Asked) and isinstance(answer, Answered) and answer.call != handed_over:
            turns.setdefault(answer.call, []).append((asked, answer))
    rows: list[Facts] = []
    for call, on_lot in turns.items():
        result = effective.hammers[call]
        on_sheet = sheet.get(auction.index_of[result.player])
        if found := _overbid(day, on_lot, result, on_sheet) or _let_go(day, *on_lot[-1], result, on_sheet):
            verdict, lakh, limit = found
            name = name_of(auction, result.player)
            rows.append({"name": name, "verdict": verdict, "price_lakh": lakh, "walk_away_lakh": limit})
    return sorted(rows, key=lambda row: -abs(row["price_lakh"] - row["walk_away_lakh"]))


def _overbid(
    day: Practice, turns: list[tuple[Asked, Answered]], result: Sold | Passed, on_sheet: int | None
) -> _Departure | None:
    """A bid past both the walk-away price and the sheet's limit, whether or not it won him."""
    for asked, answer in reversed(turns):
        limit = max(asked.figure.lakh, on_sheet or 0)
        is_new_bid = answer.lakh > asked.ask_lakh if answer.question == "raise" else answer.lakh >= asked.ask_lakh
        if is_new_bid and answer.lakh > limit:
            if isinstance(result, Sold) and result.team == day.setup.team and result.price_lakh > limit:
                return "overpaid", result.price_lakh, limit
            return "bid too high", answer.lakh, limit
    return None


def _let_go(
    day: Practice, asked: Asked, answer: Answered, result: Sold | Passed, on_sheet: int | None
) -> _Departure | None:
    """Giving up a player whom a bid within both the walk-away price and the sheet's limit could have won."""
    limit = asked.figure.lakh if on_sheet is None else min(asked.figure.lakh, on_sheet)
    if isinstance(result, Passed):
        return ("passed, and he went unsold", asked.ask_lakh, limit) if asked.ask_lakh <= limit else None
    if result.team == day.setup.team:
        return None
    if answer.question == "raise":
        is_short = result.price_lakh < (answer.advised_lakh or 0) <= limit
        return (f"raised too little, and {result.team} matched", result.price_lakh, limit) if is_short else None
    needed = result.price_lakh if answer.question == "match" else day.auction.rules.ladder.above(result.price_lakh)
    return (f"let go to {result.team}", result.price_lakh, limit) if needed <= limit else None


def _handed_over(answers: list[Answered]) -> int | None:
    """The call at which the plan took over, if it did."""
    return next((answer.call for answer in answers if answer.question == "finish"), None)
