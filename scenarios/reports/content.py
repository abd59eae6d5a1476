"""The content of a study's findings, which every renderer reads: words, tables, and how to show the tables."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

from scenarios.reports.wording import of_a_woman
from simulator.league.leagues import LEAGUE_OF_GENDER
from simulator.league.money import Money, money_in_use

if TYPE_CHECKING:
    import pandas as pd

# The columns that hold our own sentences about players.
_PROSE_COLUMNS = ("why", "change", "event", "classifier_rule")


@dataclass(frozen=True)
class TableView:
    """How a table is shown to people. Files and JSON always carry all of it.

    The terminal shows the first `rows` rows of `columns`, dropping columns from the right if it is narrow.
    A view that is `page_only` is open on the page, and only named in the terminal. One that is `exact` has
    numbers to be typed again, which are not rounded.
    """

    title: str
    columns: tuple[str, ...] = ()
    rows: int | None = None
    page_only: bool = False
    exact: bool = False


@dataclass(frozen=True)
class Chart:
    """A chart of one table, given by the names of its columns.

    ranges: for each `label`, a bar from `low` to `high` with a dot at `value` and a cross at `actual`.
    bars: for each `label`, a bar of length `value`.
    lines, scatter: `value` against `label`, for each `series`; lines have a band from `low` to `high`, and a
    scatter has the diagonal.
    side: a team sheet, with the names in `label` grouped by `series`, each with its `value`.
    """

    kind: Literal["ranges", "bars", "lines", "scatter", "side"]
    title: str
    table: str
    label: str
    value: str
    low: str | None = None
    high: str | None = None
    actual: str | None = None
    series: str | None = None
    rows: int | None = None


@dataclass(frozen=True, repr=False)
class Content:
    """The fields of `Findings`. They are apart from it so that the renderers, which it calls, need not import it.

    Only the tables in `views` are shown in the terminal. `provenance` holds what reproduces the result: the auction,
    seed, runs and the date of the match data. `money` is the unit in which people are shown amounts. `wins_of` says
    which squads the wins are for, and against which rivals, since a team's figure differs from study to study.

    Studies write "he". If the `league` in `provenance` is the women's, their sentences are reworded here.
    """

    title: str
    answer: list[str]
    tables: dict[str, pd.DataFrame]
    views: dict[str, TableView] = field(default_factory=dict)
    charts: list[Chart] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    provenance: dict[str, str | int] = field(default_factory=dict)
    money: Money = field(default_factory=money_in_use)
    wins_of: str = ""

    def __post_init__(self) -> None:
        if not self._is_of_women:
            return
        reworded = {
            "answer": list(map(of_a_woman, self.answer)),
            "notes": list(map(of_a_woman, self.notes)),
            "tables": {name: _of_women(table) for name, table in self.tables.items()},
            "views": {name: replace(view, title=of_a_woman(view.title)) for name, view in self.views.items()},
            "charts": [replace(chart, title=of_a_woman(chart.title)) for chart in self.charts],
        }
        for name, value in reworded.items():
            object.__setattr__(self, name, value)

    @property
    def _is_of_women(self) -> bool:
        return self.provenance.get("league") == LEAGUE_OF_GENDER["female"].name

    def worded(self, sentence: str) -> str:
        """A sentence that a renderer adds, such as what a column means, with the pronouns of these players."""
        return of_a_woman(sentence) if self._is_of_women else sentence

    def __getitem__(self, table: str) -> pd.DataFrame:
        if table not in self.tables:
            raise KeyError(f"No table {table!r}. There are: {', '.join(self.tables)}.")
        return self.tables[table]


def _of_women(table: pd.DataFrame) -> pd.DataFrame:
    prose = [name for name in _PROSE_COLUMNS if name in table and table[name].dtype == "str"]
    return table.assign(**{name: table[name].map(of_a_woman, na_action="ignore") for name in prose})
