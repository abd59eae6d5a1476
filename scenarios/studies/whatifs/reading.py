"""A what-if as it is written: where it starts, what the baseline shares, and the variants to compare with it."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

from scenarios.studies.opening import several
from scenarios.studies.whatifs.schema import (
    KINDS,
    MISPLACED,
    Amount,
    Change,
    WhatIfSettings,
    amount,
    number,
    read_changes,
    text,
)
from simulator.league.auction import Auction
from simulator.league.errors import UserError, check_format
from simulator.league.money import adopt, crore
from simulator.records.files.problems import Problems
from simulator.records.files.reading import read_toml
from simulator.records.files.validation import known_keys, validate
from simulator.records.folders.settings import locate, money_of

FORMAT = 1
MOST_VARIANTS = 100
# Where a change has this, each value of the sweep replaces it in turn.
BLANK = "?"
_KEYS = ("format", *WhatIfSettings.__annotations__, *KINDS, "baseline", "variant", "sweep")


@dataclass(frozen=True)
class Source:
    """A what-if's keys, from a file, options or Python. `where` names it in messages, and paths start at `folder`."""

    table: Mapping[str, Any]
    where: str
    folder: Path = Path()

    @classmethod
    def of(cls, path: Path) -> "Source":
        return cls(read_toml(path), str(path), path.parent)


@dataclass(frozen=True)
class Point:
    """One value of a sweep: `typed` is the text that goes into the changes, and `value` is what a chart plots."""

    typed: str
    value: float | str
    is_money: bool = False

    @property
    def axis(self) -> str | None:
        """The column in which it is plotted; a word has none."""
        if isinstance(self.value, str):
            return None
        return "value_lakh" if self.is_money else "value"


@dataclass(frozen=True)
class Variant:
    """One set of changes to compare with the baseline. `series` is its name without the value of the sweep."""

    series: str
    changes: tuple[Change, ...]
    point: Point | None = None

    @property
    def name(self) -> str:
        return ", ".join(filter(None, [self.series, self.point.typed if self.point else ""])) or "change"


@dataclass(frozen=True)
class WhatIf:
    """A validated what-if. `origins` has the source that each of the `settings` came from."""

    where: str
    settings: dict[str, Any]
    origins: dict[str, Source]
    baseline: tuple[Change, ...]
    variants: tuple[Variant, ...]


def read_whatif(sources: list[Source]) -> WhatIf:
    """The what-if that these sources make together. One `UserError` lists every problem.

    Later sources override the settings of earlier ones, and add to their changes.
    """
    _adopt_money(sources)
    problems = Problems()
    settings: dict[str, Any] = {}
    origins: dict[str, Source] = {}
    baseline: list[Change] = []
    shared: list[Source] = []
    named: dict[str, Source] = {}
    points: list[Point] = []
    for source in sources:
        where, folder = source.where, source.folder
        check_format(where, source.table.get("format", FORMAT), FORMAT)
        table = known_keys(source.table, _KEYS, where, problems)
        for key, value in (validate(WhatIfSettings, table, where, problems) or {}).items():
            settings[key], origins[key] = value, source
        in_baseline = known_keys(table.get("baseline", {}), KINDS, f"{where}, baseline", problems)
        baseline += read_changes(in_baseline, f"{where}, baseline", folder, problems)
        shared.append(Source({key: table[key] for key in table if key in KINDS}, where, folder))
        for count, entry in enumerate(several(table.get("variant", [])), 1):
            at = f"{where}, variant {count}"
            own = known_keys(entry, ("name", *KINDS), at, problems)
            if (name := str(own.pop("name", f"variant {count}"))) in named:
                problems.add(at, f"another variant is named {name!r}.")
            named[name] = Source(own, at, folder)
        if "sweep" in table:
            given = known_keys(table["sweep"], ("values", "from", "to", "step"), f"{where}, sweep", problems, MISPLACED)
            with problems.at(f"{where}, sweep"):
                points = _points(given)
    problems.stop_if_any()
    if (count := max(len(named), 1) * max(len(points), 1)) > MOST_VARIANTS:
        raise UserError(f"{sources[0].where}: asks for {count:,} variants, and the limit is {MOST_VARIANTS}.")

    variants = []
    for series in named or [""]:
        parts = [*shared, named[series]] if named else shared
        if points and all(_filled(part.table, "") == _filled(part.table, BLANK) for part in parts):
            at = parts[-1].where if series else sources[0].where
            raise UserError(f'{at}: has nothing to sweep. Write "{BLANK}" in place of the value, as in price = "?".')
        for point in points or [None]:  # type: ignore[list-item]
            tables = [(_filled(part.table, point.typed) if point else part.table, part) for part in parts]
            changes = [read_changes(table, part.where, part.folder, problems) for table, part in tables]
            problems.stop_if_any()
            variants.append(Variant(series, tuple(change for some in changes for change in some), point))
    return WhatIf(sources[0].where, settings, origins, tuple(baseline), tuple(variants))


def _adopt_money(sources: list[Source]) -> None:
    """Amounts are read in the auction's unit, and before the auction is opened. A wrong name is reported later."""
    for source in reversed(sources):
        if journal := source.table.get("journal"):
            from scenarios.history.journal import read_journal  # SQLite is not needed for the rest

            with suppress(UserError):
                adopt(read_journal(source.folder / Path(str(journal)).expanduser()).auction.money)
        if isinstance(named := source.table.get("auction"), Auction):
            adopt(named.money)
        elif named is not None:
            with suppress(UserError):
                adopt(money_of(locate(named if isinstance(named, Path) else str(named), source.folder)))


def _filled(given: Any, typed: str) -> Any:
    """A copy of nested tables and lists, with `typed` in place of every `BLANK`."""
    if isinstance(given, Mapping):
        return {key: _filled(value, typed) for key, value in given.items()}
    if isinstance(given, list | tuple):
        return [_filled(value, typed) for value in given]
    return given.replace(BLANK, typed) if isinstance(given, str) else given


def _points(sweep: Mapping[str, Any]) -> list[Point]:
    if set(sweep) not in ({"values"}, {"from", "to", "step"}) or sweep.get("values") == []:
        raise UserError("needs either values = [...], or from, to and step.")
    if "values" in sweep:
        return _listed(several(sweep["values"]))
    ends = [sweep[key] for key in ("from", "to", "step")]
    if not any(isinstance(end, str) for end in ends):
        return _listed([f"{value:f}" for value in _steps(*(Decimal(f"{number(end):.12g}") for end in ends))])
    start, stop, step = map(amount, ends)
    lakh = _steps(Decimal(start.lakh), Decimal(stop.lakh), Decimal(step.lakh))
    return [_of_money(Amount(int(value), start.signed or stop.signed)) for value in lakh]


def _steps(start: Decimal, stop: Decimal, step: Decimal) -> Iterator[Decimal]:
    if not step or abs(stop - start) / abs(step) >= MOST_VARIANTS:
        raise UserError(f"its step must be above 0, and give no more than {MOST_VARIANTS} values.")
    return (start + n * step.copy_sign(stop - start) for n in range(int(abs(stop - start) // abs(step)) + 1))


def _listed(values: list[Any]) -> list[Point]:
    """The points for listed values: numbers if all are numbers, else money if all are money, else words."""
    typed = list(dict.fromkeys(text(value) for value in values))
    try:
        return [Point(value, number(value)) for value in typed]
    except UserError:
        pass
    try:
        amounts = [amount(value) for value in typed]
    except UserError:
        return [Point(value, value) for value in typed]
    # Among "-5 cr" and "+5 cr", "0 cr" is no change and not an empty purse.
    signed = any(entry.signed for entry in amounts)
    return [_of_money(Amount(entry.lakh, signed)) for entry in amounts]


def _of_money(given: Amount) -> Point:
    plus = "+" if given.signed and given.lakh >= 0 else ""
    return Point(plus + crore(given.lakh), given.lakh, is_money=True)
