"""The debrief of a finished practice: the user's auction compared with the plan's."""

from scenarios.history.entries import Answered, Asked, EffectiveEntries, Sold
from scenarios.live.practice import Practice
from scenarios.live.wording import Facts, name_of
from simulator.engine.setup import StartingState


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
    answers = [row.entry for row in effective.kept if isinstance(row.entry, Answered)]
    handed_over = next((answer.call for answer in answers if answer.question == "finish"), None)
    seen = {effective.hammers[answer.call].player for answer in answers}
    seen |= {sale.player for sale in effective.progress.sales if sale.team == day.setup.team}
    gone_by = {hammer.player for hammer in effective.hammers[:handed_over]} - seen
    sales = sorted(planned.progress.sales, key=lambda sale: -sale.price_lakh)
    return [name_of(day.auction, s.player) for s in sales if s.team == day.setup.team and s.player in gone_by]


def _squad_summary(day: Practice, effective: EffectiveEntries) -> Facts:
    auction, seat = day.auction, day.now.seat
    buys = sorted((s for s in effective.progress.sales if s.team == seat.team), key=lambda sale: -sale.price_lakh)
    wins = seat.league_wins(StartingState(auction, effective.progress).state)[0]
    return {
        "wins": float(wins[seat.index]),
        "rank": 1 + int((wins > wins[seat.index]).sum()),
        "spent_lakh": sum(sale.price_lakh for sale in buys),
        "buys": [{"name": name_of(auction, s.player), "price_lakh": s.price_lakh} for s in buys],
    }


def _departures(day: Practice, effective: EffectiveEntries) -> list[Facts]:
    """Those bought above the walk-away price, and those let go when the next bid was within it; largest gap first."""
    auction = day.auction
    walk_away_by_call: dict[int, int] = {}
    frozen_lakh = 0
    for _, _, entry in effective.kept:
        if isinstance(entry, Asked):
            frozen_lakh = entry.figure.lakh
        elif isinstance(entry, Answered):
            walk_away_by_call[entry.call] = frozen_lakh
            if entry.question == "finish":  # the plan bid for this lot, whatever we had answered
                del walk_away_by_call[entry.call]
    rows = []
    for call, lakh in walk_away_by_call.items():
        if isinstance(sale := effective.hammers[call], Sold):
            ours = sale.team == day.setup.team
            overpaid = ours and sale.price_lakh > lakh
            let_go = not ours and auction.rules.ladder.above(sale.price_lakh) <= lakh
            if overpaid or let_go:
                name = name_of(auction, sale.player)
                verdict = "overpaid" if ours else f"let go to {sale.team}"
                rows.append({"name": name, "verdict": verdict, "price_lakh": sale.price_lakh, "walk_away_lakh": lakh})
    return sorted(rows, key=lambda row: -abs(row["price_lakh"] - row["walk_away_lakh"]))
