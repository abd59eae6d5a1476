"""Where a command's findings and progress go."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from scenarios.reports.files import check_destination, save, save_csv
from scenarios.reports.wording import printable
from simulator.records.files.overwriting import declare_output

if TYPE_CHECKING:
    from scenarios.reports.findings import Findings
    from scenarios.studies.forecast import SalesSink


@dataclass(frozen=True)
class Output:
    """The `--json` and `--out` options, which every command has."""

    json: Annotated[bool, Option("--json", help="Print every table as JSON, and nothing else.")] = False
    out: Annotated[
        Path | None,
        Option(
            metavar="PATH",
            callback=lambda path: path and declare_output(check_destination(path)),
            help="Also write a .html page, a .xlsx workbook, a .json file or a folder of CSV files.",
        ),
    ] = None

    def emit(self, findings: "Findings") -> None:
        """Write the findings to `out`, if given, and print them for people or as JSON."""
        # The file comes first, so that a closed pipe cannot cost it; a full disk does not cost the answer.
        try:
            if self.out:
                save(findings, self.out)
        finally:
            _print(findings, self.json)
        if self.out:
            say_written(self.out)

    def show(self, findings: "Findings") -> None:
        """Print findings that are already written to `out`."""
        _print(findings, self.json)
        if self.out:
            say_written(self.out)


def say_written(path: Path) -> None:
    print(f"Wrote {printable(str(path))}", file=sys.stderr)


def _print(findings: "Findings", json: bool) -> None:
    if json:
        from scenarios.reports.plain import as_json

        sys.stdout.buffer.write(as_json(findings))
    else:
        from scenarios.reports.terminal import show

        if "log" in findings.tables:
            from scenarios.reports.log import commentary

            print(*map(findings.worded, commentary(findings["log"])), "", sep="\n")
        show(findings)
    sys.stdout.flush()


def sales_to(path: Path | None) -> "SalesSink | None":
    """A function that writes every simulated sale to the `--sales` file, or None if that was not given."""
    return None if path is None else partial(save_csv, path=path)


@contextmanager
def progress(doing: str) -> Iterator[Callable[[int, int], None]]:
    """Show a progress bar on standard error, if that is a terminal. Yields a function of `(done, total)`."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(printable(doing), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
