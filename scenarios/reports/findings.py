"""What every study returns: an answer in words, and the named tables behind it."""

from pathlib import Path

from scenarios.reports.content import Chart, Content, TableView
from scenarios.reports.files import save
from simulator.league.money import counted_in

__all__ = ["Chart", "Findings", "TableView"]


class Findings(Content):
    """A study's result. Print it to read it, index it for a table as in `findings["players"]`, or `save` it.

    `Content` has its fields, and `schema.py` declares the unit of each column.
    """

    def __repr__(self) -> str:
        from scenarios.reports.terminal import as_text

        with counted_in(self.money):
            return as_text(self)

    def _repr_html_(self) -> str:
        """What Jupyter displays."""
        from scenarios.reports.notebook import as_fragment

        with counted_in(self.money):
            return as_fragment(self)

    def save(self, path: str | Path) -> None:
        """Write a `.html` page, a `.xlsx` workbook, a `.json` file, or a folder with a CSV file for each table."""
        with counted_in(self.money):
            save(self, path)
