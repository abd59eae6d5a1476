"""Who has missed whom today: a real underbidder turns to a fallback, just as a simulated one does."""

from collections.abc import Iterable

import numpy as np

from simulator.engine.bidder import View
from simulator.engine.state import read_only
from strategies.agent.list_outlook import ListOutlook
from strategies.agent.state import AgentState, update_after_sale
from strategies.strategy import Briefing


def missed_lots(briefing: Briefing) -> dict[tuple[int, int], int]:
    """By team and job, the last lot for which it was the underbidder, unless it has bought for that job since."""
    auction, missed = briefing.board.auction, {}
    for sale in briefing.progress.sales:
        lot = auction.index_of[sale.player]
        job = int(briefing.board.jobs[lot])
        if sale.underbidder:
            missed[auction.codes.index(sale.underbidder), job] = lot
        missed.pop((auction.codes.index(sale.team), job), None)
    return missed


def retarget_after_misses(
    view: View, outlook: ListOutlook, agent_state: AgentState, missed: Iterable[tuple[int, int]]
) -> None:
    """Show a new mind each team and the lot that it missed, as if the hammer had just fallen in every run."""
    for team, lot in missed:
        lots, buyer, under = (np.full_like(view.state.lot, one) for one in (lot, view.state.owner[0, lot], team))
        state = read_only(view.state._replace(lot=lots, leader=buyer, underbidder=under))
        update_after_sale(view.terms, state, outlook, agent_state, True, True, True)
