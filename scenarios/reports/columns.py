"""A table's columns made ready for people: crore, percentages, and as many decimals as the figures need."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import pandas as pd

from scenarios.reports.plain import values
from scenarios.reports.wording import heading, is_chance, is_money, printable, text
from simulator.league.money import LAKH_PER_CRORE

# Whole numbers that are names, not amounts, and so take no thousands separator.
_LABELS = ("list_no", "season", "year", "auction", "seed", "run")


@dataclass(frozen=True)
class Column:
    """`unit` is `cr`, `%` or nothing. `decimals` is None unless the column holds numbers."""

    name: str
    values: list[Any]
    unit: str = ""
    decimals: int | None = None

    @classmethod
    def of(cls, table: pd.DataFrame, name: str) -> Column:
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
        return cls(name, cells, "", 0 if large >= 200 else 1 if large >= 20 else 2 if large >= 1 else 3)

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
        return f"{heading(self.name)} (cr)".strip() if self.unit == "cr" else heading(self.name)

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

    def cells(self, rows: int | None = None) -> list[str]:
        return [self.show(value) for value in self.values[:rows]]
