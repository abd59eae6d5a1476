"""Reading and printing money. It is held as integer lakh, printed in crore, and typed in either."""

import re
from decimal import Decimal

from simulator.league.errors import UserError

LAKH_PER_CRORE = 100
_LAKH_PER_UNIT = {"c": Decimal(LAKH_PER_CRORE), "l": Decimal(1)}
_AMOUNT = re.compile(r"(\d+(?:\.\d+)?|\.\d+)\s*(cr|crores?|l|lakhs?|lacs?)\.?", re.IGNORECASE)


def parse_money(text: str) -> int:
    """Lakh in a typed amount such as `2cr`, `2.4 crore` or `75L`."""
    found = _AMOUNT.fullmatch(text.strip())
    if not found:
        raise UserError(f"Cannot read {text!r} as money. Give the unit, as in 2cr, 2.4 crore or 75L.")
    lakh = Decimal(found[1]) * _LAKH_PER_UNIT[found[2][0].lower()]
    if lakh != int(lakh):
        raise UserError(f"{text!r} is not a whole number of lakh.")
    return int(lakh)


def crore(lakh: float) -> str:
    """An amount as people read it: `15.75 cr`."""
    return f"{lakh / LAKH_PER_CRORE:.2f} cr"
