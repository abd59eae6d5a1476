"""Why a player has the walk-away price that he has, in a sentence."""

import numpy as np

from scenarios.studies.planning.advice import Adviser
from scenarios.studies.planning.walk_away import WalkAway
from simulator.league.money import crore
from simulator.league.players import Position
from simulator.squad.shapes import POSITIONS
from simulator.valuation.similarity import trait_names

# He is said to start if he makes the side in this share of the squads that we end with.
_STARTS = 0.6
_SQUADS_TRIED = 200
# We stay out of a lot if our price wins him less often than this.
_STAYS_OUT = 0.1


def within_reach(adviser: Adviser, lot: int, walk_away: WalkAway) -> bool:
    """Whether our price has a real chance of winning him."""
    return adviser.room.p_win(lot, walk_away.lakh) >= _STAYS_OUT


def reason(adviser: Adviser, lot: int, walk_away: WalkAway) -> str:
    """One sentence that explains the walk-away price of a lot."""
    seat, needs_scouting = adviser.seat, adviser.needs_scouting(lot)
    if not seat.most[lot]:
        return _why_unavailable(adviser, lot)
    if lot in seat.brief.lock:
        rival_card = seat.matchable[lot] and not seat.cards[lot]
        card = "; his old team can match, so he may cost far more than his forecast" if rival_card else ""
        return f"Locked, so this is all that can be spared for him{card}{'; he needs scouting' * needs_scouting}."
    if needs_scouting:
        return "Needs scouting: he has played too little on record to be priced."
    if not adviser.room.fields_a_side:
        return f"{_part(adviser, lot)}, in a squad too small to field a side."
    worth = f"{_part(adviser, lot)} and adds {adviser.room.wins_over(lot):.2f} wins"
    if not within_reach(adviser, lot, walk_away):
        return f"{worth}, {_why_stay_out(adviser, lot)}."
    if walk_away.lakh == seat.legal(lot, np.inf):
        capped = seat.most[lot] < seat.state.ceiling[0, 0, seat.index]
        return f"{worth}; our limit is {'the cap in the brief' if capped else 'all that we may spend'}."
    card = "; we can match for him" if seat.cards[lot] else ""
    if not (others := adviser.fallbacks(lot)):
        return f"{worth}, and nobody close comes later{card}."
    if (lost := others[0].wins_lost) < 0.005:
        return f"{worth}, but one as good comes later{card}."
    return f"{worth}, {lost:.2f} more than his best fallback{card}."


def _why_stay_out(adviser: Adviser, lot: int) -> str:
    """What he would cost against what he is worth, and whom we would rather have in his position."""
    seat, room, groups = adviser.seat, adviser.room, adviser.seat.briefing.board.position_groups
    cost = f"which is not worth the {crore(adviser.to_win[lot])} that it should take"
    if adviser.to_win[lot] > seat.most[lot]:
        cost = f"but should take {crore(adviser.to_win[lot])}, more than we may spend"
    appeal = room.p_ours * seat.strength.values[: len(room.p_ours)] * (groups[: len(room.p_ours)] == groups[lot])
    appeal[lot] = 0
    other = int(np.argmax(appeal * (seat.most > 0) * ~seat.needs_scouting))
    if not (appeal[other] and seat.most[other]) or room.p_ours[other] < _STAYS_OUT:
        return cost
    name, price, adds = seat.auction.players[other].name, crore(adviser.expected[other]), room.wins_over(other)
    return f"{cost}; {name} adds {adds:.2f} for about {price}" if adds >= room.wins_over(lot) / 2 else cost


def _start_share(adviser: Adviser, lot: int) -> float:
    """How often he would make the side, over the squads that we end with."""
    squads = adviser.room.squads[:_SQUADS_TRIED]
    with_him = np.column_stack([np.where(squads == lot, -1, squads), [lot] * len(squads)])
    return float(adviser.seat.strength.picked(with_him)[:, 0, -1].mean())


def starts(adviser: Adviser, lot: int) -> bool:
    """Whether he would start or compete for a place, and not merely give cover."""
    return _start_share(adviser, lot) >= 1 - _STARTS


def _part(adviser: Adviser, lot: int) -> str:
    """Whether he would start, compete or give cover, and in which position."""
    seat, share = adviser.seat, _start_share(adviser, lot)
    position = POSITIONS[seat.strength.positions[lot]]
    opens = position is Position.KEEPER and "opens" in trait_names(seat.briefing.board.players["traits"].iloc[lot])
    label = "keeper or opener" if opens else position
    if share < 1 - _STARTS:
        return f"Gives cover at {label}"
    if share < _STARTS:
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
