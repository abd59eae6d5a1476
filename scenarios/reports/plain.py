"""Tables as programs read them: JSON and CSV, with money in whole lakh."""

from collections.abc import Iterable
from typing import Any, BinaryIO

import msgspec
import numpy as np
import pandas as pd

from scenarios.reports.content import Content
from scenarios.reports.schema import LABEL, MONEY, spec_of
from scenarios.reports.wording import text
from simulator.records.files.spreadsheets import escaped


def values(column: "pd.Series[Any]") -> list[Any]:
    """A column as plain Python values: whole lakh, dates without a time of day, and None for what is missing."""
    column = _tidy(column)
    cells = column.to_numpy(object)
    return [None if missing else cell for cell, missing in zip(cells, pd.isna(cells), strict=True)]


def _tidy(column: "pd.Series[Any]") -> "pd.Series[Any]":
    column = column.infer_objects()
    if column.dtype.kind == "M":
        return pd.Series(column.dt.date)
    if column.dtype.kind != "f":
        return column
    if np.isinf(column.to_numpy(float, na_value=np.nan)).any():
        column = column.replace([np.inf, -np.inf], np.nan)
    # Whole numbers turn into floats as soon as one of them is missing.
    return column.round().astype("Int64") if spec_of(str(column.name)).unit in (MONEY, LABEL) else column


def as_json(findings: Content) -> bytes:
    """One object of table name to list of rows."""
    tables = {
        name: [
            dict(zip(map(str, table), row, strict=True))
            for row in zip(*(values(column) for _, column in table.items()), strict=True)
        ]
        for name, table in findings.tables.items()
    }
    return msgspec.json.encode(tables, enc_hook=_to_builtin) + b"\n"


def _to_builtin(value: object) -> object:
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else str(value)


def write_csv(parts: Iterable[pd.DataFrame], file: BinaryIO) -> None:
    """Write the parts of one table, under one header."""
    import pyarrow as pa
    from pyarrow import csv

    for number, part in enumerate(parts):
        columns = pa.table([_for_csv(column) for _, column in part.items()], names=[escaped(str(n)) for n in part])
        csv.write_csv(columns, file, csv.WriteOptions(include_header=number == 0))


def _for_csv(column: "pd.Series[Any]") -> Any:
    import pyarrow as pa

    column = _tidy(column)
    if column.dtype.kind in "biuf":
        return pa.array(column)
    if column.dtype == object:
        column = column.map(text, na_action="ignore")
    # Each distinct text is escaped once, since a table of sales has millions of rows.
    codes, distinct = pd.factorize(column)
    return pa.array([escaped(str(value)) for value in distinct], pa.string()).take(pa.array(codes, mask=codes < 0))
