"""Lays out each kind of chart for the page's templates to draw.

They are inline SVG placed in percentages: a few kilobytes each, sharp in print, and with text that stays
readable on a phone.
"""

from dataclasses import replace
from typing import Any

import pandas as pd

from scenarios.reports.axes import Axis, axis_for
from scenarios.reports.columns import DisplayColumn
from scenarios.reports.findings import Chart
from scenarios.reports.wording import heading, is_money, key_to

Layout = dict[str, Any]

# More lines than this tangle, so each gets a small panel of its own.
_MOST_LINES_TOGETHER = 4
# A picture of more rows than this is no longer taken in at a glance; the table has them all.
_MOST_ROWS = 40


def lay_out(chart: Chart, table: pd.DataFrame) -> Layout | None:
    """What the template needs to draw the chart, or None if there is nothing to draw."""
    if chart.kind != "side":
        table = table.replace([float("inf"), float("-inf")], float("nan")).dropna(subset=[chart.label, chart.value])
    rows = table.iloc[: chart.rows or (_MOST_ROWS if chart.kind in ("ranges", "bars") else None)]
    if rows.empty:
        return None
    draw = {"ranges": _rows, "bars": _rows, "lines": _plot, "scatter": _plot, "side": _side}[chart.kind]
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


def _rows(chart: Chart, table: pd.DataFrame) -> Layout:
    value = DisplayColumn.of(table, chart.value)
    lows, highs, actuals = (_values(table, name) for name in (chart.low, chart.high, chart.actual))
    from_zero = chart.kind == "bars" or value.signed or is_money(chart.value)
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
                "ends": sorted(map(axis.place, ends)),
                "dot": axis.place(middle),
                "below": middle < 0,
                "cross": None if actual is None else axis.place(actual),
                "actual": value.show(actual),
            }
        )
    return {
        "axis": axis,
        "rows": rows,
        "zero": axis.place(0) if axis.low < 0 < axis.high else None,
        "dot": heading(chart.value),
        "bar": chart.low and chart.high and (key_to([chart.low, chart.high]).rstrip(".") or "Range"),
        "cross": chart.actual and any(actual is not None for actual in actuals) and heading(chart.actual),
    }


def _plot(chart: Chart, table: pd.DataFrame) -> Layout:
    x, y = DisplayColumn.of(table, chart.label), DisplayColumn.of(table, chart.value)
    lows, highs = _values(table, chart.low), _values(table, chart.high)
    groups = _groups(chart, table)
    apart = chart.kind == "lines" and len(groups) > _MOST_LINES_TOGETHER
    steps = 4 if apart else 7
    diagonal = chart.kind == "scatter" and x.numeric and x.unit == y.unit
    up = axis_for(y, [*lows, *highs, *(x.values if diagonal else ())], from_zero=y.signed, steps=steps)
    across = replace(up, title=x.heading) if diagonal else axis_for(x, steps=steps)
    names = DisplayColumn.of(table, "name").cells() if "name" in table else [""] * len(table)
    series = []
    for name, rows in groups.items():
        rows.sort(key=lambda row: across.place(x.values[row]))
        banded = [row for row in rows if lows[row] is not None and highs[row] is not None]
        band = [(x.values[row], lows[row]) for row in banded] + [(x.values[row], highs[row]) for row in banded[::-1]]
        points = _placed([(x.values[row], y.values[row]) for row in rows], across, up)
        tips = [f"{names[row] or name} {x.show(x.values[row])}: {y.show(y.values[row])}".strip() for row in rows]
        series.append({"name": name, "points": points, "tips": tips, "band": _placed(band, across, up)})
    return {
        "across": across,
        "up": up,
        "diagonal": diagonal,
        "zero": 100 - up.place(0) if up.low < 0 < up.high else None,
        "panels": [[one] for one in series] if apart else [series],
    }


def _placed(points: list[tuple[Any, Any]], across: Axis, up: Axis) -> list[tuple[float, float]]:
    return [(across.place(x), round(100 - up.place(y), 2)) for x, y in points]


def _side(chart: Chart, table: pd.DataFrame) -> Layout:
    names, value = DisplayColumn.of(table, chart.label).cells(), DisplayColumn.of(table, chart.value)
    figures = [f"{cell} cr" if cell and value.unit == "cr" else cell for cell in value.cells()]
    if priced := chart.value == "price_lakh":  # a player already in the squad costs nothing at the auction
        figures = ["held" if price == 0 else figure for price, figure in zip(value.values, figures, strict=True)]
    groups = {heading(name): [(names[r], figures[r]) for r in rows] for name, rows in _groups(chart, table).items()}
    return {"groups": groups, "figure": "" if priced else key_to([chart.value]) or heading(chart.value)}
