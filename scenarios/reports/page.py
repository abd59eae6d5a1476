"""Findings as one web page that needs no other file and no network."""

from collections.abc import Callable
from typing import Any

import pandas as pd
from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from scenarios.reports.charts import lay_out
from scenarios.reports.columns import DisplayColumn, columns_of
from scenarios.reports.content import Content, TableView
from scenarios.reports.glossary import is_specialist, meaning_of, page_heading, split_commands, strategies_named
from scenarios.reports.wording import heading, printable, provenance

# Rows of a table that show before the reader asks for all: its view's number, held within these.
_FIRST_ROWS = 25
_MOST_FIRST_ROWS = 250
# A table with more rows than this has a Find box.
_AT_A_GLANCE = 5
# Text longer than this is a sentence or a list, and may wrap.
_PROSE_LENGTH = 30

# Given a table and the texts of its column `name`, returns what to put in those cells, such as links.
NameMarkup = Callable[[pd.DataFrame, list[str]], list[str]]


def templates_of(*packages: str, **options: Any) -> Environment:
    """These packages' templates, in which every value is escaped and a missing one is an error."""
    loader = ChoiceLoader([PackageLoader(package) for package in packages])
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, **options)


def as_html(findings: Content) -> bytes:
    """The answer, the charts, the tables that have views, then the other tables folded away."""
    others = {
        name: TableView(heading(name), rows=_FIRST_ROWS) for name in findings.tables if name not in findings.views
    }
    folded = [_table(findings[name], view, findings.worded) for name, view in others.items() if len(findings[name])]
    template = templates_of(__package__, lstrip_blocks=True).get_template("page.html")
    return template.render(page=page_parts(findings) | {"others": folded}).encode()


def page_parts(findings: Content, names: NameMarkup | None = None) -> dict[str, Any]:
    """What the macros of `findings.html` need to draw the answer, the charts and the tables that have views."""
    answer, commands = split_commands(_paragraphs(findings.answer))
    words = [("Wins on this page", printable(findings.wins_of), "")] if findings.wins_of else []
    words += [
        (f"The strategy “{name}”", findings.worded(does), "") for name, does in strategies_named(findings).items()
    ]
    return {
        "title": printable(findings.title),
        "answer": answer,
        "words": words,
        "commands": commands,
        "notes": _paragraphs(findings.notes),
        "charts": [layout for chart in findings.charts if (layout := lay_out(chart, findings[chart.table]))],
        "tables": [_table(findings[name], view, findings.worded, names) for name, view in findings.views.items()],
        "others": [],
        "provenance": provenance(findings.provenance),
    }


def _paragraphs(paragraphs: list[str]) -> list[str]:
    return ["\n".join(map(printable, paragraph.split("\n"))) for paragraph in paragraphs]


def _table(
    table: pd.DataFrame, view: TableView, worded: Callable[[str], str], names: NameMarkup | None = None
) -> dict[str, Any]:
    """What the template needs to draw one table. Specialist columns and those outside the view start hidden."""
    in_view = list(view.columns or table.columns)
    plain = [name for name in in_view if not is_specialist(name, view.title)]
    shown = plain if 2 * len(plain) > len(in_view) else in_view  # a table that is mostly theirs is about them
    first = columns_of(table, shown, view.exact)
    rest = columns_of(table, [name for name in table.columns if name not in shown])
    # The column that says whose row it is stays in view as the table scrolls sideways.
    pinned = next((column for column in first if column.spec.name == "name"), first[0] if first else None)
    heads, cells = [], []
    terms: dict[str, tuple[str, str, str]] = {}
    for index, column in enumerate(first + rest):
        texts = column.cells()
        prose = not column.numeric and any(len(text) > _PROSE_LENGTH for text in texts)
        classes = {
            "n": column.numeric,
            "prose": prose,
            "pin": column is pinned and not prose,
            "more": index >= len(first),
        }
        css_class = " ".join(name for name, applies in classes.items() if applies)
        words, meaning = page_heading(column), worded(meaning_of(column))
        heads.append((words, meaning, css_class))
        if meaning:
            terms.setdefault(words, (words, meaning, "more" if classes["more"] else ""))
        cells.append(_cells(column, names(table, texts) if names and column.spec.name == "name" else texts, css_class))
    return {
        "title": printable(view.title),
        "heads": heads,
        "rows": [Markup("".join(row)) for row in zip(*cells, strict=True)],
        "first_rows": min(max(view.rows or len(table), _FIRST_ROWS), _MOST_FIRST_ROWS, len(table)),
        "more_columns": len(rest),
        "findable": len(table) > _AT_A_GLANCE,
        "terms": list(terms.values()),
    }


def _cells(column: DisplayColumn, texts: list[str], css_class: str) -> list[str]:
    """Escaped cells, built here because a template is slow over the half million of a long list."""
    start = f'<td class="{css_class}"' if css_class else "<td"
    return [
        f'{start} data-v="{value:.7g}">{escape(text)}' if column.numeric and text else f"{start}>{escape(text)}"
        for value, text in zip(column.values, texts, strict=True)
    ]
