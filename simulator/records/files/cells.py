"""Parsers for table cells: numbers, money, flags and dates as people type them.

A parser, or `Kind`, takes a cell's text and its `Context`. It returns the value, or raises a `UserError` that says what
was expected.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import cached_property
from typing import Any, TypeVar

from simulator.league.errors import UserError
from simulator.league.money import POINT_WORDS, in_points
from simulator.league.names import compacted, normalised

T = TypeVar("T")

MAX_LAKH = 99_999
MAX_TEXT = 200
_RUPEES_PER_LAKH = 100_000
_RUPEES_IN = {"crore": 10**7, "million": 10**6, "lakh": _RUPEES_PER_LAKH, "thousands": 1000, "rupees": 1}
UNITS = {
    **dict.fromkeys(("cr", "crs", "crore", "crores"), "crore"),
    **dict.fromkeys(("l", "lakh", "lakhs", "lac", "lacs"), "lakh"),
    **dict.fromkeys(("mn", "million", "millions"), "million"),
    **dict.fromkeys(("000", "000s", "thousand", "thousands"), "thousands"),
}
CURRENCY = ("rs", "inr", "rupee", "rupees")
OTHER_CURRENCIES = frozenset(("usd", "dollar", "dollars", "aud", "gbp", "pounds", "eur", "euros", "aed", "zar"))
_CURRENCY_SIGNS = str.maketrans({"$": " usd ", "£": " gbp ", "€": " eur "})
# The lowest base price that the IPL or the WPL has had.
LEAST_LAKH = 10
# Beside amounts in rupees, a bare number of this size is more likely rupees than 10 crore written in lakh.
_LIKELY_RUPEES = 1000
UNIT_UNKNOWN = "could be lakh or crore"
TOO_SMALL = "is in rupees and under one lakh (₹1,00,000), which is the smallest amount that can be held"
_AMOUNT = re.compile(r"(₹|rs\.?|inr)?\s*([-+−]?[\d.,'’ ]*\d(?:e[+-]?\d+)?)\s*([a-z]*)\.?\s*(₹|/-|inr)?")
_NUMBER = {
    mark: re.compile(rf"[+-]?(\d*|[1-9]\d{{0,2}}({group}\d{{2,3}})*{group}\d{{3}})([{mark}]\d+)?(e[+-]?\d\d?)?")
    for mark, group in ((".", "[, '’]"), (",", "[. '’]"))
}
_SHORT_DATE = re.compile(r"(\d\d?)[-/. ]+(\d\d?)[-/. ]+\d{2,4}\b")
_EXCEL_EPOCH = date(1899, 12, 30)


def header_words(header: str) -> list[str]:
    """Split a heading into words: `Player's BasePrice_Cr` is player, base, price and cr."""
    header = header.translate(_CURRENCY_SIGNS)
    return normalised(
        re.sub(r"['’`][sS]\b|['’](?=000)|(?<=[a-z])(?=[A-Z])|(?<=INR)(?=[A-Z][a-z])", " ", header)
    ).split()


def unit_in(header: str) -> str | None:
    """The unit of money that a header names, such as crore, lakh or rupees. `Rs Lakh` is lakh."""
    words = header_words(header)
    currency = "rupees" if "₹" in header or any(word in CURRENCY for word in words) else None
    return next((UNITS[word] for word in words if word in UNITS), currency)


@dataclass(frozen=True)
class _BareAmounts:
    """A summary of a column's amounts that have no unit. `largest` leaves out those that must be rupees."""

    largest: Decimal
    has_fractions: bool
    has_rupees: bool


@dataclass(frozen=True)
class Context:
    """The column that a cell is in, used to resolve an ambiguous unit, decimal mark or order of day and month.
    `marks` are the decimal marks that the file may use. `stated_unit` overrides the header's unit. `units_taken`
    collects the units assumed for amounts that name none, so that the user can be told.
    """

    header: str
    cells: Sequence[str]
    marks: str = "."
    stated_unit: str | None = None
    units_taken: set[str] = field(default_factory=set, compare=False)

    @cached_property
    def unit(self) -> str | None:
        return self.stated_unit or unit_in(self.header)

    @cached_property
    def bare_amounts(self) -> _BareAmounts:
        amounts = []
        for cell in set(self.cells):
            if (found := _amount_in(cell)) and found[3] not in UNITS:
                with suppress(UserError):
                    amounts.append(abs(_decimal(found[2], self, "money")))
        small = [amount for amount in amounts if amount < _RUPEES_PER_LAKH]
        return _BareAmounts(max(small, default=Decimal(0)), any(a % 1 for a in small), len(small) < len(amounts))

    @cached_property
    def decimal_marks(self) -> str:
        shown = {found[1] for cell in self.cells if (found := re.search(r"\d([.,])\d\d?(?![\d.,])", cell))}
        return "".join(shown) or self.marks

    @cached_property
    def has_bare_integers(self) -> bool:
        return any(cell.isdecimal() for cell in self.cells)

    @cached_property
    def day_first(self) -> bool | None:
        """Whether the column's dates put the day before the month; None if they do not show it."""
        dates = [found for cell in self.cells if (found := _SHORT_DATE.match(cell))]
        days, months = (sum(int(found[group]) > 12 for found in dates) for group in (1, 2))
        return None if days == months else days > months


Kind = Callable[[str, Context], Any]


def text(cell: str, context: Context) -> str:
    if len(cell) > MAX_TEXT:
        raise UserError(f"is longer than the limit of {MAX_TEXT} characters")
    return cell


def any_text(cell: str, context: Context) -> str:
    """Text of any length."""
    return cell


def _decimal(cell: str, context: Context, expected: str, fits: Callable[[Decimal], bool] = lambda _: True) -> Decimal:
    """Parse a number. `1,500` has two readings, of which the column, the file's marks or `fits` must leave one."""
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
    """Any number. `45%` is 0.45."""
    return float(_decimal(cell.removesuffix("%").strip(), context, "a number") / (100 if cell.endswith("%") else 1))


def whole(cell: str, context: Context) -> int:
    if cell.isdecimal() and len(cell) < 10:
        return int(cell)
    expected = "a whole number from 0 to 999,999,999"
    return int(_decimal(cell.removesuffix("."), context, expected, lambda value: 0 <= value < 10**9 and not value % 1))


def is_amount(cell: str) -> bool:
    return _amount_in(cell) is not None


def _amount_in(cell: str) -> re.Match[str] | None:
    found = _AMOUNT.fullmatch(cell.lower()) if len(cell) <= MAX_TEXT else None
    return found if found and (not found[3] or found[3] in UNITS or found[3] in CURRENCY) else None


def _unit_of_bare(amount: Decimal, context: Context, surely_lakh: int) -> str:
    """The unit of a number for which neither cell nor header gives one, from the rest of its column."""
    column = context.bare_amounts
    if amount >= (_LIKELY_RUPEES if column.has_rupees else _RUPEES_PER_LAKH):
        return "rupees"
    if amount <= 0 or amount >= surely_lakh:
        return "lakh"
    if not context.header:
        raise UserError(f"{UNIT_UNKNOWN}; write {amount} cr or {amount} lakh")
    if column.largest >= surely_lakh and not column.has_rupees:
        if amount < LEAST_LAKH or amount % 1:
            raise UserError("is probably in crore, in a column that is otherwise in lakh; write cr or lakh after it")
        return "lakh"
    if column.has_fractions and not column.has_rupees:
        return "crore"
    raise UserError(f"{UNIT_UNKNOWN}; write cr or lakh after it, or put the unit in the header")


def _points(cell: str, context: Context) -> int:
    expected = f"a whole number of points from 0 to {MAX_LAKH:,}"
    # Our own files head every amount `_lakh`, in points too.
    if context.unit not in (None, "lakh"):
        raise UserError(f"is in {context.unit}, and this auction is played for points")
    figure = re.sub(rf"\s*({'|'.join(POINT_WORDS)})\.?$", "", cell.lower())
    return int(_decimal(figure, context, expected, lambda value: 0 <= value <= MAX_LAKH and not value % 1))


def money_from(surely_lakh: int) -> Kind:
    """A parser of money, as integer lakh or points.

    A column of rupees with no unit is taken as lakh if it reaches `surely_lakh`, or else as crore if it has fractions.
    """

    def read(cell: str, context: Context) -> int:
        if in_points():
            return _points(cell, context)
        if cell.lower().endswith(POINT_WORDS) or set(POINT_WORDS) & set(header_words(context.header)):
            raise UserError('is in points. To play for points, put money = "points" under [rules] in auction.toml')
        if not (found := _amount_in(cell)):
            raise UserError("is not money; expected an amount such as 2 cr, 75 lakh or ₹2,00,00,000")
        unit = UNITS.get(found[3]) or context.unit
        in_lakh = unit == "lakh"
        expected = "a whole number of lakh" if in_lakh else "a number"
        amount = _decimal(found[2], context, expected, lambda value: not in_lakh or value == int(value))
        says_rupees = found[3] not in UNITS and (found[1] or found[3] or found[4])
        # Under a header such as `Rs Lakh`, ₹200 is 200 lakh.
        if says_rupees and (unit is None or amount >= _RUPEES_PER_LAKH):
            unit = "rupees"
        unit = unit or _unit_of_bare(amount, context, surely_lakh)
        if amount and found[3] not in UNITS:
            context.units_taken.add(unit)
        lakh = amount * _RUPEES_IN[unit] / _RUPEES_PER_LAKH
        if unit == "rupees" and 0 < lakh < 1:
            raise UserError(f"{TOO_SMALL}. For an auction in smaller sums, multiply every amount by the same number")
        if not 0 <= lakh <= MAX_LAKH:
            advice = (
                "; if it is in rupees, write ₹ before it" if amount >= _RUPEES_PER_LAKH and unit != "rupees" else ""
            )
            raise UserError(f"is not between 0 and {MAX_LAKH:,} lakh{advice}")
        if lakh % 1:
            raise UserError("is not a whole number of lakh")
        return int(lakh)

    return read


# No purse has reached 200 crore.
money = money_from(200)


def choice(words: Mapping[T, str]) -> Kind:
    """A parser that gives a key of `words`. Each value lists that key's spellings with commas, the plainest first."""
    meanings = {compacted(word): value for value, listed in words.items() for word in listed.split(",")}

    def read(cell: str, context: Context) -> T:
        # A spreadsheet may have saved a 1 as 1.00 or 1E+00.
        with suppress(UserError):
            cell = str(whole(cell, context))
        try:
            return meanings[compacted(cell)]
        except KeyError:
            raise UserError(f"is not one of {', '.join(listed.split(',')[0] for listed in words.values())}") from None

    return read


YES, NO = "yes,y,1,true,t", "no,n,0,false,f"
flag = choice({True: YES, False: NO})


def day(cell: str, context: Context) -> date:
    """A date in any common form, or as an Excel serial number."""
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
