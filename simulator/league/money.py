"""Reading and printing money. It is held as an integer: lakh, or whole points in a game that is played for points.

Like a locale, the unit is set once for a whole command, so that no message has to be handed it. `counted_in` sets it,
and it is rupees by default.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from decimal import Decimal

from simulator.league.errors import UserError

LAKH_PER_CRORE = 100
_LAKH_PER_UNIT = {"c": Decimal(LAKH_PER_CRORE), "l": Decimal(1)}
_AMOUNT = re.compile(r"(\d+(?:\.\d+)?|\.\d+)\s*(cr|crores?|l|lakhs?|lacs?)\.?", re.IGNORECASE)
POINT_WORDS = ("pt", "pts", "point", "points")
_POINTS = re.compile(rf"(\d{{1,9}}|\d{{1,3}}(?:,\d{{3}})+)(?:\.0*)?\s*(?:{'|'.join(POINT_WORDS)})?\.?", re.IGNORECASE)


@dataclass(frozen=True)
class Money:
    """A unit of money. People read an amount as its integer over `divisor`. `hundred` names 100 of those integers."""

    symbol: str
    divisor: int
    decimals: int
    hundred: str

    def figure(self, amount: float) -> str:
        """An amount without its symbol: `15.75`."""
        return f"{amount / self.divisor:z.{self.decimals}f}"


RUPEES = Money("cr", LAKH_PER_CRORE, 2, "crore")
POINTS = Money("pts", 1, 0, "100 points")
# By the value of the rule `money`.
MONEYS = {"rupees": RUPEES, "points": POINTS}


@dataclass
class _Game:
    money: Money | None


_GAME: ContextVar[_Game | None] = ContextVar("game", default=None)


@contextmanager
def counted_in(money: Money | None) -> Iterator[None]:
    """Amounts in the block are read and printed in `money`. With None, that is the first unit given to `adopt`."""
    token = _GAME.set(_Game(money))
    try:
        yield
    finally:
        _GAME.reset(token)


def adopt(money: Money) -> None:
    """Called on opening a user's auction or journal. The first call inside `counted_in(None)` sets its unit."""
    if game := _GAME.get():
        game.money = game.money or money


def money_in_use() -> Money:
    game = _GAME.get()
    return (game and game.money) or RUPEES


def in_points() -> bool:
    return money_in_use() == POINTS


def parse_money(text: str) -> int:
    """Lakh in a typed amount such as `2cr`, `2.4 crore` or `75L`; or, in a game of points, in `150` or `150 pts`."""
    if in_points():
        if not (points := _POINTS.fullmatch(text.strip())):
            raise UserError(f"Cannot read {text!r} as points. Give a whole number, as in 150 or 150 pts.")
        return int(points[1].replace(",", ""))
    found = _AMOUNT.fullmatch(text.strip())
    if not found:
        raise UserError(f"Cannot read {text!r} as money. Give the unit, as in 2cr, 2.4 crore or 75L.")
    lakh = Decimal(found[1]) * _LAKH_PER_UNIT[found[2][0].lower()]
    if lakh != int(lakh):
        raise UserError(f"{text!r} is not a whole number of lakh.")
    return int(lakh)


def crore(lakh: float) -> str:
    """An amount as people read it: `15.75 cr`, or `150 pts` in a game of points."""
    money = money_in_use()
    return f"{money.figure(lakh)} {money.symbol}"
