"""Kinds of cell: numbers, money, flags and dates as people type them.

A kind takes a cell's text and its `Context`, and returns the value or raises a `UserError` that says what was expected.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import cached_property
from typing import Any, TypeVar

from simulator.league.errors import UserError
from simulator.league.money import LAKH_PER_CRORE
from simulator.league.names import plain, squeezed

T = TypeVar("T")

MAX_LAKH = 99_999
MAX_TEXT = 200
_RUPEES_PER_LAKH = 100_000
_RUPEE = Decimal(1) / _RUPEES_PER_LAKH
UNITS = {
    **dict.fromkeys(("cr", "crs", "crore", "crores"), Decimal(LAKH_PER_CRORE)),
    **dict.fromkeys(("l", "lakh", "lakhs", "lac", "lacs"), Decimal(1)),
}
CURRENCY = ("rs", "inr", "rupees")
_AMOUNT = re.compile(r"(₹|rs\.?|inr)?\s*([-+−]?[\d.,'’ ]*\d(?:e[+-]?\d+)?)\s*([a-z]*)\.?\s*(₹|/-|inr)?")
_NUMBER = {
    mark: re.compile(rf"[+-]?(\d*|[1-9]\d{{0,2}}({group}\d{{2,3}})*{group}\d{{3}})([{mark}]\d+)?(e[+-]?\d\d?)?")
    for mark, group in ((".", "[, '’]"), (",", "[. '’]"))
}
_SHORT_DATE = re.compile(r"(\d\d?)[-/. ]+(\d\d?)[-/. ]+\d{2,4}\b")
_EXCEL_EPOCH = date(1899, 12, 30)


@dataclass(frozen=True)
class Context:
    """The column around a cell, which settles what the cell alone cannot. `marks` are the file's decimal marks."""

    header: str
    cells: Sequence[str]
    marks: str = "."

    @cached_property
    def unit(self) -> Decimal | None:
        """Lakh in one of the unit that the header names."""
        return next((UNITS[word] for word in plain(self.header).split() if word in UNITS), None)

    @cached_property
    def decimal_marks(self) -> str:
        shown = {found[1] for cell in self.cells if (found := re.search(r"\d([.,])\d\d?(?![\d.,])", cell))}
        return "".join(shown) or self.marks

    @cached_property
    def has_bare_integers(self) -> bool:
        return any(cell.isdecimal() for cell in self.cells)

    @cached_property
    def day_first(self) -> bool | None:
        dates = [found for cell in self.cells if (found := _SHORT_DATE.match(cell))]
        days, months = (sum(int(found[place]) > 12 for found in dates) for place in (1, 2))
        return None if days == months else days > months


Kind = Callable[[str, Context], Any]


def text(cell: str, context: Context) -> str:
    if len(cell) > MAX_TEXT:
        raise UserError(f"is longer than the limit of {MAX_TEXT} characters")
    return cell


def _decimal(cell: str, context: Context, expected: str, fits: Callable[[Decimal], bool] = lambda _: True) -> Decimal:
    """`1,500` has two readings. The column's other cells, the kind of file or `fits` must leave one."""
    cell = cell.lower().replace("−", "-")
    readings = {
        mark: Decimal(re.sub(rf"[^\d{mark}e+-]", "", cell).replace(mark, "."))
        for mark, pattern in _NUMBER.items()
        if len(cell) <= 40 and re.match(r"[+-]?[.,]?\d", cell) and pattern.fullmatch(cell)
    }
    if len(set(readings.values())) > 1:
        readings = {mark: value for mark, value in readings.items() if mark in context.decimal_marks}
    values = sorted({value for value in readings.values() if fits(value)})
    if len(values) > 1 and cell.endswith("000") and context.has_bare_integers:
        # A spreadsheet that wrote 750 would not write one as 1.000.
        return values[-1]
    if len(values) > 1:
        raise UserError(f"could be {values[0]} or {values[1]}; write it without a thousands separator")
    if not values:
        raise UserError(f"is not {expected}")
    return values[0]


def number(cell: str, context: Context) -> float:
    """`45%` is 0.45."""
    return float(_decimal(cell.removesuffix("%").strip(), context, "a number") / (100 if cell.endswith("%") else 1))


def whole(cell: str, context: Context) -> int:
    if cell.isdecimal() and len(cell) < 10:
        return int(cell)
    expected = "a whole number from 0 to 999,999,999"
    return int(_decimal(cell.removesuffix("."), context, expected, lambda value: 0 <= value < 10**9 and not value % 1))


def money_from(surely_lakh: int) -> Kind:
    """Integer lakh. With no unit in cell or header, a number under `surely_lakh` could be crore, and is refused."""

    def read(cell: str, context: Context) -> int:
        found = _AMOUNT.fullmatch(cell.lower()) if len(cell) <= MAX_TEXT else None
        if not found or (found[3] and found[3] not in UNITS and found[3] not in CURRENCY):
            raise UserError("is not money; expected an amount such as 2 cr, 75 lakh or ₹2,00,00,000")
        unit = UNITS.get(found[3]) or context.unit
        in_lakh = unit == 1
        amount = _decimal(found[2], context, "a whole number of lakh", lambda v: not in_lakh or v == int(v))
        says_rupees = found[1] or found[4] or found[3] in CURRENCY
        if amount >= _RUPEES_PER_LAKH and found[3] not in UNITS and (says_rupees or unit is None):
            unit = _RUPEE
        if unit is None and 0 < amount < surely_lakh:
            or_header = ", or put the unit in the header" if context.header else ""
            raise UserError(f"could be lakh or crore; write {found[2]} cr or {found[2]} lakh{or_header}")
        lakh = amount * (unit or 1)
        if not 0 <= lakh <= MAX_LAKH:
            raise UserError(f"is not between 0 and {MAX_LAKH:,} lakh; if it is in rupees, write ₹ before it")
        if lakh % 1:
            raise UserError("is not a whole number of lakh")
        return int(lakh)

    return read


# No purse has reached 200 crore.
money = money_from(200)


def choice(words: Mapping[T, str]) -> Kind:
    """One of the keys of `words`. Each value lists its spellings with commas, the plainest first."""
    meanings = {squeezed(word): value for value, listed in words.items() for word in listed.split(",")}

    def read(cell: str, context: Context) -> T:
        # A spreadsheet may have saved a 1 as 1.00 or 1E+00.
        with suppress(UserError):
            cell = str(whole(cell, context))
        try:
            return meanings[squeezed(cell)]
        except KeyError:
            raise UserError(f"is not one of {', '.join(listed.split(',')[0] for listed in words.values())}") from None

    return read


YES, NO = "yes,y,1,true,t", "no,n,0,false,f"
flag = choice({True: YES, False: NO})


def day(cell: str, context: Context) -> date:
    if re.fullmatch(r"\d{5}(\.0+)?", cell):
        return _EXCEL_EPOCH + timedelta(int(cell[:5]))
    try:
        return datetime.fromisoformat(cell).date()
    except ValueError:
        from dateutil.parser import parse

    short = _SHORT_DATE.match(cell)
    if short and context.day_first is None and int(short[1]) != int(short[2]) and max(map(int, short.groups())) <= 12:
        raise UserError("could have the day or the month first; write it as year-month-day, such as 1998-04-23")
    try:
        # A part that the cell lacks shows as a difference between two defaults.
        dayfirst = bool(short and context.day_first)
        first, second = (
            parse(cell[:MAX_TEXT], default=datetime(2000 + n, n, n), dayfirst=dayfirst, ignoretz=True) for n in (1, 3)
        )
        if first == second:
            return first.date()
    except (ValueError, OverflowError):
        pass
    raise UserError("is not a date; expected one such as 1998-04-23")
