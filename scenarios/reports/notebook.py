"""Findings as HTML for a notebook's cell. It has no script or style sheet, which would act on the whole notebook."""

from typing import Any

import pandas as pd

from scenarios.reports.columns import columns_of, legend
from scenarios.reports.content import Content, TableView
from scenarios.reports.page import templates_of

_MOST_ROWS = 60


def as_fragment(findings: Content) -> str:
    """The answer, the tables that have views, the notes, and the names of all the tables."""
    return (
        templates_of(__package__, lstrip_blocks=True)
        .get_template("notebook.html")
        .render(
            title=findings.title,
            answer=findings.answer,
            tables=[_table(findings[name], view) for name, view in findings.views.items()],
            notes=[*findings.notes, f"Tables: {', '.join(findings.tables)}."],
        )
    )


def _table(table: pd.DataFrame, view: TableView) -> dict[str, Any]:
    shown = table.iloc[: view.rows or _MOST_ROWS]
    columns = columns_of(shown, view.columns or list(table.columns), view.exact)
    cut = f"First {len(shown):,} of {len(table):,} rows. " if len(shown) < len(table) else ""
    return {
        "title": view.title,
        "headings": [column.heading for column in columns],
        "sides": ["right" if column.numeric else "left" for column in columns],
        "rows": list(zip(*(column.cells() for column in columns), strict=True)),
        "caption": cut + legend(column.spec.name for column in columns),
    }
