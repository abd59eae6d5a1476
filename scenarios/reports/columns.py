"""A table's columns formatted for people: crore, percentages, and as many decimals as the figures need."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from scenarios.reports.plain import values
from scenarios.reports.schema import CHANCE, LABEL, MONEY, TEXT, WINS, ColumnSpec, Unit, spec_of
from scenarios.reports.wording import printable, text
from simulator.league.money import money_in_use


@dataclass(frozen=True)
class DisplayColumn:
    """A column's values with their format. `decimals` is None unless it holds numbers.

    A column of intervals has their low ends in `values` and their high ends in `highs`.
    """

    spec: ColumnSpec
    values: list[Any]
    decimals: int | None = None
    highs: list[Any] | None = None

    @classmethod
    def of(cls, table: pd.DataFrame, name: str, exact: bool = False) -> DisplayColumn:
        """One column of the table. If `exact`, it has the decimals of its longest number."""
        spec, cells = spec_of(name, table.columns), values(table[name])
        present = [cell for cell in cells if cell is not None]
        if not present or not all(pd.api.types.is_number(cell) and not pd.api.types.is_bool(cell) for cell in present):
            return cls(replace(spec, unit=TEXT), cells)
        if exact:
            return cls(spec, cells, max(len(f"{cell:.9f}".rstrip("0").partition(".")[2]) for cell in present))
        return cls(spec, cells, _decimals(spec.unit, present))

    @property
    def numeric(self) -> bool:
        return self.decimals is not None

    @property
    def heading(self) -> str:
        words = self.spec.heading if self.highs is None else "Range"
        money = money_in_use()
        return (
            f"{words} ({money.symbol})"
            if self.spec.unit is MONEY
            else words.replace("per crore", f"per {money.hundred}")
        )

    def scaled(self, value: float) -> float:
        """A value in the unit that people read."""
        if self.spec.unit is MONEY:
            return value / money_in_use().divisor
        return value * 100 if self.spec.unit is CHANCE else value

    def formatted(self, number: float, precision: str) -> str:
        """A scaled number with its sign, separators and percent sign. `precision` is a format such as `.2f`."""
        sign, separator = "+" if self.spec.signed and number else "", "" if self.spec.unit is LABEL else ","
        return format(number, f"{sign}z{separator}{precision}") + ("%" if self.spec.unit is CHANCE else "")

    def show(self, value: Any) -> str:
        """The text of one value."""
        if value is None:
            return ""
        if pd.api.types.is_bool(value):
            return "yes" if value else "no"
        if self.decimals is None:
            return printable(f"{value:.4g}" if isinstance(value, float) else text(value))
        number = round(self.scaled(value), self.decimals)
        if self.spec.unit is CHANCE and not self.spec.signed and self.decimals == 0 and 1e-9 < value < 1 - 1e-9:
            # Rounding must not make what is unlikely read as impossible, or what is likely as certain.
            return "<1%" if number == 0 else ">99%" if number == 100 else f"{number:.0f}%"
        return self.formatted(number, f".{self.decimals}f")

    def cells(self) -> list[str]:
        if self.highs is None:
            return [self.show(value) for value in self.values]
        ends = zip(self.values, self.highs, strict=True)
        return ["" if None in pair else " to ".join(map(self.show, pair)) for pair in ends]


def _decimals(unit: Unit, numbers: list[Any]) -> int:
    """Money has its own. Other numbers get about three significant figures, judged by their 90th percentile."""
    if unit is MONEY:
        return money_in_use().decimals
    sizes = sorted(map(abs, numbers))
    if unit is CHANCE:
        return 1 if 0 < sizes[-1] < 0.1 else 0
    if all(size == int(size) for size in sizes):
        return 0
    large = sizes[len(sizes) * 9 // 10]
    if large < (0.1 if unit is WINS else 1):  # a thousandth of a win seldom matters
        return 3
    return 2 if large < 20 else 1 if large < 200 else 0


def columns_of(table: pd.DataFrame, names: Sequence[str], exact: bool = False) -> list[DisplayColumn]:
    """These columns. Where the two ends of an estimate's interval follow it, they become one column."""
    columns: list[DisplayColumn] = []
    for name in names:
        columns.append(DisplayColumn.of(table, name, exact))
        if exact or len(columns) < 3:
            continue
        estimate, low, high = columns[-3:]
        if estimate.numeric and estimate.spec.interval == (low.spec.name, high.spec.name):
            columns[-2:] = [DisplayColumn(spec_of(low.spec.name), low.values, estimate.decimals, high.values)]
    return columns


def legend(names: Iterable[str]) -> str:
    """What a reader must be told to understand the headings of these columns, if anything."""
    specs, sentences = [spec_of(name) for name in names], []
    percentiles = {spec.percentile for spec in specs}
    if {10, 90} <= percentiles:
        sentences.append("Low to high covers eight chances in ten.")
    elif 90 in percentiles:
        sentences.append("The high figure is passed one time in ten.")
    for meaning in dict.fromkeys(spec.meaning for spec in specs if spec.meaning):
        sentences.append(f"{', '.join(spec.heading for spec in specs if spec.meaning == meaning)}: {meaning}.")
    return " ".join(sentences)
