"""Guessed releases in a what-if, which every arm draws run by run as `simulate` does."""

from collections.abc import Sequence

from scenarios.compare.scenario import Scenario
from simulator.records.next_auction.drawn_releases import with_releases_drawn


def with_releases_left_to_chance(opening: Scenario, arms: Sequence[Scenario]) -> list[Scenario]:
    """The `arms`, each of which is `opening` with some changes, with their guessed releases drawn in each run.

    A player whom any arm moves, sells or chases is taken as written in all of them, so that the change is certain.
    Nothing is drawn once an auction is under way, since its list is then known.
    """
    progress = opening.briefing.progress
    if progress.sales or progress.passed or progress.on_block:
        return list(arms)
    named = set().union(*(named_players(opening, arm) for arm in arms))
    return [arm.with_auction(with_releases_drawn(arm.auction.with_settled(named))) for arm in arms]


def named_players(opening: Scenario, arm: Scenario) -> set[str]:
    """The keys of those whom `arm` has moved, given a new fee, sold or chased."""
    was, now = (
        {(lot.player.key, "", 0) for lot in each.auction.lots}
        | {(held.player.key, held.team, held.fee_lakh) for held in each.auction.held}
        for each in (opening, arm)
    )
    sold = {sale.player for sale in arm.briefing.progress.sales}
    return {key for key, _, _ in was ^ now}.union(sold, *arm.fixations.values())
