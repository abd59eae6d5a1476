"""Findings as an Excel workbook: the answer on the first sheet, then a sheet a table."""

import io
import re
from datetime import date
from typing import Any

import xlsxwriter

from scenarios.reports.columns import DisplayColumn
from scenarios.reports.content import Content
from scenarios.reports.schema import CHANCE, LABEL, MONEY
from scenarios.reports.wording import heading, printable, provenance
from simulator.league.errors import UserError

# Excel's own limits.
_MOST_ROWS = 1_048_575
_LONGEST_SHEET_NAME = 31
_NOT_IN_SHEET_NAME = re.compile(r"[\[\]:*?/\\']")

_NAVY = "#14284b"
_WIDEST_COLUMN = 60
_SUMMARY_WIDTH = 110


def as_xlsx(findings: Content) -> bytes:
    """Numbers stay numbers, with money in crore. Text is written as text, so `=1+1` is never a formula."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        book.set_properties({"title": printable(findings.title)})
        _write_answer(book, findings)
        for name, table in findings.tables.items():
            if len(table) > _MOST_ROWS:
                raise UserError(f"The {name} table has {len(table):,} rows, too many for Excel. Give --out a folder.")
            first = findings.views[name].columns if name in findings.views else ()
            columns = [DisplayColumn.of(table, column) for column in dict.fromkeys([*first, *table])]
            _write_table(book, book.add_worksheet(_sheet_name(book, name)), columns)
        if len(findings.tables) == 1:  # such as a bid sheet, which is opened to be edited
            book.worksheets()[-1].activate()
    return file.getvalue()


def _sheet_name(book: Any, table: str) -> str:
    name = _NOT_IN_SHEET_NAME.sub(" ", heading(table))[:_LONGEST_SHEET_NAME]
    if name.lower() in {sheet.name.lower() for sheet in book.worksheets()}:
        return f"{name[: _LONGEST_SHEET_NAME - 5]} {len(book.worksheets())}"
    return name


def _write_answer(book: Any, findings: Content) -> None:
    sheet = book.add_worksheet("Answer")
    sheet.hide_gridlines(2)
    sheet.set_column(0, 0, _SUMMARY_WIDTH)
    sheet.fit_to_pages(1, 0)
    facts = [f"{name}: {value}" for name, value in provenance(findings.provenance).items()]
    row = 0
    for paragraphs, properties in (
        ([findings.title], {"bold": True, "font_size": 16, "font_color": _NAVY}),
        (findings.answer, {"font_size": 12}),
        (findings.notes, {}),
        (facts, {"font_color": "#5b6472"}),
    ):
        style = book.add_format({"text_wrap": True, "valign": "top", **properties})
        for line in (line for paragraph in paragraphs for line in paragraph.split("\n")):
            _write_text(sheet, row, 0, printable(line), style)
            row += 1
        if paragraphs:
            row += 1


def _write_table(book: Any, sheet: Any, columns: list[DisplayColumn]) -> None:
    header = {"bold": True, "font_color": "white", "bg_color": _NAVY, "text_wrap": True, "valign": "vcenter"}
    for index, column in enumerate(columns):
        cells = column.cells()
        longest = max(map(len, [*cells, *column.heading.split(), column.heading[:10]]))
        sheet.set_column(index, index, min(longest + 4, _WIDEST_COLUMN))  # with room for the filter's button
        _write_text(sheet, 0, index, column.heading, book.add_format(header))
        properties = (
            {"num_format": _number_format(column)} if column.numeric else {"text_wrap": longest > _WIDEST_COLUMN}
        )
        style = book.add_format({"valign": "top", **properties})
        date_style = book.add_format({"valign": "top", "align": "left", "num_format": "yyyy-mm-dd"})
        for row, (value, cell) in enumerate(zip(column.values, cells, strict=True), 1):
            if value is None:
                continue
            if column.numeric:
                sheet.write_number(row, index, column.scaled(value) if column.spec.unit is MONEY else value, style)
            elif isinstance(value, date):
                sheet.write_datetime(row, index, value, date_style)
            else:
                _write_text(sheet, row, index, cell, style)
    if columns:
        sheet.autofilter(0, 0, len(columns[0].values), len(columns) - 1)
    sheet.set_row(0, 32)
    sheet.freeze_panes(1, next((n for n, column in enumerate(columns[:3], 1) if column.spec.name == "name"), 1))
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.repeat_rows(0)


def _write_text(sheet: Any, row: int, column: int, words: str, style: Any) -> None:
    if words.startswith("<r>") and words.endswith("</r>"):  # XlsxWriter would copy it into the file as raw XML
        sheet.write_rich_string(row, column, words[0], words[1], words[2:], style)
    else:
        sheet.write_string(row, column, words, style)


def _number_format(column: DisplayColumn) -> str:
    digits = ("0" if column.spec.unit is LABEL else "#,##0") + ("." + "0" * column.decimals if column.decimals else "")
    digits += "%" if column.spec.unit is CHANCE else ""
    return f"+{digits};-{digits};{digits}" if column.spec.signed else digits
