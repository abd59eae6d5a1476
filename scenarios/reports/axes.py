"""An axis of a chart: round ticks, and where a value falls along it."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from scenarios.reports.columns import DisplayColumn


@dataclass(frozen=True)
class Axis:
    """Places are percentages of its length. An axis of names has each one's place in `named`."""

    title: str
    ticks: list[tuple[float, str]]
    low: float = 0
    high: float = 1
    named: dict[str, float] | None = None

    def place(self, value: Any) -> float:
        if self.named is not None:
            return self.named[str(value)]
        return round(float(100 * (value - self.low) / (self.high - self.low)), 2)


def axis_for(column: DisplayColumn, others: Iterable[Any] = (), *, from_zero: bool = False, steps: int = 6) -> Axis:
    """An axis in the column's unit that covers its values and `others`, in about this many steps."""
    if not column.numeric:
        names = {str(value): column.show(value) for value in column.values}
        places = {name: round(100 * (n + 0.5) / len(names), 2) for n, name in enumerate(names)}
        ticks = [(places[name], shown) for name, shown in names.items()]
        return Axis(column.heading, ticks[:: max(1, math.ceil(len(ticks) / steps))], named=places)
    numbers = [value for value in (*column.values, *others) if value is not None]
    if from_zero:
        numbers.append(0)
    low, high = min(numbers), max(numbers)
    if low == high:
        low, high = (low, high + (abs(high) or 1)) if column.grouped else (low - 1, high + 1)
    step = _round_up((high - low) / steps)
    if all(number == int(number) for number in numbers):
        step = max(step, 1)
    margin = (high - low) * 0.03
    low, high = 0 if 0 <= low <= 4 * margin else low - margin, high + margin
    marks = [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
    axis = Axis(column.heading, [], low, high)
    return replace(axis, ticks=[(axis.place(mark), _tick(column, mark)) for mark in marks])


def _round_up(step: float) -> float:
    """The next of 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(step))
    return next(multiple * power for multiple in (1, 2, 5, 10) if multiple * power >= step * (1 - 1e-9))


def _tick(column: DisplayColumn, value: float) -> str:
    layout = f"{'+' if column.signed and value else ''}{',' if column.grouped else ''}.8g"
    return format(column.scaled(value), layout) + ("%" if column.unit == "%" else "")
