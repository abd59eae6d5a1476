"""A table's columns made ready for people: crore, percentages, and as many decimals as the figures need."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from scenarios.reports.plain import values
from scenarios.reports.wording import heading, is_chance, is_money, printable, text
from simulator.league.money import LAKH_PER_CRORE

# Whole numbers that are names, not amounts, and so take no thousands separator.
_LABELS = ("list_no", "season", "year", "auction", "seed", "run")


@dataclass(frozen=True)
class DisplayColumn:
    """`unit` is `cr`, `%` or nothing. `decimals` is None unless the column holds numbers.

    A column of intervals has their low ends in `values` and their high ends in `highs`.
    """

    name: str
    values: list[Any]
    unit: str = ""
    decimals: int | None = None
    highs: list[Any] | None = None

    @classmethod
    def of(cls, table: pd.DataFrame, name: str) -> DisplayColumn:
        cells = values(table[name])
        present = [cell for cell in cells if cell is not None]
        if not present or not all(pd.api.types.is_number(cell) and not pd.api.types.is_bool(cell) for cell in present):
            return cls(name, cells)
        if is_money(name):
            return cls(name, cells, "cr", 2)
        sizes = sorted(abs(cell) for cell in present)
        if is_chance(name) and sizes[-1] <= 1 + 1e-9:
            return cls(name, cells, "%", 1 if 0 < sizes[-1] < 0.1 else 0)
        if all(size == int(size) for size in sizes):
            return cls(name, cells, "", 0)
        large = sizes[len(sizes) * 9 // 10]
        fine = large < (0.1 if "wins" in name or "gain" in name else 1)  # nobody plans by a thousandth of a win
        if fine:
            return cls(name, cells, "", 3)
        return cls(name, cells, "", 2 if large < 20 else 1 if large < 200 else 0)

    @classmethod
    def exact(cls, table: pd.DataFrame, name: str) -> DisplayColumn:
        """With the decimals of its longest number."""
        column = cls.of(table, name)
        if not column.numeric:
            return column
        return replace(column, decimals=max(len(f"{v or 0:.9f}".rstrip("0").partition(".")[2]) for v in column.values))

    @property
    def numeric(self) -> bool:
        return self.decimals is not None

    @property
    def signed(self) -> bool:
        """Whether it holds differences, which read better with a plus."""
        return bool({"change", "gain"} & set(self.name.split("_")))

    @property
    def grouped(self) -> bool:
        return self.name not in _LABELS

    @property
    def heading(self) -> str:
        words = heading(self.name) if self.highs is None else "Range"
        return f"{words} (cr)".strip() if self.unit == "cr" else words

    def scaled(self, value: float) -> float:
        """A value in the unit that people read."""
        return value / LAKH_PER_CRORE if self.unit == "cr" else value * 100 if self.unit == "%" else value

    def show(self, value: Any) -> str:
        if value is None:
            return ""
        if pd.api.types.is_bool(value):
            return "yes" if value else "no"
        if self.decimals is None:
            return printable(f"{value:.4g}" if isinstance(value, float) else text(value))
        number = round(self.scaled(value), self.decimals)
        if self.unit == "%" and not self.signed and self.decimals == 0 and 1e-9 < value < 1 - 1e-9:
            # A long shot must not read as impossible, nor a near thing as sure.
            return "<1%" if number == 0 else ">99%" if number == 100 else f"{number:.0f}%"
        layout = f"{'+' if self.signed and number else ''}z{',' if self.grouped else ''}.{self.decimals}f"
        return format(number, layout) + ("%" if self.unit == "%" else "")

    def cells(self) -> list[str]:
        if self.highs is None:
            return [self.show(value) for value in self.values]
        ends = zip(self.values, self.highs, strict=True)
        return ["" if None in pair else " to ".join(map(self.show, pair)) for pair in ends]


def columns_of(table: pd.DataFrame, names: Sequence[str], exact: bool = False) -> list[DisplayColumn]:
    """These columns, with `x_low` and `x_high` folded into one range where they follow `x`."""
    if exact:
        return [DisplayColumn.exact(table, name) for name in names]
    columns: list[DisplayColumn] = []
    for name in names:
        columns.append(DisplayColumn.of(table, name))
        if len(columns) < 3:
            continue
        middle, low, high = columns[-3:]
        if middle.numeric and _is_end(low, middle, "_low") and _is_end(high, middle, "_high"):
            columns[-2:] = [replace(middle, name=low.name, values=low.values, highs=high.values)]
    return columns


def _is_end(end: DisplayColumn, middle: DisplayColumn, suffix: str) -> bool:
    return end.name.replace("_lakh", "") == middle.name.replace("_lakh", "") + suffix
