"""Journal entries in words, for the page."""

from typing import Any

from scenarios.history.entries import Fact, Marked, Passed, Rated, Sold
from simulator.league.auction import Auction
from simulator.league.money import crore

# Plain data for the page's templates and for JSON.
Facts = dict[str, Any]

_MARKS = {"lock": "locked", "exclude": "excluded", "free": "neither locked nor excluded"}


def outcome(fact: Fact) -> str:
    """What the entry says of its player, such as `to GT at 15.75 cr`."""
    match fact:
        case Sold():
            under = f", over {fact.underbidder}" if fact.underbidder else ""
            return f"{'matched by' if fact.rtm else 'to'} {fact.team} at {crore(fact.price_lakh)}{under}"
        case Passed():
            return "unsold"
        case Marked():
            return _MARKS[fact.mark]
        case Rated():
            return f"rated {fact.impact:g} runs" if fact.impact is not None else f"rated {fact.grade or 'as before'}"


def name_of(auction: Auction, key: str) -> str:
    return auction.player(key).name


def sentence(auction: Auction, fact: Fact) -> str:
    """The player's name and the `outcome`."""
    return f"{name_of(auction, fact.player)} {outcome(fact)}"


def off_ladder(auction: Auction, player: str, lakh: int) -> str:
    """A remark on a price that the usual increments do not lead to, or nothing if they do."""
    ladder = auction.rules.ladder
    below = ladder.legal_bid(
        min(lakh, max(team.purse_lakh for team in auction.teams)), auction.lot(player).base_price_lakh
    )
    if below in (0, lakh) or (above := ladder.above(below)) <= lakh:  # an illegal price is refused, with its own reason
        return ""
    return f"{crore(lakh)} is off the bid ladder, which goes from {crore(below)} to {crore(above)}"
