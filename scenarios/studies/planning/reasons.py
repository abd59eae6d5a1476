"""Why a player has the walk-away price that he has, in a sentence."""

import numpy as np

from scenarios.studies.planning.advice import Adviser, WalkAway
from simulator.league.players import Position
from simulator.squad.shapes import POSITIONS
from simulator.valuation.similarity import trait_names

# He is said to start if he makes the side in this share of the squads that we end with.
_STARTS = 0.6
_SQUADS_TRIED = 200


def reason(adviser: Adviser, lot: int, walk_away: WalkAway) -> str:
    """One sentence that explains the walk-away price of a lot."""
    seat, needs_scouting = adviser.seat, adviser.needs_scouting(lot)
    if not seat.most[lot]:
        return _why_unavailable(adviser, lot)
    if lot in seat.brief.lock:
        return f"Locked, so this is all that can be spared for him{'; he needs scouting' if needs_scouting else ''}."
    if needs_scouting:
        return "Needs scouting: he has played too little on record to be priced."
    if not adviser.room.fields_a_side:
        return f"{_part(adviser, lot)}, in a squad too small to field a side."
    worth = f"{_part(adviser, lot)} and adds {adviser.room.wins_over(lot):.2f} wins"
    if not walk_away.lakh:
        return f"{worth}, but his base price and his place buy more elsewhere."
    if walk_away.lakh == seat.legal(lot, np.inf):
        capped = seat.most[lot] < seat.state.ceiling[0, 0, seat.index]
        return f"{worth}; our limit is {'the cap in the brief' if capped else 'all that we may spend'}."
    if adviser.room.slack_lakh and adviser.bid_to(lot, walk_away) < walk_away.lakh:
        return f"{worth}; our limit is high because money will be left over."
    card = "; we can match for him" if seat.cards[lot] else ""
    if not (others := adviser.fallbacks(lot)):
        return f"{worth}, and nobody close comes later{card}."
    if (lost := others[0].wins_lost) < 0.005:
        return f"{worth}, but one as good comes later{card}."
    return f"{worth}, {lost:.2f} more than his best fallback{card}."


def _part(adviser: Adviser, lot: int) -> str:
    """Whether he would start, compete or give cover, and in which position."""
    seat, squads = adviser.seat, adviser.room.squads[:_SQUADS_TRIED]
    with_him = np.column_stack([np.where(squads == lot, -1, squads), [lot] * len(squads)])
    starts = seat.strength.picked(with_him)[:, 0, -1].mean()
    position = POSITIONS[seat.strength.positions[lot]]
    opens = position is Position.KEEPER and "opens" in trait_names(seat.briefing.board.players["traits"].iloc[lot])
    label = "keeper or opener" if opens else position
    if starts < 1 - _STARTS:
        return f"Gives cover at {label}"
    if starts < _STARTS:
        return f"Competes for a place at {label}"
    return f"Fills the hole at {position}" if position in seat.side.holes else f"Starts at {label}"


def _why_unavailable(adviser: Adviser, lot: int) -> str:
    seat, rules = adviser.seat, adviser.seat.auction.rules
    if (owner := seat.state.owner[0, lot]) >= 0:
        return f"Sold to {seat.auction.codes[owner]}."
    if lot in seat.brief.exclude:
        return "Excluded."
    if len(seat.squad) >= rules.squad_max:
        return "Our squad is full."
    if seat.strength.overseas[lot] and seat.state.overseas[0, seat.index] >= rules.overseas_max:
        return "Our overseas places are full."
    affordable = seat.state.ceiling[0, 0, seat.index] >= seat.auction.lots[lot].base_price_lakh
    return f"His base price is over {'the cap in the brief' if affordable else 'what we may spend'}."
