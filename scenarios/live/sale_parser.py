"""A result as the analyst types it: `gt 15.75`, `g 75 mi`, `rtm 18 srh`, `u`."""

import re

from scenarios.history.entries import Passed, Sold
from simulator.league.auction import Auction
from simulator.league.errors import UserError
from simulator.league.money import parse_money
from simulator.league.names import normalised
from simulator.league.teams import find_team

UNSOLD = ("u", "unsold", "pass")
_AMOUNT = re.compile(r"(?<!\S)₹?(\d{1,9}(?:\.\d{0,9})?|\.\d{1,9})\s*(cr|crores?|l|lakhs?|lacs?)?(?!\S)", re.IGNORECASE)


def split_at_amount(text: str, base_price: int) -> tuple[str, int | None, str]:
    """What comes before the amount, its lakh, and what comes after.

    With no unit, a whole number is lakh if that reaches the base price, and any other is crore.
    """
    found = _AMOUNT.search(text)
    if not found:
        return text, None, ""
    unit = found[2] or ("L" if found[1].isdecimal() and int(found[1]) >= base_price else "cr")
    return text[: found.start()].strip(), parse_money(found[1].rstrip(".") + unit), text[found.end() :].strip()


def team_of(auction: Auction, text: str) -> str:
    """A code, as much of one as is unique, or a name."""
    typed = normalised(text)
    begun = [code for code in auction.codes if normalised(code) == typed]
    begun = begun or [code for code in auction.codes if typed and normalised(code).startswith(typed)]
    if len(begun) > 1:
        raise UserError(f"{text!r} could be {' or '.join(begun)}. Type another letter.")
    return begun[0] if begun else find_team(auction, text)


def read_result(auction: Auction, player: str, text: str, price_lakh: int | None = None) -> Sold | Passed:
    """Buyer, price and underbidder, with `rtm` anywhere. `price_lakh` is taken if none is typed."""
    if text.lower() in UNSOLD:
        return Passed(player)
    lot, words = auction.lot(player), text.split()
    rest = [word for word in words if word.lower() != "rtm"]
    rtm = len(rest) < len(words)
    buyer, lakh, under = split_at_amount(" ".join(rest), lot.base_price_lakh)
    if lakh is None:
        buyer, _, under = buyer.partition(" ")
        if (lakh := price_lakh) is None:
            raise UserError("Give the price after the buyer, as in: gt 15.75")
    if not buyer and not rtm:
        buyer, _, under = under.partition(" ")
    if not buyer and not (rtm and lot.rtm_team):
        raise UserError(f"No team has a right to match for {lot.player.name}." if rtm else "Give the buyer too.")
    team = team_of(auction, buyer) if buyer else str(lot.rtm_team)
    return Sold(player, team, lakh, rtm, team_of(auction, under) if under else None)
