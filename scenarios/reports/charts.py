"""Lays out each kind of chart for the page's templates to draw.

Charts are inline SVG with coordinates in percent: a few kilobytes each, sharp in print, and with text that stays
readable on a phone.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from scenarios.reports.columns import DisplayColumn, legend
from scenarios.reports.content import Chart
from scenarios.reports.schema import LABEL, MONEY, spec_of
from scenarios.reports.wording import heading
from simulator.league.money import money_in_use

Layout = dict[str, Any]

# More lines than this are hard to tell apart, so each gets a small panel of its own.
_MOST_LINES_TOGETHER = 4
# A chart of more rows than this is too long to read; the table has them all.
_MOST_ROWS = 40


@dataclass(frozen=True)
class Axis:
    """A chart's axis. Points on it are in percent of its length; an axis of categories has theirs in `named`."""

    title: str
    ticks: list[tuple[float, str]]
    low: float = 0
    high: float = 1
    named: dict[str, float] | None = None

    def percent(self, value: Any) -> float:
        if self.named is not None:
            return self.named[str(value)]
        return round(float(100 * (value - self.low) / (self.high - self.low)), 2)


def axis_for(column: DisplayColumn, others: Iterable[Any] = (), *, from_zero: bool = False, steps: int = 6) -> Axis:
    """An axis in the column's unit that covers its values and `others`, in about this many steps."""
    if not column.numeric:
        names = {str(value): column.show(value) for value in column.values}
        percents = {name: round(100 * (n + 0.5) / len(names), 2) for n, name in enumerate(names)}
        ticks = [(percents[name], shown) for name, shown in names.items()]
        return Axis(column.heading, ticks[:: max(1, math.ceil(len(ticks) / steps))], named=percents)
    numbers = [value for value in (*column.values, *others) if value is not None]
    if from_zero:
        numbers.append(0)
    low, high = min(numbers), max(numbers)
    if low == high:
        low, high = (low - 1, high + 1) if column.spec.unit is LABEL else (low, high + (abs(high) or 1))
    step = _round_up((high - low) / steps)
    if all(number == int(number) for number in numbers):
        step = max(step, 1)
    margin = (high - low) * 0.03
    low, high = 0 if 0 <= low <= 4 * margin else low - margin, high + margin
    marks = [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
    axis = Axis(column.heading, [], low, high)
    return replace(axis, ticks=[(axis.percent(mark), column.formatted(column.scaled(mark), ".8g")) for mark in marks])


def _round_up(step: float) -> float:
    """The next of 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(step))
    return next(multiple * power for multiple in (1, 2, 5, 10) if multiple * power >= step * (1 - 1e-9))


def lay_out(chart: Chart, table: pd.DataFrame) -> Layout | None:
    """What the template needs to draw the chart, or None if there is nothing to draw."""
    if chart.kind != "side":
        table = table.replace([float("inf"), float("-inf")], float("nan")).dropna(subset=[chart.label, chart.value])
    rows = table.iloc[: chart.rows or (_MOST_ROWS if chart.kind in ("ranges", "bars") else None)]
    if rows.empty:
        return None
    draw = {"ranges": _row_chart, "bars": _row_chart, "lines": _xy_chart, "scatter": _xy_chart, "side": _side_chart}[
        chart.kind
    ]
    cut = f"First {len(rows):,} of {len(table):,}." if len(rows) < len(table) and not chart.rows else ""
    return {"kind": chart.kind, "title": chart.title, "cut": cut, **draw(chart, rows)}


def _values(table: pd.DataFrame, name: str | None) -> list[Any]:
    return DisplayColumn.of(table, name).values if name else [None] * len(table)


def _groups(chart: Chart, table: pd.DataFrame) -> dict[str, list[int]]:
    """The rows of each series, in order of first appearance."""
    groups: dict[str, list[int]] = {}
    for row, name in enumerate(DisplayColumn.of(table, chart.series).cells() if chart.series else [""] * len(table)):
        groups.setdefault(name, []).append(row)
    return groups


def _row_chart(chart: Chart, table: pd.DataFrame) -> Layout:
    value = DisplayColumn.of(table, chart.value)
    lows, highs, actuals = (_values(table, name) for name in (chart.low, chart.high, chart.actual))
    from_zero = chart.kind == "bars" or value.spec.signed or value.spec.unit is MONEY
    axis = axis_for(value, [*lows, *highs, *actuals], from_zero=from_zero)
    labels = DisplayColumn.of(table, chart.label).cells()
    if chart.series:
        labels = [f"{a} · {b}" for a, b in zip(labels, DisplayColumn.of(table, chart.series).cells(), strict=True)]
    rows = []
    for label, middle, low, high, actual in zip(labels, value.values, lows, highs, actuals, strict=True):
        ranged = low is not None and high is not None
        ends = (0, middle) if chart.kind == "bars" else (low, high) if ranged else (middle, middle)
        rows.append(
            {
                "label": label,
                "figure": value.show(middle),
                "range": f"{value.show(low)} to {value.show(high)}" if ranged else "",
                "ends": sorted(map(axis.percent, ends)),
                "dot": axis.percent(middle),
                "below": middle < 0,
                "cross": None if actual is None else axis.percent(actual),
                "actual": value.show(actual),
            }
        )
    return {
        "axis": axis,
        "rows": rows,
        "zero": axis.percent(0) if axis.low < 0 < axis.high else None,
        "dot": value.spec.heading,
        "bar": chart.low and chart.high and (legend([chart.low, chart.high]).rstrip(".") or "Range"),
        "cross": chart.actual and any(actual is not None for actual in actuals) and spec_of(chart.actual).heading,
    }


def _xy_chart(chart: Chart, table: pd.DataFrame) -> Layout:
    x, y = DisplayColumn.of(table, chart.label), DisplayColumn.of(table, chart.value)
    lows, highs = _values(table, chart.low), _values(table, chart.high)
    groups = _groups(chart, table)
    separate_panels = chart.kind == "lines" and len(groups) > _MOST_LINES_TOGETHER
    steps = 4 if separate_panels else 7
    diagonal = chart.kind == "scatter" and x.numeric and x.spec.unit is y.spec.unit
    y_axis = axis_for(y, [*lows, *highs, *(x.values if diagonal else ())], from_zero=y.spec.signed, steps=steps)
    x_axis = replace(y_axis, title=x.heading) if diagonal else axis_for(x, steps=steps)
    names = DisplayColumn.of(table, "name").cells() if "name" in table else [""] * len(table)
    series = []
    for name, rows in groups.items():
        rows.sort(key=lambda row: x_axis.percent(x.values[row]))
        banded = [row for row in rows if lows[row] is not None and highs[row] is not None]
        band = [(x.values[row], lows[row]) for row in banded] + [(x.values[row], highs[row]) for row in banded[::-1]]
        points = _coordinates([(x.values[row], y.values[row]) for row in rows], x_axis, y_axis)
        tips = [f"{names[row] or name} {x.show(x.values[row])}: {y.show(y.values[row])}".strip() for row in rows]
        series.append({"name": name, "points": points, "tips": tips, "band": _coordinates(band, x_axis, y_axis)})
    return {
        "across": x_axis,
        "up": y_axis,
        "diagonal": diagonal,
        "zero": 100 - y_axis.percent(0) if y_axis.low < 0 < y_axis.high else None,
        "panels": [[one] for one in series] if separate_panels else [series],
    }


def _coordinates(points: list[tuple[Any, Any]], x_axis: Axis, y_axis: Axis) -> list[tuple[float, float]]:
    return [(x_axis.percent(x), round(100 - y_axis.percent(y), 2)) for x, y in points]


def _side_chart(chart: Chart, table: pd.DataFrame) -> Layout:
    names, value = DisplayColumn.of(table, chart.label).cells(), DisplayColumn.of(table, chart.value)
    figures = [
        f"{cell} {money_in_use().symbol}" if cell and value.spec.unit is MONEY else cell for cell in value.cells()
    ]
    if priced := chart.value == "price_lakh":  # a player already in the squad costs nothing at the auction
        figures = ["held" if price == 0 else figure for price, figure in zip(value.values, figures, strict=True)]
    groups = {heading(name): [(names[r], figures[r]) for r in rows] for name, rows in _groups(chart, table).items()}
    return {"groups": groups, "figure": "" if priced else legend([chart.value]) or value.spec.heading}
