"""Validates an entry before it goes in the journal. The engine checks the rules of a sale."""

from scenarios.history.entries import (
    Called,
    Corrected,
    EffectiveEntries,
    Entry,
    Fact,
    Marked,
    Passed,
    Rated,
    Sold,
    Underbid,
)
from scenarios.history.journal import Journal
from simulator.league.auction import Auction
from simulator.league.errors import UserError, unknown_name_error
from simulator.valuation.scouting import Report


def check_entry(journal: Journal, entry: Entry) -> None:
    """Raise `UserError` if the entry cannot follow those in the journal."""
    auction, facts = journal.auction, journal.effective.facts
    if isinstance(entry, Corrected | Underbid) and entry.number not in facts:
        raise UserError(f"No sale, pass or instruction stands at entry {entry.number}.")
    if isinstance(entry, Corrected) and entry.entry:
        check_entry(journal, entry.entry)
    elif isinstance(entry, Underbid):
        if not isinstance(sale := facts[entry.number], Sold):
            raise UserError(f"Entry {entry.number} is not a sale, so it has no underbidder.")
        _check_teams(auction, sale.team, entry.team)
    elif isinstance(entry, Fact | Called) and entry.player is not None:
        if (index := auction.index_of.get(entry.player)) is None:
            raise unknown_name_error("player key", entry.player, auction.index_of)
        name = auction.players[index].name
        if isinstance(entry, Rated):
            Report(entry.player, entry.impact, grade=entry.grade).check(auction)
        elif held := auction.held_at(index):
            raise UserError(f"{name} is held by {held.team}, and is not for sale.")
        elif isinstance(entry, Sold):
            _check_teams(auction, entry.team, entry.underbidder)
        elif isinstance(entry, Called | Marked):
            for earlier in journal.progress.sales:
                if earlier.player == entry.player:
                    raise UserError(f"{name} is already sold to {earlier.team}. To change that, type: fix {name}")


def check_passes(auction: Auction, effective: EffectiveEntries) -> None:
    """Raise `UserError` if a player goes unsold after he was sold."""
    buyers: dict[str, str] = {}
    for fact in effective.hammers:
        if isinstance(fact, Passed) and fact.player in buyers:
            name = auction.player(fact.player).name
            raise UserError(f"{name} cannot go unsold: he is already sold to {buyers[fact.player]}.")
        if isinstance(fact, Sold):
            buyers[fact.player] = fact.team


def _check_teams(auction: Auction, buyer: str, underbidder: str | None) -> None:
    for team in (buyer, underbidder):
        if team is not None and team not in auction.codes:
            raise unknown_name_error("team", team, auction.codes)
    if buyer == underbidder:
        raise UserError(f"{buyer} bought him, so cannot be the underbidder.")
